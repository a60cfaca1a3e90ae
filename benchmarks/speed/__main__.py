"""Usage: python3 run.py benchmark [PART ...] [--runs N] [--seconds N] [--plot FILE]"""

import argparse
import resource
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.speed import idle_streams, servers, targets, versus
from benchmarks.speed.report import progress
from tests.support import services

PARTS = ("versus", "latency", "overload", "growth", "streams")


def main() -> None:
    parser = argparse.ArgumentParser("run.py benchmark", description="Measure Serai's speed.")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--runs", type=int, default=7, help="default: %(default)s")
    parser.add_argument("--seconds", type=int, default=6, help="of each run; default: %(default)s")
    parser.add_argument("--plot", type=Path, default="docs/speed.png", help="default: %(default)s")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"{min(unknown)!r} is not one of {', '.join(PARTS)}")
    if min(arguments.runs, arguments.seconds) < 1:
        parser.error("--runs and --seconds must be at least 1")
    if not arguments.plot.parent.is_dir():
        parser.error(f"--plot: there is no folder {arguments.plot.parent}")
    if not (services.installed() and shutil.which("npm")):
        parser.error("it needs PostgreSQL, Redis and npm: apt install postgresql redis-server npm")

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    if not (servers.HERE / "node_modules").exists():
        progress("Installing boardgame.io")
        subprocess.run(["npm", "ci", "--silent"], cwd=servers.HERE, check=True)
    parts = {
        "versus": partial(versus.compare, picture=arguments.plot),
        "latency": targets.latency,
        "overload": targets.overload,
        "growth": targets.growth,
        "streams": idle_streams.measure,
    }
    with services.PostgreSQL() as postgresql, servers.new_database(postgresql) as empty:
        servers.migrate(empty)
        for name in arguments.parts or PARTS:
            progress(f"Part: {name}")
            parts[name](empty, arguments.runs, arguments.seconds)


main()
