"""Progress goes to standard error, and the figures to standard output as Markdown."""

import sys
import time
from collections.abc import Iterable, Sequence
from statistics import median

_STARTED = time.monotonic()


def progress(text: str) -> None:
    minutes, seconds = divmod(int(time.monotonic() - _STARTED), 60)
    print(f"[{minutes:2}:{seconds:02}] {text}", file=sys.stderr, flush=True)


def spread(values: Iterable[float], decimals: int = 0) -> str:
    """The median, then the lowest and the highest."""
    ordered = sorted(values)
    low, middle, high = (
        f"{one:,.{decimals}f}" for one in (ordered[0], median(ordered), ordered[-1])
    )
    return f"{middle} ({low}–{high})"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (head, ["---"] * len(head), *rows):
        print("|", " | ".join(row), "|")
    print(flush=True)
