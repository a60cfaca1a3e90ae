"""State that the nodes share through Redis, and can do without."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.conf import settings
from redis import Redis
from redis.backoff import NoBackoff
from redis.commands.core import Script
from redis.retry import Retry

from apps.core.celery import REDIS_TIMEOUT_SECONDS
from apps.core.wakeups import breaker


@cache
def client() -> Redis:
    return Redis.from_url(
        settings.SERAI_REDIS_URL,
        socket_timeout=REDIS_TIMEOUT_SECONDS,
        socket_connect_timeout=REDIS_TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),
    )


def run(lua: str, keys: Sequence[str], arguments: Sequence[str | bytes | float]) -> Any:
    """Run a script, which is atomic. Gives None if there is no Redis, or it is away."""
    answers = []
    if settings.SERAI_REDIS_URL:
        breaker.attempt(lambda: answers.append(_script(lua)(keys, arguments)))
    return answers[0] if answers else None


@cache
def _script(lua: str) -> Script:
    return client().register_script(lua)
