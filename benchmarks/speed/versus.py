"""Serai and boardgame.io under the same load, by turns."""

from collections import defaultdict
from collections.abc import Callable
from operator import truediv
from pathlib import Path
from statistics import median

from benchmarks.speed import history, plot, servers
from benchmarks.speed.players import USUAL_MATCHES, Window, play
from benchmarks.speed.report import progress, spread, table
from benchmarks.speed.servers import Database

SERAI, PEER, IN_MEMORY = "Serai", "boardgame.io on PostgreSQL", "boardgame.io in memory"

FIGURES: dict[str, tuple[Callable[[Window], float], int]] = {
    "moves/s": (lambda window: window.moves_per_second, 0),
    "p99 of a move, ms": (lambda window: window.move.p99, 0),
    "CPU-ms a move": (lambda window: window.cpu_ms_per_move(), 2),
}


def compare(empty: Database, runs: int, seconds: int, picture: Path) -> None:
    windows: dict[str, list[Window]] = defaultdict(list)
    floors = []
    for run in range(1, runs + 1):
        with servers.new_database(empty.server, like=empty) as database:
            with servers.serai(database) as server:
                windows[SERAI].append(play(server, seconds))
            _require_stored(history.players_moves(database), windows[SERAI][-1].total)
            floors.append(history.floor_writes_per_second(database, max(seconds // 3, 1)))
        with servers.new_database(empty.server) as database:
            with servers.peer(database) as server:
                windows[PEER].append(play(server, seconds))
            # It tells the opponent first, so each match may have one move still unsaved.
            _require_stored(history.peer_moves(database), windows[PEER][-1].total - USUAL_MATCHES)
        with servers.peer(None) as server:
            windows[IN_MEMORY].append(play(server, seconds / 2))
        speeds = (f"{name} {done[-1].moves_per_second:,.0f}" for name, done in windows.items())
        progress(f"Run {run} of {runs}, in moves/s: {', '.join(speeds)}")
    _report(windows, floors, picture)


def _require_stored(stored: int, counted: int) -> None:
    if stored < counted:
        raise RuntimeError(f"{counted} moves were counted, but only {stored} are stored.")


def _report(windows: dict[str, list[Window]], floors: list[float], picture: Path) -> None:
    panels = {
        title: {name: list(map(read, done)) for name, done in windows.items()}
        for title, (read, _) in FIGURES.items()
    }
    rows = [
        [
            name,
            *(spread(panels[title][name], decimals) for title, (_, decimals) in FIGURES.items()),
            f"{median(window.generator_share for window in done):.0%} of a core",
        ]
        for name, done in windows.items()
    ]
    # A shared machine's speed drifts, so each run is compared with the one next to it.
    ratios = [spread(map(truediv, runs[SERAI], runs[PEER]), 2) for runs in panels.values()]
    rows.append(["pgbench, a move's writes alone", spread(floors), "", "", ""])
    rows.append([f"Serai ÷ {PEER}", *ratios, ""])
    table(["", *FIGURES, "load generator"], rows)

    roles = list(windows[SERAI][0].cpu_seconds)
    shares = [median(one.cpu_ms_per_move(role) for one in windows[SERAI]) for role in roles]
    table(["", *roles], [["Serai's CPU-ms a move", *(f"{share:.2f}" for share in shares)]])
    plot.draw(panels, picture)
    progress(f"The plot is in {picture}")
