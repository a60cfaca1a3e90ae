"""Safe retries and a resumed stream. Neither depends on the game."""

import random
import time
from collections.abc import Iterator
from contextlib import suppress
from uuid import uuid4

import httpx
from httpx_sse import connect_sse
from serai_client import AuthenticatedClient
from serai_client.models import MatchMessage, MoveMessage

ATTEMPTS = 10
SILENCE = httpx.Timeout(30)  # A live stream sends something every 10 s.


def pause(failures: int, retry_after: str = "") -> None:
    back_off = min((1 << failures) / 10, 30) * random.random()
    time.sleep(back_off + (int(retry_after) if retry_after.isdigit() else 0))


class RetryingTransport(httpx.HTTPTransport):
    """Sends a request again, unchanged, until the server gives an answer that will stand."""

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if request.method == "POST":
            request.headers["Idempotency-Key"] = str(uuid4())
        for failures in range(ATTEMPTS):
            retry_after = ""
            with suppress(httpx.TransportError):
                response = super().handle_request(request)
                headers = dict(response.headers)
                if headers.get("content-type") != "text/event-stream":
                    response.read()  # A connection can also break in the middle of the body.
                if response.status_code != 429 and response.status_code < 500:
                    return response
                retry_after = headers.get("retry-after", "")
            pause(failures, retry_after)
        raise ConnectionError(f"No answer from {request.url}")


def follow(client: AuthenticatedClient, match_id: str) -> Iterator[MoveMessage | MatchMessage]:
    """Every entry of the log once, and the current view after each batch, until the end."""
    url = f"/api/v1/matches/{match_id}/stream"
    last_id, failures = "0", 0
    while True:
        resume = {"Last-Event-ID": last_id}
        with (
            suppress(httpx.TransportError),
            connect_sse(client.get_httpx_client(), "GET", url, headers=resume) as source,
        ):
            if source.response.is_error:
                raise RuntimeError(source.response.read().decode())
            for event in source.iter_sse():
                if event.event not in ("move", "match"):
                    continue
                data: object = event.json()
                fields = {"event": event.event, "id": event.id, "data": data}
                yield (MoveMessage if event.event == "move" else MatchMessage).from_dict(fields)
                if event.id == "end":
                    return
                last_id, failures = event.id, 0
        pause(failures)
        failures += 1
