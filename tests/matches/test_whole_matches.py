"""Every game, seat count and option, played to its standings over real HTTP."""

import pytest

from tests.support.api import UNPACED, ok

SHORT_BOARD = [
    {"length": 6, "spaces": [{"position": 2, "effect": "gain_silk"}]},
    {"length": 5, "spaces": [{"position": 3, "effect": "lose_water"}]},
    {"length": 7, "spaces": []},
]


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [
        ("caramba", 2, UNPACED),
        ("caramba", 3, {"mode": "turns"}),
        ("caravan", 3, {}),
        ("caravan", 4, {"rules": "professional", "board": SHORT_BOARD}),
        ("caravan", 5, {"board": SHORT_BOARD}),
        ("caprice", 2, {}),
        ("caprice", 3, {"full_stacks": 6}),
        ("caprice", 4, {"contracts": "cards"}),
    ],
)
def test_a_match_is_played_to_its_standings(server, game, seats, options):
    match, players = server.start(game, seats, options=options)
    final = server.play(match, players)

    assert (final["status"], final["state"]["phase"]) == ("finished", "over")
    assert final["result"]["reason"] == "completed"
    standings = final["result"]["standings"]
    assert sorted(one["seat"] for one in standings) == list(range(seats))
    scores = [one["score"] for one in standings]
    assert scores == sorted(scores, reverse=True)

    log = server.spectator.log(match)
    assert [move["seq"] for move in log] == list(range(1, final["seq"] + 1))
    assert (log[-1]["by"], log[-1]["seat"]) == ("server", None)
    assert log[-1]["events"][-1]["standings"] == standings
    assert ok(server.spectator.get(f"/matches/{match['id']}/moves", after=len(log)))["next"] is None
    assert server.spectator.view(match, at=final["seq"] - 1)["status"] == "active"
