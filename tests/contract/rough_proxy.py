"""A proxy on loopback that plays a later release of Serai, behind a bad network."""

import json
import threading
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, repeat

import httpx

NEW_FIELD = "weather"
NEW_ENTRY = "greeting"
"""What each `join` in the log is called instead."""
FAULTS = ("lose_answer", "cut_body", "unavailable", "bad_gateway", "rate_limited")
"""In this order, they meet the first try of each POST with a token, from the match's creation."""
EVENTS_PER_STREAM = 7
RETRY_AFTER = 1


def grown(value):
    """A field more in every object, an event more in every entry, and new types and reasons."""
    if isinstance(value, list):
        return [grown(item) for item in value]
    if not isinstance(value, dict):
        return value
    value = {key: grown(item) for key, item in value.items()} | {NEW_FIELD: {"wind": [3]}}
    if "events" in value:
        value["events"].insert(0, {"type": "sandstorm", "seat": "all"})
    if value.get("type") == "join":
        value |= {"type": NEW_ENTRY, "data": ["salaam"]}
    if "reason" in value:
        value["reason"] = "sunset"
    return value


class RoughProxy(ThreadingHTTPServer):
    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.upstream = httpx.Client(base_url=upstream, timeout=40, trust_env=False)
        self.faults = chain(FAULTS, repeat(None))
        self.inflicted = []
        self.tries = Counter()
        """By (path, Idempotency-Key, body), of each POST with a token."""
        self.move_statuses = Counter()
        self.cursors = []
        self.barred_until = 0
        self.too_soon = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        self.upstream.close()


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass

    def do_GET(self):
        if not self.path.endswith("/stream"):
            self._pass_on(self._forward())
            return
        self.server.cursors.append(self.headers["Last-Event-ID"])
        if len(self.server.cursors) == 2:
            self._bad_gateway()
        else:
            self._stream()

    def do_POST(self):
        proxy, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        proxy.too_soon += time.monotonic() < proxy.barred_until
        fault = None
        if "Authorization" in self.headers:
            request = self.path, self.headers["Idempotency-Key"], body
            proxy.tries[request] += 1
            if proxy.tries[request] == 1 and (fault := next(proxy.faults)):
                proxy.inflicted.append(fault)
        match fault:
            case "lose_answer":
                self._forward(body)
                self.close_connection = True
            case "cut_body":
                self._pass_on(self._forward(body), cut=True)
            case "unavailable":
                self._refuse(503, fault)
            case "rate_limited":
                self._refuse(429, fault)
            case "bad_gateway":
                self._bad_gateway()
            case None:
                self._pass_on(self._forward(body))

    def _forward(self, body=None):
        response = self.server.upstream.request(
            self.command, self.path, headers=self.headers.items(), content=body
        )
        if self.path.endswith(("/placements", "/arrangements")):
            self.server.move_statuses[response.status_code] += 1
        return response

    def _pass_on(self, response, cut=False):
        content = json.dumps(grown(response.json())).encode()
        self._begin(response.status_code, response.headers["Content-Type"], len(content))
        self.wfile.write(content[:100] if cut else content)
        self.close_connection |= cut

    def _refuse(self, status, code):
        problem = {"status": status, "code": code, "title": "Not now", "detail": "Wait."}
        content = json.dumps(problem).encode()
        self.server.barred_until = time.monotonic() + RETRY_AFTER
        self._begin(status, "application/problem+json", len(content), RETRY_AFTER)
        self.wfile.write(content)

    def _bad_gateway(self):
        content = b"<h1>Bad Gateway</h1>"
        self._begin(502, "text/html", len(content))
        self.wfile.write(content)

    def _stream(self):
        """Passes a few events on, and breaks off in the middle of the next."""
        self.close_connection = True
        with self.server.upstream.stream("GET", self.path, headers=self.headers.items()) as source:
            self._begin(source.status_code, source.headers["Content-Type"])
            self._send_chunk("event: gossip\ndata: not JSON\n\n")
            events = 0
            for line in source.iter_lines():
                if line.startswith("data: "):
                    line = "data: " + json.dumps(grown(json.loads(line.removeprefix("data: "))))
                    events += 1
                    if events > EVENTS_PER_STREAM:
                        self._send_chunk(line[:20])
                        return
                self._send_chunk(line + "\n")
            self._send_chunk("")

    def _send_chunk(self, text):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))

    def _begin(self, status, media_type, length=None, retry_after=None):
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        if length is None:
            self.send_header("Transfer-Encoding", "chunked")
        else:
            self.send_header("Content-Length", length)
        if retry_after:
            self.send_header("Retry-After", retry_after)
        self.end_headers()
