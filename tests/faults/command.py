"""Play all three games on a real cluster while its parts fail, then check what was promised.

The tables go to standard output. Exit 1 if a check fails, and 3 if only a time bound is missed.
"""

import argparse
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

from tests.faults import checks, report
from tests.faults.cluster import Cluster
from tests.faults.faults import FAULTS
from tests.faults.run import OUTAGE_SECONDS, run
from tests.support import services

MOST_FINDINGS_SHOWN = 10


def read_arguments():
    parser = argparse.ArgumentParser("python -m tests.faults", description=__doc__)
    add = parser.add_argument
    add("--faults", type=int, default=50, help="at least so many; default: %(default)s")
    add("--moves", type=int, default=20_000, help="at least so many; default: %(default)s")
    add("--seed", type=int, default=1, help="default: %(default)s")
    add("--only", nargs="+", choices=FAULTS, metavar="FAULT", help="any of: %(choices)s")
    add("--outage", type=float, default=OUTAGE_SECONDS, help="seconds; default: %(default)s")
    add(
        "--unsafe-commits",
        action="store_true",
        help="turn PostgreSQL's synchronous_commit off, so that a crash loses moves",
    )
    arguments = parser.parse_args()
    if not services.installed():
        parser.error("install PostgreSQL and Redis first")
    return arguments


def say(text):
    print(text, file=sys.stderr, flush=True)


def show_progress(evidence):
    last = evidence.episodes[-1]
    say(
        f"{len(evidence.episodes):>3}  {FAULTS[last.kind].name:<29}"
        f"mended in {last.mended_at - last.began_at:4.1f} s, "
        f"caught up in {last.caught_up_at - last.mended_at:4.1f} s, "
        f"{len(evidence.moves()):>6,} moves"
    )


def main():
    arguments, started = read_arguments(), time.monotonic()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    folder = Path(tempfile.mkdtemp(prefix="serai-faults-"))
    say(f"Starting. The processes' logs are in {folder}, which is kept unless all is well.")
    with Cluster(folder, synchronous_commit="off" if arguments.unsafe_commits else "on") as cluster:
        evidence = run(
            cluster,
            kinds=arguments.only or list(FAULTS),
            faults=arguments.faults,
            moves=arguments.moves,
            seed=arguments.seed,
            outage=arguments.outage,
            on_fault=show_progress,
        )
        say("Checking.")
        findings = checks.findings(evidence, cluster)
    print(report.markdown(evidence, findings, time.monotonic() - started))
    for found in findings.values():
        for finding in found[:MOST_FINDINGS_SHOWN]:
            say(finding)
    if any(findings.values()):
        return 1
    if not all(timing.is_kept for timing in report.timings(evidence)):
        return 3
    shutil.rmtree(folder)
    return 0
