"""What an arrangement of tiles earns against the stacks."""

from functools import cache
from itertools import permutations
from operator import eq

from apps.games.caprice.rules.shapes import Stack, Stacks, Tiles

PERFECT_STACK_BONUS = 1


def stack_points(stack: Stack, tiles: Tiles) -> int:
    matches: int = sum(map(eq, stack, tiles))
    return matches + PERFECT_STACK_BONUS if stack == tiles else matches


def score(stacks: Stacks, tiles: Tiles) -> int:
    return sum(stack_points(stack, tiles) for stack in stacks)


@cache
def orders(hand: Tiles) -> tuple[Tiles, ...]:
    """The different arrangements of a sorted hand, themselves sorted by kind."""
    return tuple(dict.fromkeys(permutations(hand)))


def best_arrangement(stacks: Stacks, hand: Tiles) -> Tiles:
    """Of the arrangements that score most, the first in sorted order."""
    return max(orders(hand), key=lambda tiles: score(stacks, tiles))
