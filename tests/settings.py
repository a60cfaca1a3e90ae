"""The product's settings, kept apart from any real data."""

import atexit
import os
import secrets
import shutil
import tempfile

os.environ["SERAI_DATA_DIR"] = _folder = tempfile.mkdtemp(prefix="serai-tests-")
os.environ["SERAI_REDIS_PREFIX"] = f"test-{secrets.token_hex(4)}:"
os.environ["SERAI_RATE_LIMITS"] = "off"
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

# An in-memory SQLite database locks unlike a real one, and two runs must not share a database.
DATABASES["default"]["TEST"] = {
    "NAME": f"serai_test_{secrets.token_hex(4)}"
    if os.environ.get("DATABASE_URL")
    else f"{_folder}/test.sqlite3"
}
