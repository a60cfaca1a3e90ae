"""What is stored: its size, more of it, and the bare cost of writing it."""

import re
import subprocess

from benchmarks.speed.players import USUAL_MATCHES
from benchmarks.speed.servers import Database
from tests.support.services import postgresql_program

_COPIES = """
CREATE TEMPORARY TABLE copied AS SELECT * FROM {table} WHERE {match_id} IN (SELECT id FROM played);
UPDATE copied SET {match_id} = md5({match_id}::text || {copy})::uuid {changes};
INSERT INTO {table} SELECT * FROM copied;
DROP TABLE copied;
"""
_TABLES = (
    ("matches_match", "id", ", invite_code = NULL, rated = false"),
    ("matches_seat", "match_id", ", id = nextval(pg_get_serial_sequence('matches_seat', 'id'))"),
    ("matches_move", "match_id", ""),
)

_FLOOR_MATCHES = """
CREATE TABLE floor AS
SELECT DISTINCT ON (match_id) dense_rank() OVER (ORDER BY match_id) - 1 AS client, *
FROM matches_move WHERE type = 'placement' ORDER BY match_id LIMIT {clients}
"""
_FLOOR_WRITE = """
WITH changed AS (
  UPDATE matches_match SET snapshot = snapshot || '', seq = matches_match.seq + 1, due_at = now()
  FROM floor WHERE client = :client_id AND id = match_id
  RETURNING id, matches_match.seq, data, events
)
INSERT INTO matches_move (match_id, seq, at, seat, turn, by, type, data, events)
SELECT id, seq, now(), 0, 100 + seq, 'player', 'placement', data, events FROM changed;
"""


def players_moves(database: Database) -> int:
    return int(database.run("SELECT count(*) FROM matches_move WHERE turn IS NOT NULL"))


def peer_moves(database: Database) -> int:
    return int(database.run("""SELECT sum((state->>'_stateID')::int) FROM "Games" """))


def stored_bytes(database: Database, tables: str = "%") -> int:
    """Of the tables whose names are like this, with their indexes."""
    size = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
    return int(database.run(f"{size} WHERE relname LIKE %s", tables))


def written_bytes(database: Database) -> int:
    """The write-ahead log so far."""
    return int(database.run("SELECT pg_current_wal_lsn() - '0/0'"))


def multiply(database: Database, times: int) -> None:
    """Copy each finished match under new ids, until there are `times` as many."""
    played = "CREATE TEMPORARY TABLE played AS SELECT id FROM matches_match WHERE due_at IS NULL;"
    copies = (
        _COPIES.format(table=table, match_id=match_id, changes=changes, copy=copy)
        for copy in range(1, times)
        for table, match_id, changes in _TABLES
    )
    database.run(f"SET session_replication_role = replica; {played} {''.join(copies)}")
    settle(database)


def settle(database: Database) -> None:
    """Leave no work behind that a later run would pay for."""
    database.run("UPDATE matches_match SET due_at = NULL WHERE due_at IS NOT NULL")
    database.run("VACUUM ANALYZE")
    database.run("CHECKPOINT")


def floor_writes_per_second(database: Database, seconds: int) -> float:
    """pgbench makes a move's writes, on matches that Serai has stored, with no server at all."""
    database.run(_FLOOR_MATCHES.format(clients=USUAL_MATCHES))
    flags = ["--no-vacuum", "--protocol=prepared", f"--client={USUAL_MATCHES}", f"--time={seconds}"]
    report = subprocess.check_output(
        [postgresql_program("pgbench"), *flags, "--file=-", database.url],
        input=_FLOOR_WRITE,
        text=True,
    )
    return float(re.findall(r"tps = ([\d.]+)", report)[0])
