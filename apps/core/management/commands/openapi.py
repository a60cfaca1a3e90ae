from typing import Any

from django.core.management import BaseCommand
from msgspec import json

from apps.core import openapi


class Command(BaseCommand):
    help = "Print the OpenAPI document."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(json.format(json.encode(openapi.document()), indent=2).decode())
