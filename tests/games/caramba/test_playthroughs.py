"""Stored matches replay by these rules, so a difference here calls for a new rules version.

To record afresh: python -m tests.games.caramba.test_playthroughs
"""

from pathlib import Path

import msgspec
import pytest

from apps.games.caramba.rules.events import PawnTaken
from apps.games.caramba.rules.shapes import CarambaPawns
from tests.games.caramba.tables import GAME, fallback, play, shown

SEATS = {"race": 3, "turns": 2}


def seat_0_steals(state, seat):
    """The fallback move, but seat 0 goes for black whenever another seat has it."""
    if seat == 0 and state.pawns.black:
        state = msgspec.structs.replace(state, pawns=CarambaPawns(black=None, blue=0, red=0))
    return fallback(state, seat)


def playthrough(mode):
    outcomes = play(SEATS[mode], mode, seat_0_steals)
    events = [event for outcome in outcomes for event in outcome.events]
    assert any(isinstance(event, PawnTaken) and event.from_seat for event in events)
    final = outcomes[-1].state
    return msgspec.json.Encoder().encode_lines([*events, shown(final), GAME.standings(final)])


def recording(mode):
    return Path(__file__).with_name(f"{mode}.jsonl")


@pytest.mark.parametrize("mode", SEATS)
def test_a_match_plays_as_recorded(mode):
    assert playthrough(mode).splitlines() == recording(mode).read_bytes().splitlines()


if __name__ == "__main__":
    for mode in SEATS:
        recording(mode).write_bytes(playthrough(mode))
