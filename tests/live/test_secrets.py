"""A stream never carries another seat's secret, live or resumed."""

from contextlib import ExitStack

import pytest

from tests.matches.test_secrets import HIDDEN, SEALED, hidden_from
from tests.support.api import ok
from tests.support.sse import open_stream

SHORT_BOARD = [{"length": 5, "spaces": []}] * 3
NEAR_THE_END = {
    "caravan": lambda view: view["state"]["stage"] == 2,
    "caprice": lambda view: (
        view["state"]["phase"] == "arranging" and not all(one["awaited"] for one in view["seats"])
    ),
}


def check_hidden(game, seat, event):
    if event.name == "move":
        move = event.data
        if move["type"] in SEALED:
            assert (move["data"] is None) == (move["seat"] != seat)
        for each in move["events"]:
            assert hidden_from(seat, each.get("water", ()))
            assert each.get("tiles") is None or each["seat"] == seat
        return
    view, state = event.data, event.data["state"]
    assert (view["you"] and view["you"]["seat"], view["fairness"]["secret"]) == (seat, None)
    if state:
        assert all(hidden_from(seat, state[field]) for field in HIDDEN[game])
        assert state["phase"] != "bidding" or hidden_from(seat, state["bids"])
        assert state["phase"] != "sacks" or hidden_from(seat, state["sack_plays"])


@pytest.mark.parametrize(
    ("game", "options"),
    [("caravan", {"rules": "professional", "board": SHORT_BOARD}), ("caprice", {})],
)
def test_each_viewer_gets_its_own_secrets_and_no_others(server, game, options):
    leaver, *players = server.guests(4)
    match = leaver.create(game, seat_count=3, options=options)
    ok(players[0].act(match, "join"))
    viewers = {server.spectator: None, leaver: None, players[0]: 0, players[2]: 2}

    with ExitStack() as streams:
        # Seats shift under these streams: one viewer leaves, one moves up and one sits down.
        live = {one: streams.enter_context(open_stream(one, match, after=0)) for one in viewers}
        ok(leaver.act(match, "leave"))
        for player in players[1:]:
            started = ok(player.act(match, "join"))
        server.play(match, players, until=NEAR_THE_END[game])
        log = server.spectator.log(match)
        assert any(move["type"] in SEALED for move in log)

        for viewer, seat in viewers.items():
            resumed = streams.enter_context(open_stream(viewer, match, last_id=1))
            for stream, first in ((live[viewer], 0), (resumed, 1)):
                moves = []
                for event in stream:
                    if event.data["seq"] >= started["seq"]:
                        check_hidden(game, seat, event)
                    if event.name == "move":
                        moves.append(event.data)
                    elif event.data["seq"] >= len(log):
                        break
                assert moves[: len(log) - first] == viewer.log(match)[first : len(log)]

        for player in players[:2]:
            ok(player.act(match, "resign"))
        _, last = live[server.spectator].until(lambda view: view["result"])
        assert None not in last["state"][HIDDEN[game][0]]
        assert last["fairness"]["secret"]
