"""The base of commands that may be the first ever to use the database."""

from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection


def migrate_embedded_database() -> None:
    """PostgreSQL is left to `serai migrate`. Processes that start together take turns."""
    if connection.vendor != "sqlite":
        return
    folder = settings.SERAI_DATA_DIR
    try:
        with (folder / "migrate.lock").open("w") as lock:
            locks.lock(lock, locks.LOCK_EX)
            call_command("migrate", verbosity=0)
    except (DatabaseError, OSError) as error:
        raise CommandError(f"Cannot use SERAI_DATA_DIR ({folder}): {error}") from None


class DatabaseCommand(BaseCommand):
    def execute(self, *args: Any, **options: Any) -> Any:
        migrate_embedded_database()
        try:
            return super().execute(*args, **options)
        except DatabaseError as error:
            cause = str(error).partition("\n")[0]
            advice = "Check that it is running, and that `serai migrate` has been run."
            raise CommandError(f"Cannot use the database: {cause}. {advice}") from None
