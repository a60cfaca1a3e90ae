import msgspec
import pytest

from apps.engine.game import SPECTATOR, Refusal
from apps.games.caravan.rules import Bid, Sack, Split
from apps.games.caravan.rules.events import SackPlayed, StageEnded, StageStarted
from tests.games.caravan.helpers import (
    CHANCE,
    GAME,
    PROFESSIONAL,
    SPLITS,
    awaited,
    bid,
    decide,
    events_of,
    play,
    professional,
    resolve,
    start,
)

SPLITTING = start(options=PROFESSIONAL)


def test_the_last_split_starts_the_first_stage():
    state = play(SPLITTING, SPLITS[:2])
    assert awaited(state) == {2: "split"}
    outcome = GAME.apply(state, 2, SPLITS[2], CHANCE)
    assert outcome.events == (StageStarted(stage=1, water=(15, 30, 10)),)
    assert awaited(outcome.state) == {0: "bid", 1: "bid", 2: "bid"}


def test_every_division_is_listed_once():
    splits = list(GAME.legal_actions(SPLITTING, 0))
    assert len(splits) == len(set(splits)) == 11_346
    assert all(sum(s.water) == 60 and min(s.water) >= 0 for s in splits)
    assert all(sorted(s.sacks) == [1, 2, 3] for s in splits)


@pytest.mark.parametrize(
    ("water", "sacks", "cause"),
    [
        ([20, 20, 19], [1, 2, 3], "water"),
        ([61, 0, 0], [1, 2, 3], "water"),
        ([20, 20, 20], [2, 2, 2], "sacks"),
        ([20, 20, 20], [-1, 3, 4], "sacks"),
    ],
)
def test_a_split_that_breaks_the_rule_is_refused(water, sacks, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        play(SPLITTING, [msgspec.convert({"water": water, "sacks": sacks}, Split)])
    assert refusal.value.code == "invalid_split"


@pytest.mark.parametrize(
    ("water", "sacks"),
    [([61, 0, -1], [1, 2, 3]), ([30, 30], [1, 2, 3]), ([60, 0, 0], [1, 2, 3, 4])],
)
def test_a_split_of_the_wrong_form_is_malformed(water, sacks):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert({"water": water, "sacks": sacks}, Split)


def test_only_racing_seats_that_hold_a_sack_are_asked():
    state = professional(places=(1, None, None), sacks=(1, 0, 3))
    state = bid(state, None, 1, 1)
    assert awaited(state) == {2: "sack"}
    assert set(GAME.legal_actions(state, 2)) == {Sack(True), Sack(False)}


def test_the_sack_step_is_skipped_when_no_racing_seat_holds_one():
    state = professional(places=(1, None, None), sacks=(1, 0, 0))
    assert bid(state, None, 1, 1).phase == "resolving"


def test_a_sack_adds_to_the_bid_costs_no_water_and_serves_once():
    state = decide(bid(professional(), 2, 2, 0), False, False, True)
    assert GAME.view(state, SPECTATOR).has_sack == (True, True, True)
    outcome = resolve(state)
    assert events_of(outcome, SackPlayed) == [SackPlayed(seat=2, dots=3)]
    state = outcome.state
    # Seat 2 stops on a +2 water space, and its dots are nothing to take back.
    assert (state.positions, state.water) == ((2, 2, 3), (13, 28, 10))
    assert (state.last_round.bids, state.last_round.sacks) == ((2, 2, 0), (0, 0, 3))
    assert GAME.view(state, SPECTATOR).has_sack == (True, True, False)
    assert awaited(bid(state, 0, 0, 0)) == {0: "sack", 1: "sack"}


def test_sacks_order_arrivals_and_lapse_with_their_stage():
    state = bid(professional(positions=(14, 14, 14)), 3, 4, 2)
    outcome = resolve(decide(state, True, False, True))
    assert events_of(outcome, StageEnded)[0].places == (2, 2, 1)
    assert (outcome.state.water, outcome.state.sacks) == ((25, 0, 20), (3, 1, 2))


def test_the_fallback_moves():
    states = (SPLITTING, professional(), bid(professional(), 1, 1, 1))
    assert [GAME.fallback(state, 1, CHANCE) for state in states] == [
        Split(water=(15, 25, 20), sacks=(1, 3, 2)),
        Bid(flasks=0),
        Sack(play=False),
    ]
