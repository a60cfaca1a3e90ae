"""What comes of a move, in the order in which a client would animate it."""

from typing import Annotated

from msgspec import Meta

from apps.engine.shapes import Event
from apps.games.caravan.rules.board import Effect
from apps.games.caravan.rules.shapes import Counts, RoundNumber, SomeCounts, StageNumber

Owner = Annotated[int, Meta(ge=0, description="The seat whose camel it is.")]
Origin = Annotated[int, Meta(description="The space that the camel left.")]
Destination = Annotated[int, Meta(description="The space that it reached, at most the castle's.")]


class StageStarted(Event, frozen=True, tag="stage_started"):
    """Every camel stands on space 0, with this stage's water."""

    stage: StageNumber
    water: Annotated[SomeCounts, Meta(description="Flasks by seat; another seat's are hidden.")]


class BidsRevealed(Event, frozen=True, tag="bids_revealed"):
    """The round's last bid is in, so all are shown."""

    stage: StageNumber
    round: RoundNumber
    bids: Annotated[SomeCounts, Meta(description="Flasks by seat; null for one not racing.")]


class SackPlayed(Event, frozen=True, tag="sack_played"):
    """A seat added its sack to its bid."""

    seat: Owner
    dots: Annotated[int, Meta(description="What the sack added.")]


class CamelMoved(Event, frozen=True, tag="camel_moved"):
    """A camel moved for its bid. Higher bids move first."""

    seat: Owner
    strength: Annotated[int, Meta(description="The bid, plus the dots of a played sack.")]
    steps: Annotated[int, Meta(description="Spaces earned, even past the castle.")]
    from_position: Origin
    to_position: Destination


class CamelWalkedHome(Event, frozen=True, tag="camel_walked_home"):
    """The last camel walks to the castle. The spaces that act on its way follow."""

    seat: Owner
    from_position: Origin
    to_position: Destination


class SpaceActed(Event, frozen=True, tag="space_acted"):
    """A camel stopped on a special space."""

    seat: Owner
    position: Annotated[int, Meta(description="Where the space lies.")]
    effect: Annotated[Effect, Meta(description="What the space does.")]
    amount: Annotated[
        int | None,
        Meta(description="Flasks or silk gained or lost, from 0. Another's lost water is hidden."),
    ]


class CamelArrived(Event, frozen=True, tag="camel_arrived"):
    """A camel reached the castle."""

    seat: Owner
    place: Annotated[int, Meta(description="From 1. Equal bids in one round share a place.")]
    silk: Annotated[int, Meta(description="The award for that place.")]


class StageEnded(Event, frozen=True, tag="stage_ended"):
    """Every camel has arrived."""

    stage: StageNumber
    places: Annotated[Counts, Meta(description="Each seat's place in this stage.")]
    silk: Annotated[Counts, Meta(description="The scores after this stage.")]


EVENT_TYPES = (
    StageStarted,
    BidsRevealed,
    SackPlayed,
    CamelMoved,
    CamelWalkedHome,
    SpaceActed,
    CamelArrived,
    StageEnded,
)
