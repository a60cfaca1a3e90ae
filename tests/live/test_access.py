"""Tickets, private matches, and streams that lose their right to exist."""

import secrets
from contextlib import ExitStack

import pytest

from tests.support.api import ok, refusal
from tests.support.sse import open_stream


def ticket(caller, match):
    return ok(caller.post(f"/matches/{match['id']}/stream-tickets"), 201)["url"]


def test_a_ticket_reads_one_match_as_one_viewer_and_survives_reconnects(server):
    match, players = server.start("caprice", visibility="private")
    other, _ = server.start("caprice", players, visibility="private")
    url, browser = ticket(players[1], match), server.spectator
    assert players[1].token not in url

    for resume in ({"url": url, "last_id": 1}, {"url": f"{url}&after=1"}):
        with open_stream(browser, **resume) as stream:
            moves, view = stream.batch()
            assert (moves, view["you"]["seat"]) == (players[1].log(match)[1:], 1)

    for wrong in (url.replace(match["id"], other["id"]), f"{url}x", f"{url}%00%C3%A9"):
        assert refusal(browser.get(wrong)) == (401, "not_authenticated")
    as_token = {"Authorization": f"Bearer {url.partition('ticket=')[2]}"}
    assert refusal(browser.get("/me", headers=as_token)) == (401, "not_authenticated")


def test_an_outsider_can_follow_a_private_match_in_no_way(api):
    match, _ = api.start("caprice", visibility="private")
    path, outsider = f"/matches/{match['id']}", api.guest()
    for caller in (outsider, api.spectator):
        assert refusal(caller.get(f"{path}/stream")) == (404, "not_found")
        assert refusal(caller.get(f"{path}/moves", wait=5)) == (404, "not_found")
    assert refusal(outsider.post(f"{path}/stream-tickets")) == (404, "not_found")
    assert refusal(api.spectator.post(f"{path}/stream-tickets")) == (401, "not_authenticated")


def test_leaving_a_private_lobby_ends_its_stream(server):
    host, guest = server.guests(2)
    match = host.create("caravan", visibility="private")
    ok(guest.post("/matches/join", {"code": match["invite_code"]}))
    url = ticket(guest, match)
    with open_stream(server.spectator, url=url) as stream:
        stream.batch()
        ok(guest.act(match, "leave"))
        assert list(stream) == []
    assert refusal(server.spectator.get(url)) == (404, "not_found")


def suspend(stack, player):
    code = f"from apps.accounts import players; players.set_suspended({player.id!r}, True)"
    stack.run("shell", "--no-imports", "-c", code)


@pytest.mark.parametrize(
    ("lose_access", "answer"),
    [
        (lambda stack, player: ok(player.delete("/tokens/current")), (401, "not_authenticated")),
        (lambda stack, player: ok(player.delete("/me")), (401, "not_authenticated")),
        (suspend, (403, "suspended")),
    ],
    ids=["revoked", "deleted", "suspended"],
)
def test_streams_and_tickets_die_with_their_token(stack, server, lose_access, answer):
    match, _ = server.start("caprice")
    watcher = server.guest()
    url = ticket(watcher, match)
    with ExitStack() as opened:
        doomed = [
            opened.enter_context(open_stream(watcher, match)),
            opened.enter_context(open_stream(server.spectator, url=url)),
        ]
        lose_access(stack, watcher)
        for stream in doomed:
            assert [event.id for event in stream] == [str(match["seq"])]
    assert refusal(server.spectator.get(url)) == answer


def test_signing_one_device_out_leaves_the_others_stream(server):
    credentials = {"username": f"u{secrets.token_hex(6)}", "password": secrets.token_hex(10)}
    phone = server.signed_in(server.spectator.post("/players", credentials))
    laptop = server.signed_in(server.spectator.post("/tokens", credentials))
    match, players = server.start("caprice", [phone, server.guest()])
    with open_stream(phone, match) as lost, open_stream(laptop, match) as kept:
        ok(phone.delete("/tokens/current"))
        assert len(list(lost)) == 1
        ok(players[1].act(match, "resign"))
        assert list(kept)[-1].id == "end"
