"""Requests that land together, against real processes."""

import time
from collections import Counter
from functools import partial

import pytest

from apps.engine.times import parse_timestamp
from tests.support.api import UNPACED, at_once, eventually, ok


def statuses(responses):
    return Counter(response.json().get("code", response.status_code) for response in responses)


def types(match, caller):
    return Counter(move["type"] for move in caller.log(match))


def test_five_bids_at_once_are_all_taken_and_resolved_once(server):
    match, players = server.start("caravan", 5)
    for turn in (1, 2):
        bids = [partial(one.send, match, "bid", {"turn": turn, "flasks": 1}) for one in players]
        assert statuses(at_once(*bids)) == {201: 5}
        eventually(lambda: players[0].prompt(match))
        assert types(match, players[0])["resolve"] == turn


def test_one_move_sent_eight_times_at_once_is_played_once(server):
    match, players = server.start("caramba", options=UNPACED)
    roll = partial(players[0].send, match, "roll", {"turn": 1})
    assert statuses(at_once(*[roll] * 8)) == {201: 1, 200: 7}
    assert types(match, players[0])["roll"] == 1


def test_two_different_moves_for_one_turn_cannot_both_count(server):
    match, players = server.start("caravan")
    bids = [partial(players[0].send, match, "bid", {"turn": 1, "flasks": n}) for n in range(6)]
    assert statuses(at_once(*bids)) == {201: 1, "stale_turn": 5}


@pytest.mark.parametrize(("seats", "racers"), [(2, 10), (4, 3)])
def test_players_who_race_for_seats_get_exactly_the_free_ones(server, seats, racers):
    match = server.guest().create("caprice", seat_count=seats)
    responses = at_once(*(partial(one.act, match, "join") for one in server.guests(racers)))
    assert statuses(responses) == +Counter({200: seats - 1, "match_full": racers - seats + 1})
    taken = sorted(one.json()["you"]["seat"] for one in responses if one.is_success)
    assert taken == list(range(1, seats))
    assert types(match, server.spectator)["start"] == 1


def test_matches_made_in_one_instant_by_one_player_get_different_chance(server):
    host = server.guest()
    matches = at_once(*[partial(host.create, "caprice", bots=["easy"] * 3)] * 6)
    assert len({match["fairness"]["commitment"] for match in matches}) == 6
    deals = {str(ok(host.act(match, "resign"))["state"]["tiles"]) for match in matches}
    assert len(deals) >= 5  # Two deals in tens of thousands agree by chance.


def test_one_idempotency_key_sent_at_once_makes_one_match(server):
    host = server.guest()
    create = partial(host.post, "/caprice/matches", headers={"Idempotency-Key": "once"})
    assert len({ok(response, 201)["id"] for response in at_once(*[create] * 6)}) == 1
    assert len(ok(host.get("/matches", player="me"))["results"]) == 1


def test_one_player_on_many_devices_gets_one_quick_seat(server):
    ask = partial(server.guest().post, "/caprice/quick-matches", {"turn_seconds": 1001})
    views = [ok(response, 200) for response in at_once(*[ask] * 4)]
    assert len({view["id"] for view in views}) == 1
    assert {len(view["seats"]) for view in views} == {1}


def test_twenty_quick_requests_fill_exactly_ten_matches(server):
    body = {"turn_seconds": 1002}
    asks = [partial(one.post, "/caprice/quick-matches", body) for one in server.guests(20)]
    seats = Counter(ok(response, 200)["id"] for response in at_once(*asks))
    assert list(seats.values()) == [2] * 10


def test_both_players_asking_at_once_get_the_same_rematch(server):
    match, players = server.start("caprice")
    ok(players[0].act(match, "resign"))
    views = [ok(one) for one in at_once(*(partial(one.act, match, "rematch") for one in players))]
    assert views[0]["id"] == views[1]["id"]
    assert players[0].view(views[0])["status"] == "active"


def test_a_move_and_its_timeout_land_together_and_one_counts(server):
    def bid_late(delay):
        match, players = server.start("caravan", turn_seconds=2)
        time.sleep(
            max(0, parse_timestamp(match["seats"][0]["deadline"]) / 1000 - time.time()) + delay
        )
        response = players[0].send(match, "bid", {"turn": 1, "flasks": 5})
        eventually(lambda: types(match, players[0])["resolve"])
        log = players[0].log(match)
        first_round = log[: [move["type"] for move in log].index("resolve")]
        bids = [move["by"] for move in first_round if (move["type"], move["seat"]) == ("bid", 0)]
        return response.status_code, bids

    for outcome in at_once(*(partial(bid_late, tenths / 10) for tenths in range(9))):
        assert outcome in ((201, ["player"]), (409, ["clock"]))
