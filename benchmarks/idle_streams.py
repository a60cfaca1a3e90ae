"""What idle streams cost one web process: `python -m benchmarks.idle_streams`.

Each stream has its own player and token, and each two share a running match. Other matches are
played at a steady pace, before the streams open and while they are held.
"""

import json
import os
import resource
import socket
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

import urllib3

from benchmarks.speed import players, servers
from benchmarks.speed.servers import Database, Server
from tests.support.services import PostgreSQL

CLIENT_THREADS = 8
BUSY_MATCHES = 8
MOVES_PER_SECOND = 50


class Seat(NamedTuple):
    match_id: str
    token: str


class Sample(NamedTuple):
    resident_kb: float
    threads: int
    database_connections: int
    idle_cpu_percent: float
    move_p50_ms: float
    move_p99_ms: float
    moves_per_second: float


def post(http: urllib3.HTTPConnectionPool, path: str, token: str = "") -> Any:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    response = http.request("POST", f"/api/v1{path}", headers=headers)
    if response.status >= 300:
        raise RuntimeError(response.data)
    return json.loads(response.data)


def start_match(http: urllib3.HTTPConnectionPool) -> list[Seat]:
    host, guest = (post(http, "/guests")["token"] for _ in range(2))
    match_id = post(http, "/caprice/matches", host)["id"]
    post(http, f"/matches/{match_id}/join", guest)
    return [Seat(match_id, host), Seat(match_id, guest)]


def open_stream(port: int, seat: Seat) -> socket.socket:
    stream = socket.create_connection(("127.0.0.1", port), timeout=60)
    stream.sendall(
        f"GET /api/v1/matches/{seat.match_id}/stream HTTP/1.1\r\n"
        f"Host: localhost\r\nAuthorization: Bearer {seat.token}\r\n\r\n".encode()
    )
    read_until(stream, b"event: match")
    return stream


def read_until(stream: socket.socket, wanted: bytes) -> None:
    received = b""
    while wanted not in received:
        if not (more := stream.recv(65536)):
            raise RuntimeError(f"A stream closed before {wanted!r}: {received[:300]!r}")
        received += more


def sample(server: Server, database: Database, seconds: float) -> Sample:
    web, before = server.parts["web"], server.cpu_seconds()["web"]
    time.sleep(seconds)
    idle_cpu = 100 * (server.cpu_seconds()["web"] - before) / seconds
    window = players.play(server, seconds, matches=BUSY_MATCHES, pace=MOVES_PER_SECOND)
    return Sample(
        web.memory_info().rss / 1000,
        web.num_threads(),
        database.run("SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = %s", database.name),
        idle_cpu,
        window.move.p50,
        window.move.p99,
        window.moves_per_second,
    )


def measure(server: Server, database: Database, count: int, seconds: float) -> None:
    http = urllib3.HTTPConnectionPool("127.0.0.1", server.port, maxsize=CLIENT_THREADS)
    with ThreadPoolExecutor(CLIENT_THREADS) as threads, ExitStack() as opened:
        seats = [one for two in threads.map(start_match, [http] * (count // 2)) for one in two]
        before = sample(server, database, seconds)
        opening = threads.map(partial(open_stream, server.port), seats)
        streams = [opened.enter_context(stream) for stream in opening]
        after = sample(server, database, seconds)

        for stream in streams:
            read_until(stream, b": keep-alive")
        for index in range(0, len(seats), 100):
            post(http, f"/matches/{seats[index].match_id}/resign", seats[index].token)
            read_until(streams[index + 1], b"id: end")

    print(f"{'idle streams':<22}{0:>10}{len(streams):>10}")
    for name, without, held in zip(Sample._fields, before, after, strict=True):
        print(f"{name.replace('_', ' '):<22}{without:>10.1f}{held:>10.1f}")
    print(f"KB a stream: {(after.resident_kb - before.resident_kb) / len(streams):.1f}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--streams", type=int, default=10_000, help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=15, help="of each reading; default: 15")
    arguments = parser.parse_args()
    if arguments.streams < 2 or arguments.seconds <= 0:
        parser.error("--streams must be at least 2, and --seconds above 0")
    os.environ["SERAI_RATE_LIMITS"] = "off"  # All the players sign up from one address.
    servers.WEB_PROCESSES = 1
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with PostgreSQL() as postgresql, servers.new_database(postgresql) as database:
        servers.migrate(database)
        with servers.serai(database) as server:
            measure(server, database, arguments.streams, arguments.seconds)


if __name__ == "__main__":
    main()
