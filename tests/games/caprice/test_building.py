import random
from itertools import product

import msgspec
import pytest

from apps.engine.game import SPECTATOR, Refusal
from apps.games.caprice.rules import CapriceOptions, Placement, Shift
from apps.games.caprice.rules.events import BlockPlaced, BlockShifted, BuildingEnded
from apps.games.caprice.rules.shapes import BlockSupply
from tests.games.caprice.helpers import (
    DB,
    DR,
    GAME,
    KIND,
    LB,
    LR,
    act,
    awaited,
    board,
    place,
    playthrough,
    position,
    seeded,
)

FOUR_FULL = "LR DR LB DB | " * 4


def test_the_first_turn_has_24_legal_moves():
    assert len(set(GAME.legal_actions(position(), 0))) == 24


def test_a_placed_block_leaves_the_supply_and_tops_its_stack():
    outcome = place(position("LR"), DB, 0)

    assert outcome.state.stacks == board("LR DB")
    assert outcome.events == (BlockPlaced(seat=1, block=DB, spot=0, level=1),)
    assert GAME.view(outcome.state, SPECTATOR).supply == BlockSupply(
        light_round=5, dark_round=6, light_bumpy=6, dark_bumpy=5
    )


def test_play_goes_in_rising_seat_order_from_the_first_seat():
    state = position(hands=["LR DR LB DB"] * 3, first_seat=2)
    order = []
    for spot in range(5):
        order += awaited(state)
        state = place(state, LR, spot).state

    assert order == [2, 0, 1, 2, 0]


def test_a_full_stack_may_lose_its_top_block_to_an_empty_spot():
    outcome = place(position("LR LR DR LB"), DB, 1, shift=(0, 5))

    assert outcome.state.stacks == board("LR LR DR | DB | | | | LB")
    assert outcome.events[1] == BlockShifted(
        seat=0, block=LB, from_spot=0, from_level=3, to_spot=5, to_level=0
    )


def test_a_shift_may_cover_the_block_just_placed():
    assert place(position("LR"), DB, 1, shift=(0, 1)).state.stacks == board(" | DB LR")


def test_a_shifted_block_is_frozen_for_one_turn_only():
    state = place(position("LR"), DB, 1, shift=(0, 2)).state
    assert GAME.view(state, SPECTATOR).frozen_spot == 2
    with pytest.raises(Refusal, match="shifted in the last turn"):
        place(state, DB, 1, shift=(2, 0))

    state = place(state, DB, 1).state

    assert state.frozen_spot is None
    assert place(state, DB, 1, shift=(2, 0)).state.stacks == board("LR | DB DB DB")


def test_the_frozen_block_may_be_covered_by_a_placement_or_a_shift():
    state = position("LR | DR", frozen_spot=0)

    assert place(state, DB, 0).state.stacks == board("LR DB | DR")
    assert place(state, DB, 2, shift=(1, 0)).state.stacks == board("LR DR | | DB")


@pytest.mark.parametrize(
    ("block", "spot", "shift", "code"),
    [
        (LR, 5, None, "block_unavailable"),
        (DB, 0, None, "stack_full"),
        (DB, 5, (1, 0), "stack_full"),
        pytest.param(DB, 1, (0, 1), "stack_full", id="filled by the placement"),
        pytest.param(DB, 0, (0, 5), "stack_full", id="a shift makes no room beforehand"),
        (DB, 5, (4, 3), "stack_empty"),
        (DB, 5, (1, 1), "same_spot"),
        (DB, 5, (5, 4), "block_just_placed"),
        pytest.param(DB, 2, (2, 4), "block_just_placed", id="on top of the frozen block"),
        (DB, 5, (2, 4), "block_frozen"),
    ],
)
def test_a_refusal_names_the_rule(block, spot, shift, code):
    state = position("LR LR LR LR | LR LR DR | LB", frozen_spot=2)

    with pytest.raises(Refusal) as refused:
        place(state, block, spot, shift)

    assert refused.value.code == code
    assert code in GAME.actions[Placement]


