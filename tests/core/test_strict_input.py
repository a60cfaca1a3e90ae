"""Bodies and errors, over real HTTP, since the gateway has its part in both."""

import codecs
import socket

import pytest

from tests.support.api import ok, refusal

JSON = {"Content-Type": "application/json"}


def post(caller, content, headers=JSON, path="/caravan/matches"):
    return caller.request("POST", path, content=content, headers=headers)


def mistakes(response):
    assert refusal(response) == (400, "invalid_request")
    return {error["pointer"]: error["detail"] for error in response.json()["errors"]}


@pytest.fixture
def host(server):
    return server.guest()


@pytest.mark.parametrize("value", ['"3"', "3.0", "3.5", "true", "null", '"1_0"', "[3]", "9" * 30])
def test_only_an_integer_is_an_integer(host, value):
    found = mistakes(post(host, f'{{"seat_count": {value}}}'))
    assert "an integer from 3 to 5" in found["/seat_count"]


def test_every_mistake_is_named_with_what_is_allowed(host):
    body = {"colour": 1, "visibility": "secret", "bots": ["easy", 7], "options": {"a/b": 1}}
    found = mistakes(host.post("/caravan/matches", body))
    assert list(found) == ["/colour", "/options/a~1b", "/visibility", "/bots/1"]
    assert "turn_seconds" in found["/colour"]
    assert all(word in found["/visibility"] for word in ("secret", "public", "private"))


def test_a_constraint_deep_in_a_body_gets_its_full_pointer(host):
    twice = [{"position": 2, "effect": "gain_silk"}] * 2
    board = [{"length": 9, "spaces": []}, {"length": 9, "spaces": twice}, {"length": 9}]
    [pointer] = mistakes(host.post("/caravan/matches", {"options": {"board": board}}))
    assert pointer.startswith("/options/board/1/spaces")


def test_a_missing_field_is_named(server):
    assert list(mistakes(server.spectator.post("/players", {}))) == ["/username", "/password"]


@pytest.mark.parametrize(
    "content",
    [
        b"{",
        b"[]",
        b"null",
        b'{"seat_count": NaN}',
        b'{"seat_count": 1e999}',
        b'{"seat_count": ' + b"9" * 5000 + b"}",
        b'{"visibility": "\\ud800"}',
        b'{"\\udfff": 1}',
        b'{"entropy": "\xff"}',
        b'{"options": ' + b"[" * 1000 + b"]" * 1000 + b"}",
        b"[" * 60_000,
        b'"' + b"\\" * 60_001 + b"[" * 20,
    ],
    ids=lambda content: repr(content[:24]),
)
def test_no_body_fails_the_server(host, content):
    assert mistakes(post(host, content))


@pytest.mark.parametrize(
    ("content", "content_type"),
    [
        (codecs.BOM_UTF8 + '{"entropy": "é"}'.encode(), "application/json"),
        ('{"entropy": "é"}'.encode(), 'Application/JSON; charset="UTF-8"'),
        ('{"entropy": "é"}'.encode("latin-1"), "application/json; charset=ISO-8859-1"),
        ('{"entropy": "é"}'.encode("cp1252"), "application/json; charset=windows-1252"),
        (rb'{"entropy": "\u00e9"}', "application/json; charset=ascii"),
        (iter([b'{"entropy"', ': "é"}'.encode()]), "application/json"),
    ],
    ids=["bom", "charset", "latin-1", "windows", "ascii", "chunked"],
)
def test_a_body_may_travel_in_any_usual_way(host, content, content_type):
    view = ok(post(host, content, {"Content-Type": content_type}), 201)
    assert view["fairness"]["entropy"] == ["é"]


@pytest.mark.parametrize(
    "content_type",
    ["text/plain", "application/x-www-form-urlencoded", "application/json; charset=hex"],
)
def test_a_body_must_be_json(host, content_type):
    response = post(host, b"{}", {"Content-Type": content_type})
    assert refusal(response) == (415, "unsupported_media_type")


def test_a_body_may_be_64_kib_and_no_more(host):
    ok(post(host, b"{}".ljust(65_536)), 201)
    assert refusal(post(host, b"{}".ljust(65_537))) == (413, "too_large")
    assert refusal(post(host, iter([b" " * 40_000] * 2))) == (413, "too_large")


def test_a_large_body_is_refused_before_it_is_sent(stack):
    with socket.create_connection(("127.0.0.1", stack.port), timeout=20) as connection:
        connection.sendall(
            b"POST /api/v1/guests HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_the_frameworks_own_errors_are_problems_too(server, host):
    for path in (
        "/nothing",
        "/matches/short",
        f"/matches/{'0' * 32}",
        "/%00",
        f"{server.url}/api/",
    ):
        assert refusal(host.get(path, headers={"Accept": "text/html"})) == (404, "not_found")
    response = host.request("PUT", "/me")
    assert refusal(response) == (405, "method_not_allowed")
    assert "PATCH" in response.headers["Allow"]
    assert refusal(host.get("/me", headers={"Host": "elsewhere.test"})) == (400, "invalid_request")
    for header in ("Basic abc", "Bearer", "Bearer wrong"):
        response = host.get("/me", headers={"Authorization": header})
        assert refusal(response) == (401, "not_authenticated")


def test_a_trailing_slash_is_served_the_same(host):
    match = ok(host.post("/caprice/matches/"), 201)
    assert ok(host.get(f"/matches/{match['id']}/"), 200)["id"] == match["id"]


@pytest.mark.parametrize("route", ["leave", "start", "resign", "stream-tickets"])
def test_a_route_with_no_fields_takes_none(host, route):
    match = host.create("caprice", seat_count=3, bots=["easy"])
    path = f"/matches/{match['id']}/{route}"
    assert "/seat" in mistakes(post(host, b'{"seat": 1}', path=path))
    assert host.view(match)["seq"] == match["seq"]
    assert post(host, codecs.BOM_UTF8, path=path).status_code != 400
