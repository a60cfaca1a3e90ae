from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "apps.core"

    def ready(self) -> None:
        from apps.core import idempotency, sweeper

        sweeper.chores.add(sweeper.Chore(idempotency.forget_expired, every_seconds=60))
