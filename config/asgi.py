"""The ASGI application that `serai serve` runs."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from apps.core import connections, totals, uptime  # noqa: E402
from apps.core.gateway import Gateway  # noqa: E402

application = Gateway()
connections.limit_idle_transactions()
uptime.start_heartbeat()
totals.start_reporting()
