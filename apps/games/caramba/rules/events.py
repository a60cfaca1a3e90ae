"""What can happen in a match of Caramba."""

from typing import Annotated

from msgspec import Meta

from apps.engine.shapes import Event
from apps.games.caramba.rules.pieces import Colour
from apps.games.caramba.rules.shapes import CarambaPawns, Die, Faces, FirstSeat, Round, Squares


class RollingStarted(Event, frozen=True, tag="rolling_started"):
    """A round is set up: the pawns are in the centre and no seat has rolled."""

    round: Round
    first_seat: FirstSeat


class DiceRolled(Event, frozen=True, tag="dice_rolled"):
    """A seat rolled some or all of its dice."""

    seat: Annotated[int, Meta(description="The seat that rolled.")]
    round: Round
    roll_number: Annotated[int, Meta(ge=1, description="1 for the seat's first of the round.")]
    rolled: Annotated[tuple[Die, ...], Meta(description="The dice that were rolled.")]
    faces: Faces


class PawnTaken(Event, frozen=True, tag="pawn_taken"):
    """Five dice of one colour took that pawn, from the centre or from another seat."""

    seat: Annotated[int, Meta(description="The seat that holds the pawn now.")]
    pawn: Annotated[Colour, Meta(description="The pawn's colour.")]
    from_seat: Annotated[
        int | None, Meta(description="The seat it was stolen from; null if it was in the centre.")
    ]


class CentreEmptied(Event, frozen=True, tag="centre_emptied"):
    """The last pawn left the centre, which ends the round. A tally follows."""

    round: Round


class PawnsTallied(Event, frozen=True, tag="pawns_tallied"):
    """Each marker advanced by the pawns that its seat held. Pawns go back and dice are cleared."""

    round: Round
    pawns: CarambaPawns
    points: Annotated[tuple[int, ...], Meta(description="How far each seat's marker advanced.")]
    squares: Squares
