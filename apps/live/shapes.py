"""What clients send to follow a match, and what they get."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from apps.engine.shapes import Input, Shape
from apps.matches.api.requests import Seq
from apps.matches.schema import AnyMove

Cursor = Annotated[Seq, Meta(description="The last `seq` that you have.")]


class LogQuery(Input, frozen=True):
    after: Cursor = 0
    limit: Annotated[int, Meta(ge=1, le=500)] = 100
    wait: Annotated[int, Meta(ge=0, le=30, description="Seconds to wait for a new move.")] = 0


class LogPage(Shape, frozen=True):
    """`next` is the URL to ask next. It is null only when the match is over and fully read."""

    results: tuple[AnyMove, ...]
    next: str | None


class StreamQuery(Input, frozen=True):
    after: Cursor | UnsetType = UNSET
    ticket: Annotated[str, Meta(max_length=200, description="Stands in for the token.")] = ""


class StreamTicket(Shape, frozen=True):
    """Lets whoever holds it watch one match as you, until your token is revoked."""

    url: Annotated[str, Meta(description="The stream's absolute URL, for `EventSource`.")]
