"""Usage: python -m benchmarks.arena GAME [--only TEXT] [--seed N] [--share X]"""

import argparse
from importlib import import_module

from benchmarks.arena.contest import play


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the win rates of a game's bots.")
    parser.add_argument("game", help="a game's slug")
    parser.add_argument("--only", default="", help="run the contests whose title holds this text")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--share", type=float, default=1.0, help="scale the number of matches")
    arguments = parser.parse_args()

    print("| contest | matches | win rate (95% interval) | slowest move |")
    print("| --- | --- | --- | --- |")
    for contest in import_module(f"benchmarks.arena.{arguments.game}").CONTESTS:
        if arguments.only in contest.title:
            score = play(contest, arguments.seed, arguments.share)
            print(
                f"| {contest.title} | {score.matches:,} "
                f"| {score.win_rate:.1%} ± {100 * score.margin:.1f} "
                f"| {score.slowest_move_ms:.0f} ms |",
                flush=True,
            )


main()
