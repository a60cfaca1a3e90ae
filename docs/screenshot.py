"""Draws docs/boards.png: each game in mid-match, as the web table shows it on a phone.

.venv/bin/python -m docs.screenshot
"""

import base64
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from tests.support.api import Api
from tests.support.browser import NO_BROWSER, chromium_path
from tests.support.stack import Stack
from tests.web.table import Table

State = dict[str, Any]

PICTURE = Path(__file__).with_name("boards.png")
SCREEN = {"width": 390, "height": 760}
SCALE = 1.5
TRIES = 10
SHEET = """
<style>
  body { display: flex; gap: 28px; width: max-content; margin: 0; padding: 28px; }
  body { border-radius: 28px; background: linear-gradient(160deg, #24559f, #15305c); }
  html { background: #0000 linear-gradient(#0000, #0000); }
  img { width: 390px; border-radius: 18px; box-shadow: 0 10px 30px #0007; }
</style>
"""


def pawns_are_held(state: State) -> bool:
    held = sum(holder is not None for holder in state["pawns"].values())
    return state["round"] >= 4 and held == 2 and not state["must_roll_all"][0]


def camels_are_spread(state: State) -> bool:
    return state["stage"] == 2 and len(set(state["positions"])) >= 3 and state["round"] >= 4


def stacks_have_grown(state: State) -> bool:
    return sum(map(len, state["stacks"])) >= 13


SCENES = [
    ("caramba", {"mode": "turns"}, ["easy", "normal"], pawns_are_held),
    ("caravan", {}, ["easy", "normal", "hard"], camels_are_spread),
    ("caprice", {}, ["normal"], stacks_have_grown),
]


def photograph(
    browser: Browser,
    api: Api,
    game: str,
    options: State,
    bots: list[str],
    is_worth_showing: Callable[[State], bool],
) -> bytes:
    def open_page(url: str, **context: Any) -> Page:
        page = browser.new_page(viewport=SCREEN, device_scale_factor=SCALE, **context)
        page.goto(url)
        return page

    def is_ready(view: State) -> bool:
        return bool(view["you"]["prompt"]) and is_worth_showing(view["state"])

    for _ in range(TRIES):
        match, players = api.start(
            game, [api.guest("Guest")], options=options, bots=bots, turn_seconds=120
        )
        if not api.play(match, players, until=is_ready)["result"]:
            table = Table.open(open_page, api, match, players[0], reduced_motion="reduce")
            table.wait_for_turn()
            return table.page.screenshot()
    sys.exit(f"{TRIES} matches of {game} ended without a position worth showing.")


def main() -> None:
    if not chromium_path():
        sys.exit(f"This {NO_BROWSER}.")
    with tempfile.TemporaryDirectory() as folder, Stack(folder) as stack, sync_playwright() as pw:
        stack.api.http.event_hooks = {}  # Checking responses against the schema needs Django.
        browser = pw.chromium.launch(executable_path=chromium_path())
        shots = [base64.b64encode(photograph(browser, stack.api, *scene)) for scene in SCENES]
        images = "".join(f'<img src="data:image/png;base64,{shot.decode()}">' for shot in shots)
        sheet = browser.new_page(device_scale_factor=SCALE)
        sheet.set_content(SHEET + images)
        sheet.locator("body").screenshot(path=PICTURE, omit_background=True)
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
