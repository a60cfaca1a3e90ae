import secrets
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from apps.accounts import players
from apps.accounts.queries import find_by_username


class Command(BaseCommand):
    help = "Give a player a new random password, and sign all of their devices out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        player = find_by_username(username) if username.isprintable() else None
        if player is None:
            raise CommandError(
                f"No player has the username {username!r}. For staff, use `serai changepassword`."
            )
        password = secrets.token_hex(10)
        players.set_password(player.id, password)
        self.stdout.write(f"The new password of {player.username}: {password}")
