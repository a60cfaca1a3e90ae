"""Work that the event loop starts for its followers, and that none of them waits for."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError, close_old_connections

logger = logging.getLogger(__name__)

T = TypeVar("T")

READER_THREADS = 2

_readers = ThreadPoolExecutor(READER_THREADS, thread_name_prefix="live")
_tasks: set[asyncio.Task[None]] = set()  # The loop itself holds tasks only weakly.


def spawn(work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.create_task(work)
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)


async def read(query: Callable[..., T], *arguments: object) -> T:
    def run() -> T:
        try:
            return query(*arguments)
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(_readers, run)


@contextmanager
def failure_tolerated() -> Iterator[None]:
    """For work that the hub's next check does again, so that an outage only delays followers."""
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        logger.warning("Streams wait for the database: %s", error)
    except Exception:
        logger.exception("Could not bring streams up to date")
