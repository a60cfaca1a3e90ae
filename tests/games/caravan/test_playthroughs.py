"""One recorded game for each rule set, so that no rule changes unnoticed.

`python -m tests.games.caravan.test_playthroughs` writes the records anew.
"""

from pathlib import Path

import msgspec
import pytest

from apps.games.caravan.rules import CaravanOptions
from tests.games.caravan.helpers import BASIC, CHANCE, GAME, PROFESSIONAL, own_board, playthrough

CROWDED = own_board(9, {2: "lose_water", 3: "gain_water", 4: "lose_silk", 6: "gain_silk"})
RULE_SETS = {
    "basic": (3, BASIC),
    "professional": (5, PROFESSIONAL),
    "own_board": (4, CaravanOptions(rules="professional", board=CROWDED)),
}


def record_path(name):
    return Path(__file__).with_name("playthroughs") / f"{name}.jsonl"


def narrate(name):
    """A line for each round: the moves, each with how many were legal, then events and state."""
    lines, moves = [], []

    def choose(state, seat, move):
        legal = sorted(GAME.legal_actions(state, seat), key=msgspec.structs.astuple)
        # Small bids keep water in play and bring ties.
        modest = legal[:6] if move == "bid" else legal
        action = CHANCE.choice(modest, f"{name}/{state.stage}/{state.round}/{seat}/{move}")
        moves.append([seat, move, action, len(legal)])
        return action

    for outcome in playthrough(*RULE_SETS[name], choose):
        moves.extend(outcome.events)
        state = outcome.state
        if outcome.events and state.phase in ("bidding", "over"):
            lines.append([*moves, state.water, state.silk, state.last_round])
            moves.clear()
    return [msgspec.json.encode(line).decode() for line in (*lines, GAME.standings(state))]


@pytest.mark.parametrize("name", RULE_SETS)
def test_the_rules_still_give_the_recorded_game(name):
    assert narrate(name) == record_path(name).read_text().splitlines()


if __name__ == "__main__":
    for rule_set in RULE_SETS:
        record_path(rule_set).write_text("\n".join(narrate(rule_set)) + "\n")
