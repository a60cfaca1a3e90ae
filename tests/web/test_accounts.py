"""Signing up, in and out."""

import json
import secrets

from playwright.sync_api import expect

from tests.support.api import ok, refusal
from tests.web.table import REFUSED, Table

PASSWORD = "open sesame"


def register(server):
    username = f"player-{secrets.token_hex(4)}"
    body = {"username": username, "password": PASSWORD}
    return server.signed_in(server.spectator.post("/players", body)), username


def sign_in(table, username, password):
    table.page.get_by_label("Username", exact=True).fill(username)
    table.page.get_by_label("Password", exact=True).fill(password)
    table.button("Sign in").click()


def test_a_guest_who_signs_up_keeps_their_matches(server, open_page):
    _, taken = register(server)
    _, (guest, *_) = server.start("caravan")
    table = Table.visit(open_page, server, "account", guest, expected_errors=[REFUSED])
    table.page.get_by_label("Choose a username").fill(taken)
    table.page.get_by_label("Choose a password").fill(PASSWORD)
    table.button("Create an account").click()
    expect(table.page.get_by_text("That username is taken.")).to_be_visible()

    table.page.get_by_label("Choose a username").fill(f"{taken}-2")
    table.button("Create an account").click()
    expect(table.page.get_by_text(f"Signed in as {taken}-2.")).to_be_visible()
    assert ok(guest.get("/me"))["name"] == f"{taken}-2"

    table.button("Sign out: This device").click()
    table.link("Sign in").click()
    assert refusal(guest.get("/me")) == (401, "not_authenticated")
    sign_in(table, f"{taken}-2", PASSWORD)
    expect(table.link("Caravan with Guest")).to_contain_text("Play")


def test_signing_in_from_an_invitation_leads_back_to_it(server, open_page):
    player, username = register(server)
    match = server.guest().create("caprice", visibility="private")
    invitation = f"join/{match['invite_code']}/caprice"
    table = Table.visit(open_page, server, invitation, expected_errors=[REFUSED])
    table.page.get_by_role("main").get_by_role("link", name="sign in").click()
    sign_in(table, username, "not the password")
    expect(table.page.locator(".refusal").first).to_contain_text("password")

    sign_in(table, username, PASSWORD)
    table.button("Take a seat").click()
    assert table.match_id == match["id"]
    assert player.view(match)["you"]["seat"] == 1


def test_a_device_that_is_signed_out_elsewhere_says_so_and_only_watches(server, open_page):
    match, (me, *_) = server.start("caravan")
    table = Table.open(open_page, server, match, me, expected_errors=[REFUSED])
    assert table.wait_for_turn()
    ok(me.delete("/tokens/current"))

    expect(table.notice).to_have_text("This device has been signed out.")
    expect(table.page.get_by_text("Watching", exact=True)).to_be_visible()


def test_a_player_changes_their_details_takes_their_data_and_is_deleted(server, open_page):
    player, username = register(server)
    table = Table.visit(open_page, server, "account", player)
    table.page.get_by_label("The name that others see").fill("Renamed")
    table.button("Save the name").click()
    expect(table.link("Renamed")).to_be_visible()
    table.page.get_by_label("New password").fill("another password")
    table.button("Change the password").click()
    expect(table.notice).to_contain_text("Your password is changed")
    ok(server.spectator.post("/tokens", {"username": username, "password": "another password"}))

    with table.page.expect_download() as download:
        table.button("Download it").click()
    assert username in json.dumps(json.loads(download.value.path().read_text()))
    table.button("Delete account").click()
    table.button("Delete me for good").click()
    expect(table.link("Sign in")).to_be_visible()
    assert refusal(server.spectator.get(f"/players/{player.id}")) == (404, "not_found")
