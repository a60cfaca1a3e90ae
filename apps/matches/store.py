"""Reads and writes matches. The project's only handwritten SQL is here."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from datetime import datetime
from functools import cache
from typing import Any

from django.db import connection, transaction
from msgspec import DecodeError, Raw, json

from apps.core.problems import Problem
from apps.core.sql import PreparedQuery, prepared_cursor
from apps.engine import turns
from apps.engine.codec import RawMove, codec
from apps.engine.game import AnyGame
from apps.engine.log import Move as LoggedMove
from apps.engine.referee import Step
from apps.engine.table import AnyTable
from apps.engine.times import timestamp, to_datetime
from apps.matches.catalogue import rules_of
from apps.matches.models import Match, Move, Seat
from apps.matches.stored import StoredMatch

logger = logging.getLogger(__name__)

_READ = (
    *("id", "game", "rules_version", "secret", "visibility", "invite_code", "invited"),
    *("rematch_id", "voided", "snapshot", "seats__player_id", "seats__player__name"),
)
_MOVE_COLUMNS = ("match_id", "seq", "at", "seat", "turn", "by", "type", "data", "events")
_READ_ONE = PreparedQuery(lambda match_id: Match.objects.filter(id=match_id).values_list(*_READ))


def no_such_match() -> Problem:
    return Problem("not_found", "There is no such match, or it is private.")


def load(match_id: str) -> StoredMatch:
    rows = _READ_ONE.rows(match_id)
    if not rows:
        raise no_such_match()
    return _assemble(rows)


def load_many(match_ids: Sequence[str]) -> list[StoredMatch]:
    """A match that cannot be read is left out, so that it spoils no list of others."""
    rows: dict[str, list[Sequence[Any]]] = {match_id: [] for match_id in match_ids}
    for row in Match.objects.filter(id__in=match_ids).values_list(*_READ):
        rows[row[0]].append(row)
    matches = []
    for found in filter(None, rows.values()):
        try:
            matches.append(_assemble(found))
        except (DecodeError, KeyError) as error:
            logger.error("Match %s cannot be read: %s", found[0][0], type(error).__name__)
    return matches


def _assemble(rows: Sequence[Sequence[Any]]) -> StoredMatch:
    """The query gives the match once for each of its seats."""
    *columns, snapshot, _, _ = rows[0]
    table = codec(rules_of(columns[1], columns[2])).table(snapshot)
    names = {player_id: name for *_, player_id, name in rows if player_id}
    fields: list[Any] = [*columns, table, names]
    return StoredMatch(*fields)


def load_moves(match: StoredMatch, after: int = 0, until: int | None = None) -> list[LoggedMove]:
    """Entries with all their secrets. None is newer than `match`, so the two always agree."""
    until = match.table.seq if until is None else min(until, match.table.seq)
    if after >= until:
        return []
    rows = Move.objects.filter(match_id=match.id, seq__gt=after, seq__lte=until).order_by("seq")
    return [decode_move(match.rules, row) for row in rows]


def decode_move(rules: AnyGame, row: Move) -> LoggedMove:
    by: Any = row.by
    raw = RawMove(
        row.seq, timestamp(row.at), row.seat, by, row.type, Raw(row.data), Raw(row.events)
    )
    return codec(rules).move(raw)


def lock(match_id: str) -> None:
    """Take the match's row for this transaction."""
    list(Match.objects.select_for_update(no_key=True).filter(id=match_id).values_list("id"))


def snapshot_columns(rules: AnyGame, table: AnyTable) -> dict[str, Any]:
    def moment(ms: int | None) -> datetime | None:
        return None if ms is None else to_datetime(ms)

    return {
        "snapshot": json.encode(table).decode(),
        "seq": table.seq,
        "status": table.status,
        "rated": table.rated,
        "awaited": sum(1 << number for number, seat in enumerate(table.seats) if seat.player_turn),
        "due_at": moment(turns.due_at(rules, table)),
        "bot_due_at": moment(turns.bot_due_at(table)),
        "finished_at": moment(table.finished_at),
        "failures": 0,
    }


def append(match: StoredMatch, steps: Sequence[Step]) -> bool:
    """Store the steps and the new snapshot, or nothing if the match has moved on meanwhile."""
    columns = snapshot_columns(match.rules, steps[-1].table)
    swap = _adapted([*columns.values(), match.id, steps[0].move.seq - 1])
    first, *others = (_adapted(_move_values(match.id, step)) for step in steps)
    update, insert, both = _statements(tuple(columns))
    in_one_statement = connection.vendor == "postgresql" and not others
    with nullcontext() if in_one_statement else transaction.atomic(), prepared_cursor() as cursor:
        cursor.execute(*((both, [*swap, *first]) if in_one_statement else (update, swap)))
        if cursor.rowcount == 0:
            return False
        if not in_one_statement:
            cursor.executemany(insert, [first, *others])
    return True


def replace_seats(match_id: str, table: AnyTable) -> None:
    standings = {one.seat: one for one in table.ending.standings} if table.ending else {}
    seats = []
    for number, seat in enumerate(table.seats):
        row = Seat(match_id=match_id, number=number, player_id=seat.player_id, bot=seat.bot)
        if number in standings:
            row.rank, row.score = standings[number].rank, standings[number].score
        seats.append(row)
    Seat.objects.filter(match_id=match_id).delete()
    Seat.objects.bulk_create(seats)


def _move_values(match_id: str, step: Step) -> list[Any]:
    move = step.move
    data, events = json.encode(move.data).decode(), json.encode(move.events).decode()
    at = to_datetime(step.table.updated_at)
    return [match_id, move.seq, at, move.seat, step.turn, move.by, move.type, data, events]


def _adapted(values: list[Any]) -> list[Any]:
    adapt = connection.ops.adapt_datetimefield_value
    return [adapt(value) if isinstance(value, datetime) else value for value in values]


@cache
def _statements(columns: Iterable[str]) -> tuple[str, str, str]:
    changes = ", ".join(f'"{column}" = %s' for column in columns)
    update = f"UPDATE {Match._meta.db_table} SET {changes} WHERE id = %s AND seq = %s"
    names = ", ".join(f'"{column}"' for column in _MOVE_COLUMNS)
    values = ", ".join("%s" for _ in _MOVE_COLUMNS)
    insert = f"INSERT INTO {Move._meta.db_table} ({names}) SELECT {values}"
    # One statement is its own transaction, which saves three of four round trips.
    return update, insert, f"WITH swapped AS ({update} RETURNING 1) {insert} FROM swapped"
