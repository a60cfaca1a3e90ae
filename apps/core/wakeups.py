"""Wake-ups are a courtesy. The work is in the database, so losing one only delays it."""

import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from apps.core.celery import AnyTask, queue_of
from apps.core.connections import own_database

logger = logging.getLogger(__name__)

PAUSE_AFTER_FAILURE_SECONDS = 2.0


class Breaker:
    """Stops calling Redis for a while after it fails, so that requests do not queue behind it."""

    def __init__(self) -> None:
        self._paused_until: float | None = None

    def attempt(self, call: Callable[[], object]) -> bool:
        if self._paused_until is not None:
            if time.monotonic() < self._paused_until:
                return False
            self._pause()  # One caller probes, and the others still pass by.
        try:
            call()
        except Exception as error:
            self._pause()
            logger.warning("Redis did not answer: %r", error)
            return False
        self._paused_until = None
        return True

    def _pause(self) -> None:
        self._paused_until = time.monotonic() + PAUSE_AFTER_FAILURE_SECONDS


breaker = Breaker()


def enqueue(task: AnyTask, *arguments: str | int) -> bool:
    return breaker.attempt(partial(task.delay, *arguments))


def queue_length(task: AnyTask) -> int | None:
    """How many messages wait in the task's queue, or None while Redis is away."""
    lengths = []

    def ask() -> None:
        connection: Any
        with task.app.pool.acquire(block=True) as connection:
            lengths.append(connection.default_channel.queue_declare(queue_of(task)).message_count)

    return lengths[0] if breaker.attempt(ask) else None


def after_commit(wake: Callable[[], object]) -> None:
    """Run once the current transaction has committed. A failure cannot undo or fail it."""

    def wake_up() -> None:  # Django logs a failed callback by its __qualname__.
        wake()

    own_database().on_commit(wake_up, robust=True)
