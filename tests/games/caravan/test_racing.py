import msgspec
import pytest
from msgspec.structs import replace

from apps.engine.game import Finished, Refusal, Standing
from apps.games.caravan.rules import Bid
from apps.games.caravan.rules.events import (
    BidsRevealed,
    CamelArrived,
    CamelMoved,
    CamelWalkedHome,
    SpaceActed,
    StageEnded,
    StageStarted,
)
from apps.games.caravan.rules.shapes import CaravanRound
from tests.games.caravan.helpers import (
    BASIC,
    CHANCE,
    GAME,
    awaited,
    basic,
    bid,
    events_of,
    playthrough,
    race,
)


def test_every_seat_is_asked_until_it_has_bid():
    assert awaited(basic()) == {0: "bid", 1: "bid", 2: "bid"}
    assert awaited(bid(basic(), None, 0)) == {0: "bid", 2: "bid"}


def test_a_seat_without_water_is_asked_like_any_other():
    state = basic(water=(0, 2, 15))
    assert list(awaited(state)) == [0, 1, 2]
    assert list(GAME.legal_actions(state, 0)) == [Bid(0)]
    assert list(GAME.legal_actions(state, 1)) == [Bid(0), Bid(1), Bid(2)]


@pytest.mark.parametrize("flasks", [16, 10**30])
def test_a_bid_above_the_water_in_hand_is_refused(flasks):
    with pytest.raises(Refusal, match="15") as refusal:
        bid(basic(), flasks)
    assert refusal.value.code == "not_enough_water"


def test_a_negative_bid_is_malformed():
    with pytest.raises(msgspec.ValidationError, match="flasks"):
        msgspec.convert({"flasks": -1}, Bid)


def test_the_last_bid_shows_all_and_leaves_the_rest_to_the_server():
    outcome = GAME.apply(bid(basic(), 15, 0), 2, Bid(4), CHANCE)
    assert outcome.events == (BidsRevealed(stage=1, round=1, bids=(15, 0, 4)),)
    assert outcome.state.phase == "resolving"
    assert (outcome.state.water, outcome.state.positions) == ((15, 15, 15), (0, 0, 0))


@pytest.mark.parametrize(
    ("bids", "steps"),
    [
        ((5, 3, 3, 1), (4, 3, 3, 1)),
        ((0, 0, 0), (3, 3, 3)),
        ((1, 9, 1), (2, 3, 2)),
        ((2, 0, 4, 1, 3), (3, 1, 5, 2, 4)),
    ],
)
def test_a_camel_moves_the_racing_camels_less_the_higher_bids(bids, steps):
    assert race(basic(len(bids)), *bids).state.positions == steps


def test_bids_are_paid_and_an_arrived_camel_no_longer_counts():
    state = basic(4, positions=(15, 0, 0, 0), places=(1, None, None, None))
    assert list(awaited(state)) == [1, 2, 3]
    state = race(state, None, 2, 2, 7).state
    assert (state.round, state.water) == (2, (15, 13, 13, 10))
    assert state.last_round == CaravanRound(
        stage=1, round=1, bids=(None, 2, 2, 7), sacks=(None, 0, 0, 0), steps=(None, 2, 2, 3)
    )


def test_a_space_acts_on_each_camel_that_stops_there_and_on_none_that_passes():
    assert race(basic(positions=(5, 4, 5)), 3, 2, 1).state.silk == (0, 1, 1)


@pytest.mark.parametrize(("flasks", "taken"), [(5, 2), (2, 2), (1, 1), (0, 0)])
def test_water_is_taken_back_from_the_seats_own_bids(flasks, taken):
    outcome = race(basic(positions=(2, 8, 8)), flasks, 9, 9)
    assert events_of(outcome, SpaceActed) == [SpaceActed(0, 3, "gain_water", taken)]
    assert outcome.state.water[0] == 15 - flasks + taken


def test_a_flask_is_taken_back_only_once():
    state = basic()
    for flasks in (3, 0, 0):
        state = race(state, flasks, flasks, flasks).state
    assert (state.positions, state.water, state.set_aside) == ((9,) * 3, (15,) * 3, (0,) * 3)


def test_water_is_lost_after_the_bid_is_paid_and_never_below_zero():
    outcome = race(basic(at_stage=2, positions=(3, 3, 3), water=(9, 5, 4)), 4, 4, 4)
    assert [event.amount for event in events_of(outcome, SpaceActed)] == [2, 1, 0]
    assert (outcome.state.water, outcome.state.spills) == ((3, 0, 0), (1, 1, 1))


