"""What needs no browser."""

import os
import subprocess
import sys

from tests.support.stack import ROOT


def test_the_page_may_load_nothing_from_elsewhere_and_run_nothing_inline(client):
    policy = client.get("/", SERVER_NAME="localhost")["Content-Security-Policy"]
    sources = dict(directive.split(" ", 1) for directive in policy.split("; "))
    assert sources.pop("require-trusted-types-for") == "'script'"
    assert sources["default-src"] == "'none'"
    assert set(sources.values()) == {"'none'", "'self'"}


def test_without_a_browser_the_run_says_what_it_left_out_and_how_to_run_it(tmp_path):
    command = [sys.executable, "-m", "pytest", "-m", "browser", "tests/web/test_any_game.py"]
    environment = os.environ | {"PATH": str(tmp_path)}
    run = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    assert "1 in tests/web/test_any_game.py" in run.stdout
    assert "`apt install chromium`), then: python3 run.py test -m browser" in run.stdout
