"""Matches' part in exporting and deleting a player."""

from collections.abc import Iterator

from apps.accounts.hooks import ExportSection
from apps.engine.referee import Referee
from apps.engine.shapes import Shape
from apps.matches import presenters, store
from apps.matches.commit import commit
from apps.matches.models import Match
from apps.matches.schema import AnyMatch, AnyMove
from apps.matches.stored import StoredMatch


class ExportedMatch(Shape, frozen=True):
    match: AnyMatch
    moves: tuple[AnyMove, ...]


def _export(player_id: str) -> tuple[ExportedMatch, ...]:
    return tuple(
        ExportedMatch(
            presenters.view(match, player_id),
            presenters.log(match, store.load_moves(match), player_id),
        )
        for match in map(store.load, _match_ids(player_id))
    )


EXPORT_SECTION = ExportSection("matches", tuple[ExportedMatch, ...], _export)


def withdraw(player_id: str) -> None:
    """Leave every lobby, and resign every running match."""

    def decide(match: StoredMatch, referee: Referee) -> None:
        seat = match.table.seat_of(player_id)
        if seat is not None and match.table.status == "open":
            referee.leave(seat)
        elif seat is not None and match.table.status == "active":
            referee.resign(seat)

    for match_id in _match_ids(player_id, finished_at=None):
        commit(match_id, decide)


def _match_ids(player_id: str, **conditions: object) -> Iterator[str]:
    matches = Match.objects.filter(seats__player_id=player_id, **conditions)
    return iter(matches.order_by("created_at").values_list("id", flat=True))
