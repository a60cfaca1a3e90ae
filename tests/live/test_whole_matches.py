"""One person plays each game against bots, and learns of the match from the stream alone."""

import random

import pytest

from tests.support.sse import open_stream

SHORT_BOARD = [{"length": 5, "spaces": []}] * 3


@pytest.mark.parametrize(
    ("game", "bots", "options"),
    [
        ("caramba", ["normal"], {"mode": "turns"}),
        ("caravan", ["easy", "normal"], {"board": SHORT_BOARD}),
        ("caprice", ["normal"], {}),
    ],
)
def test_one_person_plays_against_bots_to_the_end(server, game, bots, options):
    player, luck = server.guest(), random.Random(0)
    match = player.create(game, bots=bots, options=options)
    moves, answered = [], 0

    with open_stream(player, match, after=0) as stream:
        for name, event_id, data in stream:
            if name == "move":
                assert event_id == str(data["seq"])
                moves.append(data)
                continue
            view = data
            assert view["seq"] == len(moves)
            assert event_id == ("end" if view["result"] else str(view["seq"]))
            prompt = view["you"]["prompt"]
            if prompt and prompt["turn"] > answered and player.play_any(match, luck, view):
                answered = prompt["turn"]

    assert (stream.last_id, view["result"]["reason"]) == ("end", "completed")
    assert [move["seq"] for move in moves] == list(range(1, view["seq"] + 1))
    assert {"player", "bot", "server"} <= {move["by"] for move in moves}
    assert view | {"now": ""} == player.view(match) | {"now": ""}
