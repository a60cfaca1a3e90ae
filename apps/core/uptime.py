"""When players could reach the server, so that an outage of ours is not charged to their clocks.

Every web process writes a heartbeat. Time without one, whether the web nodes or the database
were away, is an outage.
"""

import logging
import threading
import time
from datetime import datetime, timedelta

from django.db import close_old_connections
from django.db.models import Max
from django.utils import timezone

from apps.core.models import Uptime

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 0.5
SHORTEST_OUTAGE = timedelta(seconds=1.5)
KEPT_FOR = timedelta(days=90)


def start_heartbeat() -> None:
    threading.Thread(target=_keep_beating, name="heartbeat", daemon=True).start()


def beat(now: datetime) -> None:
    if not Uptime.objects.filter(until__gte=now - SHORTEST_OUTAGE).update(until=now):
        Uptime.objects.create(since=now, until=now)


def last_heartbeat() -> datetime | None:
    latest: datetime | None = Uptime.objects.aggregate(latest=Max("until"))["latest"]
    return latest


def downtime_since(start: datetime) -> timedelta:
    """The length of the outages that have ended since `start`, counted from there."""
    if not Uptime.objects.filter(since__lte=start).exists():
        return timedelta()
    lost, reached = timedelta(), start
    for since, until in (
        Uptime.objects.filter(until__gte=start).order_by("since").values_list("since", "until")
    ):
        lost += max(since - reached, timedelta())
        reached = max(reached, until)
    return lost


def forget_old() -> None:
    """The span before a kept outage stays too, since it marks where that outage began."""
    old = Uptime.objects.filter(until__lt=timezone.now() - KEPT_FOR)
    if newest := old.order_by("-until").first():
        old.exclude(pk=newest.pk).delete()


def _keep_beating() -> None:
    failing = False
    while True:
        try:
            beat(timezone.now())
            failing = False
        except Exception as error:
            if not failing:
                logger.warning("The heartbeat failed: %r", error)
            failing = True
            close_old_connections()
        time.sleep(HEARTBEAT_SECONDS)
