"""Reads settings from the environment. A bad value stops start-up with a line that names it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def items(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def integer(name: str, default: int, lowest: int, highest: int) -> int:
    value = text(name, str(default))
    if not (value.isascii() and value.isdigit() and lowest <= int(value) <= highest):
        raise ImproperlyConfigured(f"{name} must be from {lowest} to {highest}, not {value!r}.")
    return int(value)


def switch(name: str, default: str) -> bool:
    value = text(name, default).lower()
    if value not in ("on", "off"):
        raise ImproperlyConfigured(f"{name} must be on or off, not {value!r}.")
    return value == "on"


def data_dir() -> Path:
    data_home = Path(text("XDG_DATA_HOME", "~/.local/share"))
    return Path(text("SERAI_DATA_DIR", str(data_home / "serai"))).expanduser().resolve()


def stored_secret_key(folder: Path) -> str:
    """The key in the data folder, made on first use. Processes that race agree on one."""
    path = folder / "secret-key"
    if not path.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    url = text("DATABASE_URL")
    return _postgresql(url) if url else _embedded(folder)


def _embedded(folder: Path) -> dict[str, Any]:
    with suppress(OSError):  # Commands that need no database must work without the folder.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "serai.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # SQLite has no row locks, so every transaction takes the write lock as it begins.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    advice = "DATABASE_URL must look like postgres://user:password@host:5432/name."
    try:
        config = dict(dj_database_url.parse(url, conn_max_age=None))
    except ValueError:
        raise ImproperlyConfigured(advice) from None
    if config["ENGINE"] != "django.db.backends.postgresql" or not config["NAME"]:
        raise ImproperlyConfigured(advice)
    given: Any = config.get("OPTIONS", {})
    # The threshold affects only apps.core.sql: the ORM's own cursors never prepare.
    return config | {"OPTIONS": {"connect_timeout": 2, "prepare_threshold": 0} | given}


def redis_url() -> str:
    url = text("REDIS_URL")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("redis", "rediss") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if url and not valid:
        raise ImproperlyConfigured("REDIS_URL must look like redis://host:6379/0.")
    return url
