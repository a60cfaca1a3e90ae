"""Mixed strategies for one round of simultaneous choices, by smoothed fictitious play."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from math import exp

from apps.engine.bots import Luck

LAPS = 30
"""Bounds the work of one decision. A clock would make matches impossible to reproduce."""
MIXING = 0.04
"""A choice that trails the best by this share of the range of worth is drawn e times less often."""
REHEARSAL_MIXING = 0.1
"""The same for the laps, which explore more."""

Profile = tuple[int, ...]
"""One choice for each player."""


def mixed_choice(
    player: int,
    choices: Sequence[Sequence[int]],
    payoffs: Callable[[Profile], Sequence[float]],
    habit: Callable[[int], int | None],
    luck: Luck,
) -> int:
    """Rehearse the round with everyone learning, and draw from what the player settles on.

    In each lap a rival makes the choice that `habit` gives it, or on None the one it has learnt.
    So the result takes advantage of habits without being helpless against one who sees through it.
    """
    payoffs = cache(payoffs)
    totals = [[0.0] * len(own) for own in choices]
    for _ in range(LAPS):
        habits = [None if who == player else habit(who) for who in range(len(choices))]
        profile = tuple(
            _draw(own, worth, REHEARSAL_MIXING, luck) if usual is None else usual
            for own, worth, usual in zip(choices, totals, habits, strict=True)
        )
        for who, worth in enumerate(totals):
            before, after = profile[:who], profile[who + 1 :]
            for index, choice in enumerate(choices[who]):
                worth[index] += payoffs((*before, choice, *after))[who]
    return _draw(choices[player], totals[player], MIXING, luck)


def _draw(choices: Sequence[int], worth: list[float], mixing: float, luck: Luck) -> int:
    best = max(worth)
    scale = mixing * (best - min(worth)) or 1.0
    bounds = list(accumulate([exp((value - best) / scale) for value in worth]))
    return choices[bisect_left(bounds, luck.random() * bounds[-1])]
