"""Caprice's contests, and the baseline that its bots are measured against."""

from apps.engine.bots import Luck
from apps.games.caprice.bots import BOTS
from apps.games.caprice.bots.packed import hand_score, outcomes, target_scores
from apps.games.caprice.bots.simple import CapriceSituation, any_best, bot
from apps.games.caprice.rules import Caprice, CapriceOptions, Placement
from apps.games.caprice.rules.building import legal_placements
from apps.games.caprice.rules.shapes import Contracts, Tiles
from benchmarks.arena.contest import Contest


def best_immediate_score(situation: CapriceSituation, hand: Tiles, luck: Luck) -> Placement:
    """Of all legal moves, shifts included, one after which the hand would score most."""
    moves = outcomes(situation.view)
    return any_best(((hand_score(target_scores(codes), hand), move) for move, codes in moves), luck)


def any_placement(situation: CapriceSituation, hand: Tiles, luck: Luck) -> Placement:
    return luck.choice(list(legal_placements(situation.view.stacks, situation.view.frozen_spot)))


PLAYERS = {
    "random": bot(any_placement),
    "greedy": bot(best_immediate_score),
    **{str(level): player for level, player in BOTS.items()},
}


def _contest(
    challenger: str, rival: str, matches: int, seats: int = 2, contracts: Contracts = "tiles"
) -> Contest:
    return Contest(
        f"{challenger} against {rival}, {seats} seats, {contracts}",
        Caprice(),
        CapriceOptions(contracts),
        PLAYERS[challenger],
        (PLAYERS[rival],) * (seats - 1),
        matches,
    )


CONTESTS = (
    _contest("hard", "greedy", 600),
    _contest("hard", "greedy", 200, contracts="cards"),
    _contest("hard", "normal", 300),
    _contest("hard", "normal", 300, seats=3),
    _contest("hard", "normal", 400, seats=4),
    _contest("normal", "greedy", 600),
    _contest("normal", "easy", 600),
    _contest("easy", "random", 600),
)
