"""Real processes, set up as an operator would: limits on, behind a proxy, with metrics."""

import json
import secrets
import time
from itertools import count

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.api import Api, eventually
from tests.support.services import free_port
from tests.support.stack import ON_REDIS, Stack, answers

ORIGIN = "https://play.example.com"

_networks = count(1)


def new_address():
    """A header's value only: nothing connects to it."""
    return f"2001:db8:{next(_networks):x}::1"


class Patient(httpx.HTTPTransport):
    """Sends a request again after a 503, with which a busy machine sheds load."""

    def __init__(self):
        super().__init__(verify=False)  # It speaks plain HTTP, so it need load no authorities.

    def handle_request(self, request):
        for _ in range(20):
            response = super().handle_request(request)
            if response.status_code != 503:
                break
            response.read()
            time.sleep(int(response.headers["Retry-After"]))
        return response


class Cluster(Stack):
    """With Redis there is a second node, of two processes. Without it, one node is all."""

    def __init__(self, folder):
        self.metrics_token, self.secret_key = secrets.token_urlsafe(16), secrets.token_urlsafe(50)
        super().__init__(
            folder,
            SERAI_RATE_LIMITS="on",
            SERAI_TRUSTED_PROXIES="127.0.0.1",
            SERAI_METRICS_TOKEN=self.metrics_token,
            SERAI_SECRET_KEY=self.secret_key,
            SERAI_CORS_ORIGINS=ORIGIN,
        )
        self._other_port = free_port() if ON_REDIS else self.port
        self.urls = [self.url, f"http://127.0.0.1:{self._other_port}"]
        self.http = httpx.Client(
            base_url=self.url, transport=Patient(), trust_env=False, timeout=40
        )

    def start(self):
        if ON_REDIS:
            self.spawn("other", "serve", "--port", self._other_port, "--workers", 2)
        super().start()
        eventually(lambda: answers(f"{self.urls[1]}/healthz"), timeout=90)

    def kill(self, *names, **options):
        if not names and "other" in self.processes:  # Killed, it would leave its children.
            self.processes["other"].terminate()
            self.processes["other"].wait(60)
        return super().kill(*names, **options)

    def from_new_address(self):
        """The API of each node, as a client reaches it that the limits have not met yet."""
        nodes, address = [Api(url, transport=Patient()) for url in self.urls], new_address()
        for node in nodes:
            node.http.headers["X-Forwarded-For"] = address
        return nodes

    def metric_families(self, node=0):
        bearer = {"Authorization": f"Bearer {self.metrics_token}"}
        response = self.http.get(f"{self.urls[node]}/metrics", headers=bearer)
        assert response.status_code == 200, response.text
        return list(text_string_to_metric_families(response.text))

    def metric(self, name, node=0, **labels):
        return sum(
            sample.value
            for family in self.metric_families(node)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def log_lines(self, name="serve"):
        """Only the greeting, which goes to standard output, is not JSON."""
        whole_lines = self.output(name).split("\n")[:-1]
        greeting = ("Serai is running", "  Play", "  API", "  Staff", "  Data", "Working", "Sweep")
        return [json.loads(line) for line in whole_lines if not line.startswith(greeting)]
