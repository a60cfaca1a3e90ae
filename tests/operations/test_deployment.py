"""The installed package, and the files of docker/ as far as they run without a Docker engine."""

import re
import secrets
import shutil
import signal
import ssl
import subprocess

import httpx
import pytest
import yaml

import run
from tests.operations.installation import DOCKER, UV, Installed, install, localised
from tests.operations.marks import on_embedded, on_postgresql, on_redis
from tests.support.api import Api, eventually, ok
from tests.support.services import free_port, postgresql_program
from tests.support.sse import open_stream
from tests.support.stack import ROOT


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    if not UV:
        pytest.skip("needs uv")
    return install(tmp_path_factory.mktemp("installed"))


def test_the_image_installs_with_the_uv_that_wrote_the_lock():
    assert f"uv=={run.UV_VERSION}\n" in (DOCKER / "Dockerfile").read_text()


def test_the_wheel_holds_every_file_of_the_source(programs):
    [packages] = programs.parent.glob("lib/*/site-packages")
    sources = [one for top in ("apps", "config", "seeds") for one in (ROOT / top).rglob("*")]
    files = [one.relative_to(ROOT) for one in sources if "__pycache__" not in one.parts]
    assert [one for one in files if (ROOT / one).is_file() and not (packages / one).exists()] == []


@on_embedded
def test_installed_from_a_wheel_it_serves_pages_seeds_and_matches(programs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Installed(tmp_path, programs) as stack, httpx.Client(trust_env=False) as browser:
        for path in ("/", "/docs", "/admin/login/"):
            page = browser.get(stack.url + path, timeout=40).raise_for_status()
            files = re.findall(r'"(/static/[^"]+\.\w+)"', page.text)
            assert files
            for file in files:
                browser.get(stack.url + file).raise_for_status()

        stack.run("seed")
        eventually(lambda: ok(stack.api.spectator.get("/leaderboards/caravan"))["results"])
        match, players = stack.api.start("caprice", 1, bots=["easy"])
        assert stack.api.play(match, players)["result"]["reason"] == "completed"
        assert stack.kill(how=signal.SIGTERM) == [0]
    assert "Warning" not in stack.output()


class Composed(Installed):
    """The services of compose.yaml. PostgreSQL and Redis are the tests' own."""

    def __init__(self, folder, programs):
        super().__init__(folder, programs)
        self.https_port, self._proxy_health = free_port(), f"127.0.0.1:{free_port()}"
        self._web = f"127.0.0.1:{self.port}"
        database, redis = self.environment["DATABASE_URL"], self.environment["REDIS_URL"]
        variables = {
            "DOMAIN": "localhost",
            "WEB_PROCESSES": "1",
            "POSTGRES_PASSWORD": "password",
            "SERAI_SECRET_KEY": secrets.token_hex(32),
        }
        replacements = {
            "postgres://serai:password@db:5432/serai": database,
            '127.0.0.1, -p, "5432"': f'127.0.0.1, -d, "{database}"',
            "redis://redis:6379/0": redis,
            '-p, "6379"': f'-u, "{redis}"',
            '0.0.0.0, --port, "8000"': f'127.0.0.1, --port, "{self.port}"',
            "127.0.0.1:8000": self._web,
            "web:8000": self._web,
            "127.0.0.1:8080": self._proxy_health,
            "10.0.0.0/8": "127.0.0.1",
        }
        self.services = yaml.safe_load(localised("compose.yaml", variables, replacements))[
            "services"
        ]
        del self.environment["SERAI_RATE_LIMITS"]
        self.environment |= self.services["web"]["environment"] | {"no_proxy": "*"}

    def start(self):
        assert self.services["migrate"]["command"] == ["serai", "migrate"]  # `Stack` has run it.
        for name in ("web", "worker", "beat"):
            self.spawn(name, *self.services[name]["command"][1:])
        self._start_proxy()
        eventually(lambda: self.is_healthy("web"), timeout=90)

    def is_healthy(self, name):
        _, program, *arguments = self.services[name]["healthcheck"]["test"]
        program = postgresql_program(program) if name == "db" else program
        checked = subprocess.run([program, *arguments], env=self.environment, capture_output=True)
        return checked.returncode == 0

    def _start_proxy(self):
        ports = f"http_port {free_port()}\nhttps_port {self.https_port}"
        replacements = {
            "admin off": f"admin off\ndefault_bind 127.0.0.1\n{ports}",
            "web:8000": self._web,
            "127.0.0.1:8080": self._proxy_health,
            "lb_try_duration 5s": "lb_try_duration 1ms",
        }
        file = self.folder / "Caddyfile"
        file.write_text(localised("Caddyfile", {}, replacements))
        folders = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder))
        with (self.folder / "proxy.log").open("w") as log:
            self.processes["proxy"] = subprocess.Popen(
                [shutil.which("caddy"), "run", "--config", file],
                env=folders | self.services["proxy"]["environment"],
                stderr=log,
            )

    def api_over_tls(self):
        eventually(lambda: "certificate obtained successfully" in self.output("proxy"))
        authority = self.folder / "caddy/pki/authorities/local/root.crt"
        transport = httpx.HTTPTransport(verify=ssl.create_default_context(cafile=authority))
        return Api(f"https://localhost:{self.https_port}", transport=transport)


@on_postgresql
@on_redis
@pytest.mark.skipif(not all(map(shutil.which, ("caddy", "wget"))), reason="needs caddy and wget")
def test_the_composed_services_stream_a_match_over_tls_unbuffered(programs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Composed(tmp_path, programs) as stack:
        for name in stack.services.keys() - {"migrate"}:
            eventually(lambda name=name: stack.is_healthy(name))
        assert "no issues" in stack.run("check", "--deploy").stdout
        api = stack.api_over_tls()
        api.http.headers["X-Forwarded-For"] = "198.51.100.7"

        admin = api.http.get(f"{api.url}/admin/login/")
        assert admin.status_code == 200
        assert "Secure" in admin.headers["Set-Cookie"]
        assert "max-age" in admin.headers["Strict-Transport-Security"]

        match, players = api.start("caravan")
        url = ok(players[0].act(match, "stream-tickets"), 201)["url"]
        assert url.startswith(api.url)
        with open_stream(api.spectator, url=url) as stream:
            stream.batch()
            # Each bid must come through before the next is made, so no buffer can fill.
            for seat, player in enumerate(players):
                ok(player.move(match, flasks=1), 201)
                moves, view = stream.batch()
                assert (moves[0]["type"], moves[0]["seat"]) == ("bid", seat)
            eventually(lambda: players[0].view(match)["state"]["last_round"], timeout=60)
            if not view["state"]["last_round"]:
                stream.until(lambda view: view["state"]["last_round"])
            assert stack.kill("web", "worker", "beat", how=signal.SIGTERM) == [0, 0, 0]

        assert not stack.is_healthy("web")
        assert api.http.get(url).status_code == 502
        eventually(lambda: "/stream" in stack.output("proxy"))
    assert httpx.URL(url).params["ticket"] not in stack.output("proxy") + stack.output("web")
    assert "198.51.100.7" not in stack.output("web")
