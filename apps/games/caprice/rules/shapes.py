"""Caprice's pieces, options, moves, state and view."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from apps.engine.shapes import Action, GameOptions, Input, Shape, values_of

Block = Annotated[
    Literal["light_round", "dark_round", "light_bumpy", "dark_bumpy"], Meta(title="Block")
]
Contracts = Annotated[Literal["tiles", "cards"], Meta(title="CapriceContracts")]
Phase = Annotated[Literal["building", "arranging", "tallying", "over"], Meta(title="CapricePhase")]

KINDS: tuple[Block, ...] = values_of(Block)
"""The kinds of block, in the order in which a hand is sorted."""
BLOCKS_PER_KIND = 6
SPOTS = 6
FULL_HEIGHT = 4
HAND_SIZE = FULL_HEIGHT
STANDARD_FULL_STACKS = 5

Spot = Annotated[int, Meta(ge=0, le=SPOTS - 1)]
Stack = Annotated[tuple[Block, ...], Meta(max_length=FULL_HEIGHT)]
Stacks = tuple[Stack, ...]
Tiles = Annotated[tuple[Block, ...], Meta(min_length=HAND_SIZE, max_length=HAND_SIZE)]


class CapriceOptions(GameOptions, frozen=True):
    contracts: Annotated[
        Contracts,
        Meta(description="Hands come from the bag of tiles, or from 12 different cards."),
    ] = "tiles"
    full_stacks: Annotated[
        int,
        Meta(
            ge=3,
            le=SPOTS,
            description="The full stacks that end building. Only the default is rated.",
        ),
    ] = STANDARD_FULL_STACKS

    @property
    def rateable(self) -> bool:
        return self.full_stacks == STANDARD_FULL_STACKS


class Shift(Input, frozen=True):
    """Move the top block of one stack to another spot."""

    from_spot: Annotated[Spot, Meta(description="The stack that loses its top block.")]
    to_spot: Annotated[Spot, Meta(description="The spot that gets it.")]


class Placement(Action, frozen=True):
    """Place a block from the supply, then optionally shift another."""

    move: ClassVar[str] = "placement"

    block: Annotated[Block, Meta(description="The kind of block to take from the supply.")]
    spot: Annotated[Spot, Meta(description="Where to put it.")]
    shift: Annotated[Shift | None, Meta(description="Made after the block is placed.")] = None


class Arrangement(Action, frozen=True):
    """Put your four tiles in the order that is laid against every stack."""

    move: ClassVar[str] = "arrangement"
    sealed: ClassVar[bool] = True

    tiles: Annotated[
        Tiles | None, Meta(description="Bottom to top. Left out, the server picks a best order.")
    ] = None


class CapriceState(Shape, frozen=True):
    """The supply and the seat to move follow from the stacks, so neither is stored."""

    phase: Phase
    full_stacks: int
    first_seat: int
    stacks: Stacks
    frozen_spot: int | None
    hands: tuple[Tiles, ...]
    arrangements: tuple[Tiles | None, ...]


class BlockSupply(Shape, frozen=True):
    """How many blocks of each kind are left to place."""

    light_round: int
    dark_round: int
    light_bumpy: int
    dark_bumpy: int


class CapriceView(Shape, frozen=True):
    """The table as one viewer sees it. Per-seat values are in seat order."""

    phase: Annotated[Phase, Meta(description="What the table is doing.")]
    first_seat: Annotated[
        int, Meta(description="Places the first block. Of equal seats, the later to play wins.")
    ]
    stacks: Annotated[Stacks, Meta(description="The six spots, each bottom to top.")]
    supply: BlockSupply
    frozen_spot: Annotated[
        Spot | None, Meta(description="Where the block shifted in the last turn lies.")
    ]
    tiles: Annotated[
        tuple[Tiles | None, ...], Meta(description="Each seat's hand, sorted; null while hidden.")
    ]
    arrangements: Annotated[
        tuple[Tiles | None, ...],
        Meta(description="Each seat's order, bottom to top; null until made, and while hidden."),
    ]
    scores: Annotated[
        tuple[int, ...] | None, Meta(description="Each seat's points; null until the game is over.")
    ]
