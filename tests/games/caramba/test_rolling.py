import hashlib
import hmac

import msgspec
import pytest

from apps.engine.game import Owed, Refusal
from apps.engine.shapes import FieldError
from apps.games.caramba.rules import Roll
from apps.games.caramba.rules.events import CentreEmptied, DiceRolled, PawnTaken
from apps.games.caramba.rules.shapes import CarambaPawns
from tests.games.caramba.tables import (
    CHANCE,
    GAME,
    Loaded,
    awaited,
    faces,
    fallback,
    position,
    shown,
)


def test_each_die_derives_as_documented():
    seed = hmac.digest(bytes(range(32)), b"serai-chance-1", hashlib.sha256)

    def die(label):
        block = hmac.digest(seed, f"{label}#0".encode(), hashlib.sha256)
        return faces("kkkbbr")[int.from_bytes(block[:8], "big") % 6]

    state = position(squares=(1, 1, 1), round=4)
    for number in range(1, 9):
        state = GAME.apply(state, 2, Roll(), CHANCE).state
        assert state.dice[2] == tuple(die(f"die/2/4/{number}/{index}") for index in range(5))


def test_the_order_of_requests_does_not_change_what_a_seat_rolls():
    def after(order):
        state = position()
        for seat in order:
            state = GAME.apply(state, seat, fallback(state, seat), CHANCE).state
        return state

    assert after([0, 0, 1, 1]) == after([1, 0, 1, 0]) == after([1, 1, 0, 0])


def test_a_die_falls_the_same_whichever_others_are_rolled_with_it():
    state = position(dice="kbrkb")
    alone = tuple(GAME.apply(state, 0, Roll((die,)), CHANCE).state.dice[0][die] for die in range(5))
    assert alone == GAME.apply(state, 0, Roll(), CHANCE).state.dice[0]


@pytest.mark.parametrize(("dice", "cause"), [(None, "first roll"), ("kkkkk", "after five alike")])
def test_all_five_dice_are_required_at_first_and_after_five_alike(dice, cause):
    state = position(dice=dice)
    assert shown(state).must_roll_all[0]
    assert list(GAME.legal_actions(state, 0)) == [Roll()]
    with pytest.raises(Refusal, match=cause) as refusal:
        GAME.apply(state, 0, Roll((0, 1, 2, 3)), CHANCE)
    assert refusal.value.code == "must_roll_all"


def test_later_rolls_use_any_of_the_31_sets_of_dice():
    state = position(dice="kkkkb")
    assert shown(state).must_roll_all == (False, True)
    assert len(set(GAME.legal_actions(state, 0))) == 31


def test_kept_dice_stay_and_may_be_rolled_later():
    first = GAME.apply(position(dice="kkkbb"), 0, Roll((0, 3)), Loaded("rk"))
    assert first.events == (DiceRolled(0, 1, 2, (0, 3), faces("rkkkb")),)
    second = GAME.apply(first.state, 0, Roll((1,)), Loaded("r"))
    assert shown(second.state).dice == (faces("rrkkb"), None)


@pytest.mark.parametrize("holder", [None, 1])
def test_five_alike_take_the_pawn_from_wherever_it_is(holder):
    outcome = GAME.apply(position(dice="rrrrk", black=0, red=holder), 0, Roll((4,)), Loaded("r"))
    assert outcome.state.pawns == CarambaPawns(black=0, blue=None, red=0)
    assert outcome.events[1:] == (PawnTaken(0, "red", from_seat=holder),)
    assert awaited(outcome.state) == [0, 1]


def test_five_alike_of_a_pawn_already_held_take_nothing():
    state = position(blue=0)
    outcome = GAME.apply(state, 0, Roll(), Loaded("bbbbb"))
    assert outcome.state.pawns == state.pawns
    assert [type(event) for event in outcome.events] == [DiceRolled]
    assert shown(outcome.state).must_roll_all[0]


def test_dice_left_lying_do_not_take_a_stolen_pawn_back():
    state = GAME.apply(position(dice="bbbbb", blue=0), 1, Roll(), Loaded("bbbbb")).state
    assert GAME.apply(state, 0, Roll(), Loaded("bbbbk")).state.pawns.blue == 1


def test_the_round_ends_as_the_last_pawn_leaves_the_centre():
    outcome = GAME.apply(position(black=0, blue=0), 1, Roll(), Loaded("rrrrr"))
    assert outcome.events[1:] == (PawnTaken(1, "red", None), CentreEmptied(1))
    assert GAME.status(outcome.state) == Owed("tally")
    assert (shown(outcome.state).phase, shown(outcome.state).squares) == ("tallying", (1, 1))


@pytest.mark.parametrize(
    ("state", "dice"),
    [
        (position(), (0, 1, 2, 3, 4)),
        (position(dice="kkkkk", black=0), (0, 1, 2, 3, 4)),
        (position(dice="rkrbr"), (1, 3)),
        (position(dice="bbkkr"), (0, 1, 4)),
        (position(dice="rrbbk"), (0, 1, 4)),
        (position(dice="kkkkr", black=1), (0, 1, 2, 3)),
        (position(dice="kkkbb", black=0, blue=1), (0, 1, 2, 3, 4)),
    ],
)
def test_the_fallback_chases_the_centre_pawn_shown_most_and_the_cheaper_on_a_tie(state, dice):
    assert fallback(state, 0) == Roll(dice)


def test_the_canonical_roll_names_its_dice_in_order():
    assert GAME.canonical(position(), 0, Roll((3, 0))) == Roll((0, 3))
    assert msgspec.convert({}, Roll) == Roll((0, 1, 2, 3, 4))


@pytest.mark.parametrize("dice", [[], [5], [-1], ["0"], [True], [0, 1, 2, 3, 4, 0], None])
def test_malformed_dice_are_refused(dice):
    with pytest.raises(msgspec.ValidationError, match="dice"):
        msgspec.convert({"dice": dice}, Roll)


def test_a_die_named_twice_is_refused():
    with pytest.raises(FieldError) as error:
        Roll((2, 2))
    assert error.value.pointer == "/dice"
