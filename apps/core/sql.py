"""Prepared statements for the move path, where building SQL would cost more than running it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.postgresql.base import ServerBindingCursor  # type: ignore[attr-defined]
from django.db.backends.utils import CursorWrapper
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.sql.compiler import SQLCompiler


def prepared_cursor() -> CursorWrapper:
    """A cursor whose statements PostgreSQL plans once per connection."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "postgresql":
        return connection.cursor()
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    with connection.wrap_database_errors:
        cursor: Any = ServerBindingCursor(connection.connection)
    wrap = connection.make_debug_cursor if connection.queries_logged else connection.make_cursor
    return wrap(cursor)


class PreparedQuery:
    """A `values_list` query with one parameter, which the ORM compiles only once."""

    def __init__(self, build: Callable[[Any], QuerySet[Any, Any]]) -> None:
        self._build = build

    @cached_property
    def _compiled(self) -> tuple[SQLCompiler, str, Any]:
        compiler = self._build(RawSQL("%s", [None])).query.get_compiler(DEFAULT_DB_ALIAS)
        sql, _ = compiler.as_sql()
        return compiler, sql, compiler.get_converters([column for column, *_ in compiler.select])

    def rows(self, parameter: str) -> Sequence[Sequence[Any]]:
        compiler, sql, converters = self._compiled
        with prepared_cursor() as cursor, cursor.db.wrap_database_errors:
            cursor.execute(sql, [parameter])
            return list(compiler.apply_converters(cursor.fetchall(), converters))
