"""Two games that differ only in a secret of seat 0 must look the same to everyone else."""

import pytest

from apps.engine.game import ALL_SEEING, SPECTATOR, Awaiting, Outcome, Refusal, Viewer
from apps.games.caravan.rules import Bid, Sack, Split
from tests.games.caravan.helpers import (
    CHANCE,
    GAME,
    PROFESSIONAL,
    SPLITS,
    basic,
    bid,
    decide,
    play,
    professional,
    race,
    resolve,
    start,
)

OTHER_SPLITS = (Split((0, 1, 59), (3, 2, 1)), *SPLITS[1:])
SPLITTING = start(options=PROFESSIONAL)
BIDS_SHOWN = bid(professional(), 1, 2, 3)


def last_split(splits):
    return GAME.apply(play(SPLITTING, splits[:2]), 2, splits[2], CHANCE)


def unplayed_sack(splits, positions):
    state = bid(professional(splits, positions=positions), 0, 2, 3)
    return resolve(decide(state, False, True, False))


def spill(water, positions):
    return race(basic(at_stage=2, positions=positions, water=(water, 9, 9)), 0, 1, 1)


def both(build, *secrets):
    return tuple(map(build, secrets))


TWINS = {
    "a split": both(lambda s: GAME.apply(SPLITTING, 0, s, CHANCE), SPLITS[0], OTHER_SPLITS[0]),
    "a split once all are in": both(last_split, SPLITS, OTHER_SPLITS),
    "a bid": both(lambda b: GAME.apply(bid(basic(), None, 1), 0, Bid(b), CHANCE), 0, 15),
    "a sack decision": both(lambda p: GAME.apply(BIDS_SHOWN, 0, Sack(p), CHANCE), True, False),
    "an empty hand": both(lambda w: Outcome(basic(water=(w, 9, 9))), 0, 15),
    "an unplayed sack": both(lambda s: unplayed_sack(s, (0, 0, 0)), SPLITS, OTHER_SPLITS),
    "water taken back": both(lambda s: unplayed_sack(s, (2, 0, 0)), SPLITS, OTHER_SPLITS),
    "a lapsed sack": both(lambda s: unplayed_sack(s, (0, 14, 14)), SPLITS, OTHER_SPLITS),
    "water lost": both(lambda water: spill(water, (5, 0, 0)), 0, 9),
    "water lost on the walk home": both(lambda water: spill(water, (14, 24, 24)), 1, 9),
}


def shown(outcome, viewer):
    state = outcome.state
    status = GAME.status(state)
    seen = [status, GAME.view(state, viewer), [GAME.view_event(e, viewer) for e in outcome.events]]
    if isinstance(status, Awaiting) and viewer.seat in [p.seat for p in status.prompts]:
        seen.append(list(GAME.legal_actions(state, viewer.seat)))
        if state.phase == "bidding":
            with pytest.raises(Refusal) as refusal:
                GAME.apply(state, viewer.seat, Bid(99), CHANCE)
            seen.append(refusal.value.detail)
    return seen


@pytest.mark.parametrize("secret", TWINS)
def test_a_secret_shows_to_its_owner_and_after_the_match_but_to_no_one_else(secret):
    one, other = TWINS[secret]
    for viewer in (SPECTATOR, Viewer(1), Viewer(2)):
        assert shown(one, viewer) == shown(other, viewer)
    for viewer in (Viewer(0), ALL_SEEING):
        assert shown(one, viewer) != shown(other, viewer)


def test_every_move_is_sealed_in_the_log():
    assert [action.sealed for action in GAME.actions] == [True] * 3


def test_bids_and_sack_decisions_show_once_all_are_in():
    assert GAME.view(bid(professional(), 1, 2), Viewer(1)).bids == (None, 2, None)
    assert GAME.view(BIDS_SHOWN, SPECTATOR).bids == (1, 2, 3)
    state = decide(BIDS_SHOWN, True, False)
    assert GAME.view(state, Viewer(1)).sack_plays == (None, False, None)
    view = GAME.view(decide(state, None, None, True), SPECTATOR)
    assert (view.bids, view.sack_plays) == ((1, 2, 3), (True, False, True))
