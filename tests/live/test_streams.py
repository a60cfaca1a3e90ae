"""What a stream carries, from a real server."""

import pytest

from tests.live.nodes import fidget
from tests.support.api import at_once, ok, refusal
from tests.support.sse import open_stream


def timeless(view):
    return view | {"now": None}


def seqs(moves):
    return [move["seq"] for move in moves]


def test_with_no_cursor_it_starts_from_now_and_ends_with_the_result(server):
    match, players = server.start("caprice")
    with open_stream(players[0], match) as stream:
        name, event_id, view = next(stream)
        assert (name, event_id, timeless(view)) == ("match", str(match["seq"]), timeless(match))
        assert stream.response.headers["Cache-Control"] == "no-store"
        ok(players[1].act(match, "resign"))
        resignation, last = stream
    assert (resignation.id, resignation.data["type"]) == (str(match["seq"] + 1), "resign")
    assert (last.id, timeless(last.data)) == ("end", timeless(players[0].view(match)))


def test_a_reconnect_at_every_cursor_gets_each_later_move_once_and_the_view(server):
    match, players = server.start("caprice")
    server.play(match, players, until=lambda view: view["state"]["phase"] == "arranging")
    viewer = players[1]

    def check_every_cursor():
        log, current = viewer.log(match), viewer.view(match)
        for cursor in range(len(log) + 1):
            resume = {"last_id": cursor, "after": 1} if cursor % 2 else {"after": cursor}
            with open_stream(viewer, match, **resume) as stream:
                moves, view = stream.batch()
                assert (moves, timeless(view)) == (log[cursor:], timeless(current))
                if view["result"]:
                    assert (list(stream), stream.last_id) == ([], "end")

    check_every_cursor()
    assert server.play(match, players)["status"] == "finished"
    check_every_cursor()


def test_a_backlog_of_many_pages_joins_the_live_moves_without_a_seam(server):
    match = server.guest().create("caprice", seat_count=4)
    movers = server.guests(2)
    fidget(movers[0], match, 55)
    last = 1 + 2 * (55 + 2 * 15)

    def follow(after):
        with open_stream(server.spectator, match, after=after) as stream:
            moves = []
            while not moves or moves[-1]["seq"] < last:
                more, view = stream.batch()
                moves += more
                assert view["seq"] == after + len(moves)
            assert seqs(moves) == list(range(after + 1, last + 1))

    at_once(
        *(lambda one=one: fidget(one, match, 15) for one in movers),
        *(lambda after=after: follow(after) for after in (0, 1, 10, 11, 12, 60, 110, 111)),
    )


def test_only_the_id_end_stops_a_client_and_only_once_the_match_is_over(server):
    match, players = server.start("caprice")
    path, ended = f"/matches/{match['id']}/stream", {"Last-Event-ID": "end"}
    assert refusal(players[0].get(path, headers=ended)) == (400, "invalid_request")
    ok(players[0].act(match, "resign"))
    assert players[0].get(path, headers=ended).status_code == 204
    with open_stream(players[0], match) as stream:
        assert [(event.name, event.id) for event in stream] == [("match", "end")]


@pytest.mark.parametrize("cursor", ["4", "-1", "1.5", "x", "9" * 5000])
def test_a_cursor_that_was_never_sent_is_refused(api, cursor):
    match, _ = api.start("caprice")
    path = f"/matches/{match['id']}/stream"
    for asked in ({"after": cursor}, {"headers": {"Last-Event-ID": cursor}}):
        assert refusal(api.spectator.get(path, **asked)) == (400, "invalid_request")


def test_head_is_answered_at_once(server):
    match, _ = server.start("caprice")
    response = server.spectator.request("HEAD", f"/matches/{match['id']}/stream")
    assert (response.status_code, response.headers["Content-Type"]) == (200, "text/event-stream")
