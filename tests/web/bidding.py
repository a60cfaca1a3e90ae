"""Where a test of the table needs moves, it makes Caravan's bids, which take one click each."""

import re

from tests.web.table import Table


def seat_at_caravan(open_page, api, **options):
    """A table on which the first of three people is to bid. Gives it, the match and the people."""
    match, players = api.start("caravan")
    table = Table.open(open_page, api, match, players[0], reduced_motion="reduce", **options)
    assert table.wait_for_turn()
    return table, match, players


def bid(table):
    """Seal the bid that the controls offer. Gives its flasks."""
    button = table.play.get_by_role("button", name=re.compile("^Seal a bid"))
    flasks = int(re.search(r"\d+", button.inner_text())[0])
    button.click()
    return flasks


def bids_of(player, match):
    seat = player.view(match)["you"]["seat"]
    log = player.log(match)
    return [one["data"]["flasks"] for one in log if (one["type"], one["seat"]) == ("bid", seat)]