@pytest.mark.parametrize(
    ("stacks", "frozen_spot"),
    [
        ("LR", None),
        ("LR LR LR LR | LR LR DR | LB", 2),
        (FOUR_FULL + "LR LR DR | DB DB", 0),
    ],
)
def test_the_listed_placements_are_exactly_those_accepted(stacks, frozen_spot):
    state = position(stacks, frozen_spot=frozen_spot)
    shifts = [None, *(Shift(*spots) for spots in product(range(6), repeat=2))]

    def accepted(placement):
        try:
            return act(state, 0, placement)
        except Refusal:
            return None

    every = (Placement(*fields) for fields in product(KIND.values(), range(6), shifts))
    listed = list(GAME.legal_actions(state, 0))
    assert set(listed) == set(filter(accepted, every))
    assert len(listed) == len(set(listed))


@pytest.mark.parametrize(
    ("stacks", "full_stacks", "shift", "phase"),
    [
        pytest.param(FOUR_FULL + "LR LR DR", 5, None, "arranging", id="20 blocks, five full"),
        pytest.param(FOUR_FULL + "LR LR | DR", 5, None, "building", id="20 blocks, four full"),
        pytest.param(FOUR_FULL + "LR LR | DR", 4, None, "arranging", id="four are enough"),
        pytest.param(FOUR_FULL + "LR LR", 3, None, "building", id="19 blocks"),
        pytest.param(FOUR_FULL + "LR LR | DR", 5, (5, 4), "arranging", id="the shift fills one"),
        pytest.param(FOUR_FULL + "LR LR DR", 5, (0, 5), "building", id="the shift opens one"),
    ],
)
def test_building_ends_after_a_whole_turn(stacks, full_stacks, shift, phase):
    outcome = place(position(stacks, full_stacks=full_stacks), DB, 4, shift)

    assert outcome.state.phase == phase
    assert isinstance(outcome.events[-1], BuildingEnded) == (phase == "arranging")


@pytest.mark.parametrize(
    ("full_stacks", "turns"), [(3, {20, 21}), (5, {20, 21, 22, 23}), (6, {24})]
)
def test_how_many_turns_building_takes(full_stacks, turns):
    luck = random.Random(1)

    def choose(state, seat):
        if state.phase == "building" and sum(map(len, state.stacks)) >= 19:
            return luck.choice(list(GAME.legal_actions(state, seat)))
        return GAME.fallback(state, seat, seeded(luck.getrandbits(32)))

    options = CapriceOptions(full_stacks=full_stacks)
    seen = {
        event.blocks
        for number in range(60)
        for outcome in playthrough(2, options, seeded(number), choose)
        for event in outcome.events
        if isinstance(event, BuildingEnded)
    }

    assert seen == turns


def test_the_fallback_places_any_block_left_on_any_spot_with_room():
    state = position("LR LR LR LR | LR LR DR DR | DR DR DR DR")

    played = {GAME.fallback(state, 0, seeded(number)) for number in range(60)}

    assert played == {Placement(block, spot) for block in (LB, DB) for spot in (3, 4, 5)}


def test_only_another_number_of_full_stacks_makes_a_match_unrated():
    assert CapriceOptions().rateable
    assert CapriceOptions(contracts="cards").rateable
    assert not any(CapriceOptions(full_stacks=number).rateable for number in (3, 4, 6))


@pytest.mark.parametrize(
    ("shape", "body", "cause"),
    [
        (CapriceOptions, {"full_stacks": 2}, "full_stacks"),
        (CapriceOptions, {"full_stacks": 7}, "full_stacks"),
        (CapriceOptions, {"contracts": "dice"}, "contracts"),
        (Placement, {"block": "round", "spot": 0}, "block"),
        (Placement, {"block": DR, "spot": -1}, "spot"),
        (Placement, {"block": DR, "spot": 0, "shift": {"from_spot": 1, "to_spot": 6}}, "to_spot"),
        (Placement, {"block": DR, "spot": 0, "shift": {"from": 1, "to_spot": 2}}, "`from`"),
    ],
)
def test_a_malformed_body_never_reaches_the_rules(shape, body, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        msgspec.convert(body, shape)
