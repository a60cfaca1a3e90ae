"""Caravan's contests, with the baselines and fixed bid patterns that the bots are held against."""

import math
from collections.abc import Callable

from apps.engine.bots import Bot, Luck
from apps.engine.shapes import Action
from apps.games.caravan.bots import BOTS
from apps.games.caravan.bots.pacing import CaravanSituation, distance, own_water
from apps.games.caravan.rules import Bid, Caravan, CaravanOptions
from benchmarks.arena.contest import Contest

EASY, NORMAL, HARD = BOTS["easy"], BOTS["normal"], BOTS["hard"]
BASIC, PROFESSIONAL = CaravanOptions(), CaravanOptions(rules="professional")

SEARCHED_BIDS = (
    (4, 2, 3, 5, 0, 4, 1),
    (4, 0, 2, 0, 4, 3, 4, 3, 3, 0, 2, 3),
    (3, 2, 3, 0, 4, 5, 3, 4, 4),
)
"""By stage and round: where a cross-entropy search against two hard bots ended."""


def pattern(flasks: Callable[[float, int], float], full_speed: bool = False) -> Bot:
    """Bids by its even share and its rounds to go, and all that it has in the last of them.

    It counts those rounds at the field's mean speed, or as if it won each one.
    """

    def bot(situation: CaravanSituation, luck: Luck) -> Action:
        water, racing = own_water(situation), situation.view.places.count(None)
        speed = racing if full_speed else (racing + 1) / 2
        rounds = math.ceil(distance(situation.view, situation.seat) / speed)
        wanted = water if rounds == 1 else flasks(water / rounds, rounds)
        return Bid(max(0, min(water, math.floor(wanted + 0.5))))

    return bot


def constant(flasks: int) -> Bot:
    return pattern(lambda share, rounds: flasks)


def searched(situation: CaravanSituation, luck: Luck) -> Action:
    view, water = situation.view, own_water(situation)
    if distance(view, situation.seat) <= 2:
        return Bid(water)
    bids = SEARCHED_BIDS[view.stage - 1]
    return Bid(min(water, bids[min(view.round, len(bids)) - 1]))


EVEN = pattern(lambda share, rounds: share)
EVEN_AT_FULL_SPEED = pattern(lambda share, rounds: share, full_speed=True)
PATTERNS = {
    **{f"always {flasks}": constant(flasks) for flasks in range(5)},
    "even": EVEN,
    "even + 1": pattern(lambda share, rounds: share + 1),
    "front-loaded": pattern(lambda share, rounds: 2 * share * rounds / (rounds + 1)),
    "back-loaded": pattern(lambda share, rounds: 2 * share / (rounds + 1)),
    "double or nothing": pattern(lambda share, rounds: 2 * share * (rounds % 2)),
}


def contest(
    title: str, challenger: Bot, field: list[Bot], matches: int, options: CaravanOptions = BASIC
) -> Contest:
    return Contest(title, Caravan(), options, challenger, tuple(field), matches)


CONTESTS = (
    contest("normal against 2 easy", NORMAL, [EASY] * 2, 900),
    contest("hard against 2 normal", HARD, [NORMAL] * 2, 150),
    contest("hard against 2 even spreaders", HARD, [EVEN] * 2, 240),
    contest("hard against 2 even spreaders at full speed", HARD, [EVEN_AT_FULL_SPEED] * 2, 120),
    contest("hard against 4 normal", HARD, [NORMAL] * 4, 40),
    contest("professional: normal against 2 easy", NORMAL, [EASY] * 2, 600, PROFESSIONAL),
    contest("professional: hard against 2 normal", HARD, [NORMAL] * 2, 90, PROFESSIONAL),
    *(
        contest(f"pattern {name} against 2 hard", bot, [HARD] * 2, 42)
        for name, bot in PATTERNS.items()
    ),
    contest("pattern found by search against 2 hard", searched, [HARD] * 2, 150),
)
