"""Each thread keeps its database connection, and must notice when the server has closed it."""

import select
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

LONGEST_IDLE_TRANSACTION = "10s"


def limit_idle_transactions() -> None:
    """A process that freezes or is cut off in a transaction must not keep its match locked.

    This is for the processes that serve. A command may think for as long as it likes.
    """
    connection_created.connect(_set_idle_limit)


def _set_idle_limit(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SET idle_in_transaction_session_timeout = %s", [LONGEST_IDLE_TRANSACTION]
            )


def drop_if_closed(**_: Any) -> None:
    """An idle connection has nothing to read, unless PostgreSQL has said goodbye.

    Django's own health check would cost every request a round trip.
    """
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql" or database.connection is None or database.in_atomic_block:
        return
    if database.connection.closed or _is_readable(database.connection.fileno()):
        database.close()


def _is_readable(descriptor: int) -> bool:
    if not hasattr(select, "poll"):  # Windows.
        return bool(select.select([descriptor], [], [], 0)[0])
    poller = select.poll()  # Unlike select(), it takes the high numbers of a busy process.
    poller.register(descriptor, select.POLLIN)
    return bool(poller.poll(0))
