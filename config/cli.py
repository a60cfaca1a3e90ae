"""The `serai` command."""

import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    settings_module = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        import_module(settings_module)
    except ImproperlyConfigured as error:
        sys.exit(f"serai: {error}")
    execute_from_command_line(sys.argv)
