"""Recorded games. A difference means that stored matches would replay differently.

After adding a case, write its record with `python -m tests.games.caprice.test_playthroughs`.
"""

from pathlib import Path

import msgspec
import pytest

from apps.games.caprice.rules import CapriceOptions
from tests.games.caprice.helpers import GAME, playthrough, seeded

RECORDS = Path(__file__).parent / "playthroughs"
CASES = {
    "tiles": (4, CapriceOptions()),
    "cards": (3, CapriceOptions(contracts="cards")),
    "three_full_stacks": (2, CapriceOptions(full_stacks=3)),
    "six_full_stacks": (2, CapriceOptions(full_stacks=6)),
}


def transcript(name):
    seats, options = CASES[name]
    chance = seeded(int.from_bytes(name.encode(), "big"))
    lines = []

    def choose(state, seat):
        # Sorted, since the order in which moves are listed is no rule.
        legal = sorted(GAME.legal_actions(state, seat), key=msgspec.json.encode)
        label = f"test/{len(lines)}"
        timed_out = chance.below(4, f"{label}/clock") == 0
        lines.append({"seat": seat, "legal_moves": len(legal), "timed_out": timed_out})
        return GAME.fallback(state, seat, chance) if timed_out else chance.choice(legal, label)

    for outcome in playthrough(seats, options, chance, choose):
        lines.extend(outcome.events)
    lines += [outcome.state, GAME.standings(outcome.state)]
    return msgspec.json.Encoder().encode_lines(lines).decode()


@pytest.mark.parametrize("name", CASES)
def test_a_recorded_game_plays_out_the_same(name):
    assert transcript(name).splitlines() == (RECORDS / f"{name}.jsonl").read_text().splitlines()


if __name__ == "__main__":
    for case in CASES:
        (RECORDS / f"{case}.jsonl").write_text(transcript(case))
