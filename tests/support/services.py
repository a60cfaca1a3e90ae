"""A throwaway PostgreSQL and Redis on loopback.

`python -m tests.support.services COMMAND...` runs a command with both, and their URLs set.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg
import redis


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def postgresql_program(name):
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return str(debian[-1]) if debian else shutil.which(name)


def installed():
    return bool(postgresql_program("initdb") and shutil.which("redis-server"))


class Service:
    """A server process in a folder of its own. It keeps its data and its port when restarted."""

    user = None
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="serai-service-"))
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                self.command(), stdout=log, stderr=log, user=self.user, cwd=self.folder
            )
        deadline = time.monotonic() + 60
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError((self.folder / "log").read_text())
            time.sleep(0.05)

    def stop(self, how=None):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(how or self.stop_signal)
            self.process.wait(60)


class PostgreSQL(Service):
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    stop_signal = signal.SIGINT

    def __init__(self, **settings):
        super().__init__()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.settings = {"max_connections": 300} | settings
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]
        subprocess.run(
            [postgresql_program("initdb"), "--no-sync", *options, "data"],
            check=True,
            stdout=subprocess.DEVNULL,
            user=self.user,
            cwd=self.folder,
        )

    def command(self):
        settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": ""} | self.settings
        flags = [f"--{name}={value}" for name, value in settings.items()]
        return [postgresql_program("postgres"), "-D", "data", "-p", str(self.port), *flags]

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Service):
    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        try:
            with socket.create_connection(("127.0.0.1", self.port)), self.client() as client:
                return client.ping()
        except (OSError, redis.RedisError):
            return False

    def client(self):
        return redis.Redis.from_url(self.url)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with PostgreSQL() as database, Redis() as broker:
        urls = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
