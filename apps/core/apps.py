import logging

from celery.signals import task_postrun, worker_init
from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "apps.core"

    def ready(self) -> None:
        from apps.core import idempotency, metrics, sweeper, totals, uptime

        sweeper.chores.add(sweeper.Chore(idempotency.forget_expired, every_seconds=60))
        sweeper.chores.add(sweeper.Chore(uptime.forget_old, every_seconds=3600))
        task_postrun.connect(metrics.count_task)
        worker_init.connect(totals.start_reporting)
        logging.captureWarnings(True)
