from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.core.management import call_command
from django.db import connection


class Command(createsuperuser.Command):
    """It may be the first command that is run on a new data folder."""

    def execute(self, *args: Any, **options: Any) -> Any:
        if connection.vendor == "sqlite":
            call_command("migrate", verbosity=0)
        return super().execute(*args, **options)
