"""Django's PostgreSQL backend, watched by `apps.core.watchdog`."""
