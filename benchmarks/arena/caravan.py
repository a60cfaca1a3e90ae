"""Caravan's contests, with the baselines and fixed bid patterns that the bots are held against."""

import math
from collections.abc import Callable

from apps.engine.bots import Bot, Luck
from apps.engine.shapes import Action
from apps.games.caravan.bots import BOTS
from apps.games.caravan.bots.pacing import CaravanSituation, distance, own_water
from apps.games.caravan.rules import Bid, Caravan, CaravanOptions, Sack, Split
from apps.games.caravan.rules.actions import DEFAULT_SPLIT
from benchmarks.arena.contest import Contest

EASY, NORMAL, HARD = BOTS["easy"], BOTS["normal"], BOTS["hard"]
BASIC, PROFESSIONAL = CaravanOptions(), CaravanOptions(rules="professional")


def pattern(flasks: Callable[[float, int, Luck], float]) -> Bot:
    """A bot that bids by its even share and its rounds to go, and all that it has in the last."""

    def bot(situation: CaravanSituation, luck: Luck) -> Action:
        if situation.move == Split.move:
            return DEFAULT_SPLIT
        view, water = situation.view, own_water(situation)
        mean_step = (view.places.count(None) + 1) / 2
        rounds = math.ceil(distance(view, situation.seat) / mean_step)
        if situation.move == Sack.move:
            return Sack(play=rounds == 1)
        wanted = water if rounds == 1 else flasks(water / rounds, rounds, luck)
        return Bid(max(0, min(water, math.floor(wanted + 0.5))))

    return bot


def constant(flasks: int) -> Bot:
    return pattern(lambda share, rounds, luck: flasks)


EVEN = pattern(lambda share, rounds, luck: share)
EVEN_AT_RANDOM = pattern(lambda share, rounds, luck: share + luck.random() - 0.5)
PATTERNS = {
    **{f"always {flasks}": constant(flasks) for flasks in range(5)},
    "even": EVEN,
    "even + 1": pattern(lambda share, rounds, luck: share + 1),
    "even − 1": pattern(lambda share, rounds, luck: share - 1),
    "front-loaded": pattern(lambda share, rounds, luck: 2 * share * rounds / (rounds + 1)),
    "back-loaded": pattern(lambda share, rounds, luck: 2 * share / (rounds + 1)),
    "double or nothing": pattern(lambda share, rounds, luck: 2 * share * (rounds % 2)),
}


def contest(
    title: str, challenger: Bot, field: list[Bot], matches: int, options: CaravanOptions = BASIC
) -> Contest:
    return Contest(title, Caravan(), options, challenger, tuple(field), matches)


CONTESTS = (
    contest("normal against 2 easy", NORMAL, [EASY] * 2, 1500),
    contest("hard against 2 normal", HARD, [NORMAL] * 2, 600),
    contest("hard against 2 even spreaders", HARD, [EVEN] * 2, 900),
    contest("hard against 2 even spreaders that round at random", HARD, [EVEN_AT_RANDOM] * 2, 600),
    contest("hard against 4 normal", HARD, [NORMAL] * 4, 150),
    contest("professional: normal against 2 easy", NORMAL, [EASY] * 2, 900, PROFESSIONAL),
    contest("professional: hard against 2 normal", HARD, [NORMAL] * 2, 300, PROFESSIONAL),
    *(
        contest(f"pattern: {name} against 2 hard", bot, [HARD] * 2, 120)
        for name, bot in PATTERNS.items()
    ),
)
