import msgspec
import pytest

from apps.engine.game import SPECTATOR
from apps.engine.shapes import FieldError
from apps.games.caravan.rules import CaravanOptions
from apps.games.caravan.rules.board import SpecialSpace, StageLayout
from tests.games.caravan.helpers import BASIC, GAME, PROFESSIONAL, own_board, race, start

EFFECTS = ("gain_water", "gain_silk", "lose_water", "lose_silk")


def stage(length=10, *positions, effect="gain_silk"):
    return {"length": length, "spaces": [{"position": p, "effect": effect} for p in positions]}


def test_the_standard_board():
    table = [
        (
            stage.length,
            *([s.position for s in stage.spaces if s.effect == effect] for effect in EFFECTS),
            stage.awards,
        )
        for stage in GAME.view(start(), SPECTATOR).board
    ]
    assert table == [
        (15, [3, 9], [6, 12], [], [], (4, 3, 2, 1, 0)),
        (25, [3, 13], [8, 18], [6, 16], [11, 22], (5, 4, 3, 2, 1)),
        (19, [10], [5, 14], [2, 12], [7, 17], (7, 5, 4, 3, 2)),
    ]


def test_an_own_board_changes_the_course_but_not_the_awards():
    state = start(options=CaravanOptions(board=own_board(5, {1: "gain_silk"})))
    assert [(s.length, s.awards[0]) for s in GAME.view(state, SPECTATOR).board] == [
        (5, 4),
        (5, 5),
        (5, 7),
    ]
    state = race(state, 2, 1, 0).state
    assert (state.silk, state.water) == ((0, 0, 1), (13, 14, 15))
    assert race(state, 2, 1, 0).state.places == (1, None, None)


def test_only_an_own_board_makes_a_match_unrated():
    assert BASIC.rateable
    assert PROFESSIONAL.rateable
    assert not CaravanOptions(board=own_board(15, {})).rateable


def test_the_smallest_and_the_fullest_stage_are_accepted():
    board = [{"length": 5}, stage(5, 4, 1), stage(60, *range(1, 60))]
    options = msgspec.convert({"board": board}, CaravanOptions)
    assert [len(layout.spaces) for layout in options.board] == [0, 2, 59]


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ([], "length >= 3"),
        ([stage()] * 4, "length <= 3"),
        ([stage(4)] * 3, ">= 5"),
        ([stage(61)] * 3, "<= 60"),
        ([stage(10, 0)] * 3, ">= 1"),
        ([stage(10, 3, effect="oasis")] * 3, "oasis"),
        ([{**stage(), "awards": [9]}] * 3, "awards"),
    ],
)
def test_a_malformed_board_is_refused(board, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        msgspec.convert({"board": board}, CaravanOptions)


@pytest.mark.parametrize(("position", "cause"), [(10, "from 1 to 9"), (3, "twice")])
def test_a_misplaced_space_is_pointed_at(position, cause):
    with pytest.raises(FieldError, match=cause) as error:
        StageLayout(10, (SpecialSpace(3, "gain_silk"), SpecialSpace(position, "lose_silk")))
    assert error.value.pointer == "/spaces/1/position"
