"""Usage: uv run --with numpy python -m benchmarks.caramba_ceiling

Solves the arena's two-seat race by value iteration, over every pair of squares, placing of the
pawns and pair of hands. No strategy beats a rival more often than the best response to it does.
"""

from functools import cache
from itertools import combinations, product

import numpy as np

from apps.games.caramba.bots import Aim
from apps.games.caramba.bots.odds import FINISHED, FRESH, UNFINISHED, keeping, outcomes
from apps.games.caramba.bots.planner import likeliest_to_win
from apps.games.caramba.bots.rules_of_thumb import nearest_anywhere
from apps.games.caramba.rules import CarambaView
from apps.games.caramba.rules.pieces import COLOURS, DICE, FINISH_SQUARE, START_SQUARE
from apps.games.caramba.rules.shapes import ALL_IN_CENTRE, CarambaPawns
from benchmarks.arena.caramba import best_rate

TOLERANCE = 1e-5
CHALLENGER, RIVAL = 0, 1
RIVALS = {"baseline": best_rate, "normal": nearest_anywhere, "hard": likeliest_to_win}

PLACINGS = [CarambaPawns(*holders) for holders in product((None, 0, 1), repeat=len(COLOURS))]
ENDED = np.array([not pawns.in_centre() for pawns in PLACINGS])
TAKEN = [
    [[PLACINGS.index(pawns.taken(colour, seat)) for colour in COLOURS] for pawns in PLACINGS]
    for seat in (CHALLENGER, RIVAL)
]
LEGAL = [
    {FRESH, *(kept for size in range(DICE) for kept in combinations(hand, size))}
    for hand in UNFINISHED
]
KEEPS = sorted(set().union(*LEGAL))
ODDS = np.array([[outcomes(kept).get(hand, 0) for kept in KEEPS] for hand in UNFINISHED + FINISHED])
AFRESH = UNFINISHED.index(FRESH)


def win_rate(aim: Aim | None, rival: Aim) -> float:
    """The challenger's rate. With no aim, it makes the best of every legal roll."""

    @cache
    def before_round(squares: tuple[int, ...]) -> float:
        if max(squares) >= FINISH_SQUARE:
            return (1 + np.sign(squares[CHALLENGER] - squares[RIVAL])) / 2
        # Indexed by placing, the rival's hand and the challenger's hand.
        values = np.zeros((len(PLACINGS), len(UNFINISHED), len(UNFINISHED)))
        for index in np.flatnonzero(ENDED):
            values[index] = before_round(PLACINGS[index].advanced(squares))
        values[~ENDED] = values[ENDED].mean()
        ours, theirs = _choices(aim, squares, CHALLENGER), _choices(rival, squares, RIVAL)

        def we_roll(after: np.ndarray) -> np.ndarray:
            return _roll(after, CHALLENGER, ours)

        def they_roll(after: np.ndarray) -> np.ndarray:
            return _roll(after.swapaxes(1, 2), RIVAL, theirs).swapaxes(1, 2)

        while True:
            # As in the arena, each seat rolls once a lap, in a random order.
            earlier = (we_roll(they_roll(values)) + they_roll(we_roll(values))) / 2
            if np.abs(earlier - values).max() < TOLERANCE:
                return earlier[PLACINGS.index(ALL_IN_CENTRE), AFRESH, AFRESH]
            values = earlier

    return before_round((START_SQUARE, START_SQUARE))


def _choices(aim: Aim | None, squares: tuple[int, ...], seat: int) -> np.ndarray:
    """By placing and hand, the indexes in `KEEPS` that the seat picks from.

    An aim must not depend on the other seat's dice, which it is not shown.
    """
    if aim is None:
        width = max(map(len, LEGAL))
        legal = [np.resize([KEEPS.index(kept) for kept in keeps], width) for keeps in LEGAL]
        return np.array([legal] * len(PLACINGS))
    choices = np.zeros((len(PLACINGS), len(UNFINISHED), 1), dtype=int)
    for index in np.flatnonzero(~ENDED):
        view = CarambaView("rolling", 1, None, squares, PLACINGS[index], (), ())
        for column, hand in enumerate(UNFINISHED):
            choices[index, column] = KEEPS.index(keeping(aim(view, seat, hand), hand))
    return choices


def _roll(after: np.ndarray, seat: int, choices: np.ndarray) -> np.ndarray:
    """Values one roll earlier, for the seat whose hand is the last axis."""
    after_taking = after[:, :, AFRESH][TAKEN[seat], :].swapaxes(1, 2)
    by_keep = np.concatenate([after, after_taking], axis=2) @ ODDS
    placing = np.arange(len(PLACINGS))[:, None, None]
    best = by_keep[placing, :, choices].max(axis=2).swapaxes(1, 2)
    return np.where(ENDED[:, None, None], after, best)


if __name__ == "__main__":
    print("| rival | hard wins | the best response wins |")
    print("| --- | --- | --- |")
    for name, rival in RIVALS.items():
        hard, best = win_rate(likeliest_to_win, rival), win_rate(None, rival)
        print(f"| {name} | {hard:.1%} | {best:.1%} |", flush=True)
