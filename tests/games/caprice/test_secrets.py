import pytest
from msgspec.structs import replace

from apps.engine.game import ALL_SEEING, SPECTATOR, Refusal, Viewer
from apps.games.caprice.rules import Arrangement, CapriceOptions
from apps.games.caprice.rules.events import TilesDealt
from tests.games.caprice.helpers import GAME, WORKED_EXAMPLE, act, blocks, position, seeded

OWN_HAND = "LR LR DR LB"
OUTSIDERS = [Viewer(0), SPECTATOR]


def shown(outcome, viewer):
    events = [GAME.view_event(event, viewer) for event in outcome.events]
    return GAME.view(outcome.state, viewer), GAME.status(outcome.state), events


@pytest.mark.parametrize(
    ("stacks", "phase"), [("LR | DB", "building"), (WORKED_EXAMPLE, "arranging")]
)
def test_another_seats_hand_changes_nothing_that_a_seat_is_told(stacks, phase):
    def told(other_hand):
        state = position(stacks, [OWN_HAND, other_hand], phase=phase)
        fallback = GAME.fallback(state, 0, seeded())
        return (
            [GAME.view(state, viewer) for viewer in OUTSIDERS],
            list(GAME.legal_actions(state, 0)),
            shown(act(state, 0, fallback), Viewer(0)),
        )

    assert told("DR LB DB DB") == told("LR DR LB DB")


def test_a_refusal_tells_nothing_of_another_seats_hand():
    def refusal(other_hand):
        state = position(WORKED_EXAMPLE, [OWN_HAND, other_hand], phase="arranging")
        with pytest.raises(Refusal) as refused:
            act(state, 0, Arrangement(blocks("DR LB DB DB")))
        return refused.value.code, refused.value.detail

    assert refusal("DR LB DB DB") == refusal("LR DR LB DB")


@pytest.mark.parametrize("own", [None, blocks(OWN_HAND)], ids=["arranging", "tallying"])
def test_an_arrangement_stays_sealed_until_the_tally(own):
    state = position(WORKED_EXAMPLE, phase="arranging", arrangements=(own, None))
    one, other = (
        act(state, 1, Arrangement(blocks(tiles))) for tiles in ("DR LB DB DB", "DB DB LB DR")
    )

    assert Arrangement.sealed
    for viewer in OUTSIDERS:
        assert shown(one, viewer) == shown(other, viewer)
    for viewer in (Viewer(1), ALL_SEEING):
        view, _, (event,) = shown(one, viewer)
        assert view.arrangements[1] == event.tiles == blocks("DR LB DB DB")


def test_the_deal_shows_a_seat_its_own_hand_only():
    outcome = GAME.setup(2, CapriceOptions(), seeded())
    hand = outcome.state.hands[1]

    view, _, events = shown(outcome, Viewer(1))

    assert view.tiles == (None, hand)
    assert events[:2] == [TilesDealt(0, None), TilesDealt(1, hand)]


def test_nothing_is_hidden_once_the_game_is_over():
    state = position(WORKED_EXAMPLE, phase="tallying")
    over = GAME.advance(replace(state, arrangements=state.hands), seeded()).state

    view = GAME.view(over, SPECTATOR)

    assert view.tiles == view.arrangements == state.hands
