"""The options, the stored state, and the view of it."""

from typing import Annotated, Literal

from msgspec import Meta

from apps.engine.shapes import GameOptions, Shape
from apps.games.caravan.rules.actions import Split
from apps.games.caravan.rules.board import STAGES, CaravanStage, StageLayout

Phase = Annotated[
    Literal["splitting", "bidding", "sacks", "resolving", "over"], Meta(title="CaravanPhase")
]
StageNumber = Annotated[int, Meta(ge=1, le=STAGES, description="The stage, from 1.")]
RoundNumber = Annotated[int, Meta(ge=1, description="The round, from 1 in each stage.")]
Counts = tuple[int, ...]
SomeCounts = tuple[int | None, ...]


class CaravanOptions(GameOptions, frozen=True):
    """How a match of Caravan is played."""

    rules: Annotated[
        Literal["basic", "professional"],
        Meta(title="CaravanRules"),
        Meta(description="Professional rules add the division of water, and the sacks."),
    ] = "basic"
    board: Annotated[
        Annotated[tuple[StageLayout, ...], Meta(min_length=STAGES, max_length=STAGES)] | None,
        Meta(description="Three stages of your own. They make the match unrated."),
    ] = None

    @property
    def rateable(self) -> bool:
        return self.board is None


class CaravanRound(Shape, frozen=True):
    """A resolved round. A seat that was not racing has nulls."""

    stage: StageNumber
    round: RoundNumber
    bids: Annotated[SomeCounts, Meta(description="The flasks that each seat paid.")]
    sacks: Annotated[SomeCounts, Meta(description="The dots that each seat played, or 0.")]
    steps: Annotated[SomeCounts, Meta(description="Spaces earned, even past the castle.")]


class CaravanState(Shape, frozen=True):
    """Everything, secrets included. `CaravanView` describes the fields that it shares."""

    own_board: tuple[StageLayout, ...] | None
    phase: Phase
    stage: int
    round: int
    positions: Counts
    places: SomeCounts
    silk: Counts
    water: Counts
    set_aside: Counts
    spills: Counts
    bids: SomeCounts
    splits: tuple[Split | None, ...]
    sacks: Counts
    """The dots on the sack that each seat holds for this stage, or 0."""
    sack_plays: tuple[bool | None, ...]
    last_round: CaravanRound | None


class CaravanView(Shape, frozen=True):
    """The table as one viewer sees it. Arrays are in seat order, and a hidden value is null."""

    phase: Annotated[Phase, Meta(description="What the table is waiting for.")]
    stage: StageNumber
    round: RoundNumber
    board: Annotated[tuple[CaravanStage, ...], Meta(description="All three stages.")]
    positions: Annotated[Counts, Meta(description="Each camel's space, from 0.")]
    places: Annotated[SomeCounts, Meta(description="Places in this stage; null while racing.")]
    silk: Annotated[Counts, Meta(description="The scores so far.")]
    water: Annotated[SomeCounts, Meta(description="Flasks in hand, this round's bid included.")]
    set_aside: Annotated[
        Counts, Meta(description="Flasks paid in this stage, less those taken back.")
    ]
    spills: Annotated[
        Counts, Meta(description="How often each camel stopped on `lose_water` in this stage.")
    ]
    bids: Annotated[SomeCounts, Meta(description="This round's; others' show once all are in.")]
    splits: Annotated[
        tuple[Split | None, ...], Meta(description="The divisions, under professional rules.")
    ]
    has_sack: Annotated[tuple[bool, ...], Meta(description="Who still holds this stage's sack.")]
    sack_plays: Annotated[
        tuple[bool | None, ...], Meta(description="This round's; others' show once all are in.")
    ]
    last_round: Annotated[CaravanRound | None, Meta(description="The latest resolved round.")]
