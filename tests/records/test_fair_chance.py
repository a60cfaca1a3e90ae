"""docs/fair-chance.md, held against a second implementation, against ours and against real play."""

import hashlib
import json
import re

import pytest

from apps.engine.chance import Chance, commitment
from tests.records.samples import verified_record
from tests.support.api import UNPACED, ok, refusal
from tests.support.stack import ROOT

PAGE = (ROOT / "docs/fair-chance.md").read_text(encoding="utf-8")
VECTORS = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
COLOURS = ["black", "black", "black", "blue", "blue", "red"]


def mac(key, message):
    """HMAC-SHA-256 as RFC 2104 defines it, so that this shares nothing with the engine."""
    inner, outer = (bytes(byte ^ pad for byte in key.ljust(64, b"\0")) for pad in (0x36, 0x5C))
    return hashlib.sha256(outer + hashlib.sha256(inner + message).digest()).digest()


def seed_of(secret, entropy):
    parts = [bytes.fromhex(f"{len(text.encode()):08x}") + text.encode() for text in entropy]
    return mac(bytes.fromhex(secret), b"serai-chance-1" + b"".join(parts))


def draw(seed, label, bound, attempt=0):
    """The result, and the attempt that gave it."""
    number = int(mac(seed, f"{label}#{attempt}".encode()).hex()[:16], 16)
    if number // bound < 2**64 // bound:
        return number % bound, attempt
    return draw(seed, label, bound, attempt + 1)


def commitment_of(secret):
    return hashlib.sha256(bytes.fromhex(secret)).hexdigest()


@pytest.mark.parametrize("case", VECTORS["cases"])
def test_both_implementations_give_the_documented_vectors(case):
    secret = bytes.fromhex(VECTORS["secret"])
    ours, seed = Chance(secret, case["entropy"]), seed_of(VECTORS["secret"], case["entropy"])
    assert commitment(secret) == commitment_of(VECTORS["secret"]) == VECTORS["commitment"]
    assert ours.seed.hex() == seed.hex() == case["seed"]
    for one in case["draws"]:
        label, bound, result = one["label"], int(one["bound"]), int(one["result"])
        assert draw(seed, label, bound) == (result, one["attempt"])
        assert ours.below(bound, label) == result


def test_the_vectors_cover_a_rejected_attempt():
    assert any(one["attempt"] for case in VECTORS["cases"] for one in case["draws"])


def test_a_player_can_work_out_the_dice_from_what_was_promised(api):
    host, passer_by, guest = api.guests(3)
    promised = ok(host.get("/me"))["next_commitment"]
    match = host.create("caramba", seat_count=3, options=UNPACED, entropy=" e\u0301 ")
    ok(passer_by.act(match, "join", {"entropy": "gone"}))
    ok(passer_by.act(match, "leave"))
    ok(guest.act(match, "join", {"entropy": "🎲" * 64}))
    ok(host.act(match, "bots", {"level": "easy"}))
    api.play(match, [host, guest], until=lambda view: view["seq"] > 20)
    for player in (host, guest):
        assert player.view(match)["fairness"]["secret"] is None
        ok(player.act(match, "resign"))

    record = verified_record(api.spectator, match)
    secret, entropy = record["fairness"]["secret"], [" e\u0301 ", "🎲" * 64, ""]
    assert record["fairness"] == {"commitment": promised, "entropy": entropy, "secret": secret}
    assert commitment_of(secret) == promised
    rolls = [move["events"][0] for move in record["moves"] if move["type"] == "roll"]
    assert len(rolls) > 5
    for roll in rolls:
        for die in roll["rolled"]:
            label = f"die/{roll['seat']}/{roll['round']}/{roll['roll_number']}/{die}"
            assert roll["faces"][die] == COLOURS[draw(seed_of(secret, entropy), label, 6)[0]]


def test_each_way_of_opening_a_match_uses_the_next_commitment_once(api):
    host = api.guest()
    played = host.create("caprice", bots=["easy"])
    ok(host.act(played, "resign"))
    seen = {played["fairness"]["commitment"]}
    for path in ("/caravan/matches", "/caramba/quick-matches", f"/matches/{played['id']}/rematch"):
        promised = ok(host.get("/me"))["next_commitment"]
        fairness = ok(host.post(path, {"entropy": path[:20]}))["fairness"]
        assert (fairness["commitment"], fairness["entropy"][0]) == (promised, path[:20])
        assert promised not in seen
        seen.add(promised)


def test_joining_or_being_refused_keeps_the_next_commitment(api):
    host, guest = api.guests(2)
    promised = ok(guest.get("/me"))["next_commitment"]
    refused = guest.post("/caprice/matches", {"entropy": "x" * 65})
    assert refusal(refused) == (400, "invalid_request")
    api.start("caprice", [host, guest])
    assert ok(guest.get("/me"))["next_commitment"] == promised


def test_entropy_cannot_be_changed_by_joining_again(api):
    host, guest = api.guests(2)
    match = host.create("caravan")
    ok(guest.act(match, "join", {"entropy": "first"}))
    again = ok(guest.act(match, "join", {"entropy": "second"}))
    assert again["fairness"]["entropy"] == ["", "first"]
