from django.apps import AppConfig


class LiveConfig(AppConfig):
    name = "apps.live"

    def ready(self) -> None:
        from apps.accounts.hooks import access_watchers
        from apps.live import announcements
        from apps.matches.hooks import wakers

        wakers.add(announcements.announce_change)
        access_watchers.add(announcements.announce_lost_access)
