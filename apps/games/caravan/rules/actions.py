"""The three moves. Each is sealed and final."""

from collections.abc import Iterator
from itertools import permutations
from typing import Annotated, ClassVar

from msgspec import Meta

from apps.engine.shapes import Action
from apps.games.caravan.rules.board import STAGES

STAGE_WATER = (15, 25, 20)
"""Each stage's flasks under the basic rules."""
TOTAL_WATER = sum(STAGE_WATER)
SACK_DOTS = (1, 2, 3)
SACK_ORDERS = tuple(permutations(SACK_DOTS))


class Split(Action, frozen=True):
    """A seat's division of its water and its sacks among the stages."""

    move: ClassVar[str] = "split"
    sealed: ClassVar[bool] = True

    water: Annotated[
        tuple[Annotated[int, Meta(ge=0)], ...],
        Meta(min_length=STAGES, max_length=STAGES, description="Flasks by stage, 60 in all."),
    ]
    sacks: Annotated[
        tuple[int, ...],
        Meta(min_length=STAGES, max_length=STAGES, description="Dots by stage: 1, 2, 3 once each."),
    ]


class Bid(Action, frozen=True):
    """The water that a seat spends on this round."""

    move: ClassVar[str] = "bid"
    sealed: ClassVar[bool] = True

    flasks: Annotated[int, Meta(ge=0, description="From 0 to the water in hand.")]


class Sack(Action, frozen=True):
    """Whether a seat plays this stage's sack."""

    move: ClassVar[str] = "sack"
    sealed: ClassVar[bool] = True

    play: Annotated[bool, Meta(description="True adds the sack's dots to this round's bid.")]


DEFAULT_SPLIT = Split(STAGE_WATER, (1, 3, 2))


def every_split() -> Iterator[Split]:
    for first in range(TOTAL_WATER + 1):
        for second in range(TOTAL_WATER + 1 - first):
            water = (first, second, TOTAL_WATER - first - second)
            yield from (Split(water, sacks) for sacks in SACK_ORDERS)
