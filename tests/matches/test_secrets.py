"""No route shows a secret early, and every route shows them all afterwards."""

import pytest

from apps.matches.models import Match
from tests.support.api import ok

SEALED = ("split", "bid", "sack", "arrangement")
HIDDEN = {"caravan": ("water", "splits"), "caprice": ("tiles", "arrangements")}
ENDINGS = {
    "caravan": lambda view: view["state"]["stage"] == 2,
    "caprice": lambda view: any(view["state"]["arrangements"]),
}


def hidden_from(seat, values):
    return all(value is None for owner, value in enumerate(values) if owner != seat)


@pytest.mark.parametrize(
    ("game", "options"), [("caravan", {"rules": "professional"}), ("caprice", {})]
)
def test_secrets_stay_with_their_seat_until_the_match_is_over(api, game, options):
    match, players = api.start(game, 3, options=options)
    latest = api.play(match, players, until=ENDINGS[game])
    secret = Match.objects.get(id=match["id"]).secret

    for caller, seat in ((api.spectator, None), (players[2], 2)):
        for seq in range(match["seq"], latest["seq"] + 1):
            view = caller.view(match, at=seq)
            assert all(hidden_from(seat, view["state"][field]) for field in HIDDEN[game])
            if view["state"]["phase"] == "bidding":
                assert hidden_from(seat, view["state"]["bids"])
            if view["state"]["phase"] == "sacks":
                assert hidden_from(seat, view["state"]["sack_plays"])
            assert secret not in str(view)
        log = caller.log(match)
        for move in log:
            if move["type"] in SEALED:
                assert (move["data"] is None) == (move["seat"] != seat)
            for event in move["events"]:
                assert hidden_from(seat, event.get("water", ()))
                assert event.get("tiles") is None or event["seat"] == seat
        assert secret not in str(log) + caller.get("/matches").text

    for player in players[:2]:
        ok(player.act(match, "resign"))
    assert all(move["data"] for move in api.spectator.log(match) if move["type"] in SEALED)
    earlier = api.spectator.view(match, at=latest["seq"])
    assert None not in earlier["state"][HIDDEN[game][0]]
    assert earlier["fairness"]["secret"] == secret
