from typing import Any

from django.core.management import BaseCommand

from apps.accounts import players


class Command(BaseCommand):
    help = "Draw the secret of each player's next match again. Run it after a pg_restore."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Drew the next secret of {players.redraw_secrets():,} players.")