def test_lost_water_cannot_be_taken_back():
    state = race(basic(at_stage=3, positions=(1, 0, 0)), 0, 1, 1).state
    state = race(replace(state, positions=(9, 0, 0)), 0, 1, 1).state
    assert (state.positions[0], state.water[0]) == (10, 18)


def test_silk_is_lost_but_never_below_zero():
    state = basic(at_stage=2, positions=(8, 8, 8), silk=(0, 1, 4))
    assert race(state, 1, 1, 1).state.silk == (0, 0, 3)


def test_the_higher_bid_arrives_first_however_far_the_other_overshoots():
    outcome = race(basic(4, positions=(14, 11, 0, 0)), 4, 5, 0, 0)
    assert outcome.events[:4] == (
        CamelMoved(seat=1, strength=5, steps=4, from_position=11, to_position=15),
        CamelArrived(seat=1, place=1, silk=4),
        CamelMoved(seat=0, strength=4, steps=3, from_position=14, to_position=15),
        CamelArrived(seat=0, place=2, silk=3),
    )
    assert outcome.state.positions == (15, 15, 2, 2)


@pytest.mark.parametrize(
    ("bids", "places", "silk"),
    [
        ((3, 1, 1), (1, 2, 2), (4, 3, 3)),
        ((3, 2, 1, 1), (1, 2, 3, 3), (4, 3, 2, 2)),
        ((3, 2, 2, 1, 0), (1, 2, 2, 4, 5), (4, 3, 3, 1, 0)),
    ],
)
def test_equal_bids_share_a_place_and_the_next_is_skipped(bids, places, silk):
    outcome = race(basic(len(bids), positions=(14,) * len(bids)), *bids)
    assert events_of(outcome, StageEnded) == [StageEnded(1, places, silk)]


def test_equal_bids_in_different_rounds_share_nothing():
    state = race(basic(positions=(14, 10, 10)), 1, 1, 1).state
    assert events_of(race(state, None, 1, 1), StageEnded)[0].places == (1, 2, 2)


def test_the_last_camel_walks_home_over_every_space_and_the_next_stage_starts():
    outcome = race(basic(at_stage=2, positions=(24, 24, 12)), 2, 2, 1)
    assert outcome.events[4:] == (
        CamelMoved(seat=2, strength=1, steps=1, from_position=12, to_position=13),
        SpaceActed(2, 13, "gain_water", 1),
        CamelWalkedHome(seat=2, from_position=13, to_position=25),
        SpaceActed(2, 16, "lose_water", 2),
        SpaceActed(2, 18, "gain_silk", 1),
        SpaceActed(2, 22, "lose_silk", 1),
        CamelArrived(seat=2, place=3, silk=3),
        StageEnded(stage=2, places=(1, 1, 3), silk=(5, 5, 3)),
        StageStarted(stage=3, water=(20, 20, 20)),
    )
    assert outcome.state == basic(at_stage=3, silk=(5, 5, 3), last_round=outcome.state.last_round)
    assert outcome.state.last_round.stage == 2


def test_a_match_left_to_the_clock_is_won_together():
    outcomes = list(
        playthrough(3, BASIC, lambda state, seat, _: GAME.fallback(state, seat, CHANCE))
    )
    starts = [event for outcome in outcomes for event in events_of(outcome, StageStarted)]
    assert [event.water for event in starts] == [(15,) * 3, (25,) * 3, (20,) * 3]
    # Three spaces a round: first place three times, and silk on spaces 6 and 12, then 18.
    assert GAME.standings(outcomes[-1].state) == tuple(Standing(seat, 1, 19) for seat in range(3))


def test_the_last_resolve_ends_the_game_and_silk_is_not_capped():
    state = race(basic(at_stage=3, positions=(18, 18, 18), silk=(30, 32, 9)), 3, 2, 1).state
    assert GAME.status(state) == Finished()
    assert GAME.standings(state) == (Standing(0, 1, 37), Standing(1, 1, 37), Standing(2, 3, 13))


def test_a_game_that_ends_early_is_ranked_by_the_silk_so_far():
    state = GAME.conclude(bid(basic(positions=(14, 0, 0), silk=(0, 2, 1)), 9, 0, 0))
    assert GAME.status(state) == Finished()
    assert GAME.standings(state) == (Standing(1, 1, 2), Standing(2, 2, 1), Standing(0, 3, 0))
