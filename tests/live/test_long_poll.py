"""GET /matches/{id}/moves with `wait`."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.live.nodes import fidget
from tests.support.api import ok, refusal


@pytest.fixture
def poll():
    """Starts a long poll, and checks that it is left waiting."""
    with ThreadPoolExecutor() as threads:

        def start(caller, match, **query):
            query = {"after": match["seq"], "wait": 30} | query
            asked = threads.submit(caller.get, f"/matches/{match['id']}/moves", **query)
            with pytest.raises(TimeoutError):
                asked.result(0.15)
            return asked

        yield start


def test_it_answers_with_the_next_move_as_its_viewer_may_see_it(server, poll):
    match, players = server.start("caravan")
    own, other = poll(players[0], match), poll(players[1], match)
    ok(players[0].move(match, flasks=3))
    assert [move["data"] for move in ok(own.result())["results"]] == [{"flasks": 3}]
    page = ok(other.result())
    assert [move["data"] for move in page["results"]] == [None]
    assert page["next"].endswith(f"/moves?wait=30&after={match['seq'] + 1}")


def test_with_no_news_it_waits_its_time_and_then_answers_empty(server):
    match, _ = server.start("caprice")
    began = time.monotonic()
    page = ok(server.spectator.get(f"/matches/{match['id']}/moves", after=3, wait=1))
    assert time.monotonic() - began > 0.99
    assert page["results"] == []
    assert page["next"].endswith("after=3")


def test_a_cursor_past_the_log_waits_for_a_later_move_or_the_end(server, poll):
    host = server.guest()
    match = host.create("caravan")
    soon, never = poll(host, match, after=2), poll(host, match, after=99)
    fidget(server.guest(), match, 1)
    assert [move["seq"] for move in ok(soon.result())["results"]] == [3]
    ok(host.act(match, "leave"))
    assert ok(never.result()) == {"results": [], "next": None}


def test_following_next_reads_every_move_once(server):
    match, players = server.start("caprice", 1, bots=["easy"])
    with ThreadPoolExecutor() as threads:
        playing = threads.submit(server.play, match, players)
        seqs, url = [], f"/matches/{match['id']}/moves?wait=30&limit=2"
        while url:
            page = ok(server.spectator.get(url))
            assert 1 <= len(page["results"]) <= 2
            seqs += [move["seq"] for move in page["results"]]
            url = page["next"]
    assert seqs == list(range(1, playing.result()["seq"] + 1))


def test_it_ends_with_the_reason_when_access_is_lost(server, poll):
    host, guest = server.guests(2)
    match = host.create("caravan", visibility="private")
    match = ok(guest.post("/matches/join", {"code": match["invite_code"]}))
    signed_out, departed = poll(host, match), poll(guest, match)
    ok(host.delete("/tokens/current"))
    assert refusal(signed_out.result()) == (401, "not_authenticated")
    ok(guest.act(match, "leave"))
    assert refusal(departed.result()) == (404, "not_found")


@pytest.mark.parametrize("wait", [31, -1, "soon"])
def test_a_bad_wait_is_refused(api, wait):
    match, _ = api.start("caprice")
    response = api.spectator.get(f"/matches/{match['id']}/moves", wait=wait)
    assert refusal(response) == (400, "invalid_request")
