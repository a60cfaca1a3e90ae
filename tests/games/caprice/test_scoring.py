from itertools import permutations

import msgspec
import pytest

from apps.engine.game import SPECTATOR, Finished, Owed, Refusal, Standing
from apps.games.caprice.rules import Arrangement
from apps.games.caprice.rules.events import ArrangementScored
from apps.games.caprice.rules.scoring import best_arrangement, score, stack_points
from tests.games.caprice.helpers import (
    DR,
    GAME,
    WORKED_EXAMPLE,
    act,
    awaited,
    blocks,
    board,
    position,
    seeded,
)

ARRANGING = position(WORKED_EXAMPLE, phase="arranging")


def tallied(state, *arrangements):
    for seat, tiles in enumerate(arrangements):
        state = act(state, seat, Arrangement(tiles and blocks(tiles))).state
    return GAME.advance(state, seeded())


def test_the_worked_example():
    outcome = tallied(ARRANGING, "LR DR LB LR", "DB DB DR LB")

    assert outcome.events == (
        ArrangementScored(0, blocks("LR DR LB LR"), stack_points=(5, 2, 2, 0, 1, 1), score=11),
        ArrangementScored(1, blocks("DB DB DR LB"), stack_points=(0, 1, 0, 1, 1, 0), score=3),
    )
    assert GAME.status(outcome.state) == Finished()
    assert GAME.standings(outcome.state) == (Standing(0, 1, 11), Standing(1, 2, 3))
    assert GAME.view(outcome.state, SPECTATOR).scores == (11, 3)


def test_a_short_stack_earns_no_bonus():
    assert stack_points(blocks("LR DR LB"), blocks("LR DR LB LR")) == 3


def test_all_seats_arrange_at_once_and_then_the_tally_is_owed():
    assert awaited(ARRANGING) == [0, 1]
    state = act(ARRANGING, 1, Arrangement()).state
    assert awaited(state) == [0]
    assert GAME.status(act(state, 0, Arrangement()).state) == Owed("tally")


@pytest.mark.parametrize(("hand", "count"), [("LR LR DR LB", 12), ("LR DR LB DB", 24)])
def test_each_different_order_is_listed_once(hand, count):
    state = position(WORKED_EXAMPLE, hands=[hand, hand], phase="arranging")

    listed = [action.tiles for action in GAME.legal_actions(state, 0)]

    assert len(listed) == count
    assert set(listed) == set(permutations(blocks(hand)))


@pytest.mark.parametrize("tiles", ["DR LB DB DB", "LR DR DR LB"])
def test_only_the_tiles_in_hand_may_be_arranged(tiles):
    with pytest.raises(Refusal) as refused:
        act(ARRANGING, 0, Arrangement(blocks(tiles)))

    assert refused.value.code == "not_your_tiles"


@pytest.mark.parametrize("count", [0, 3, 5])
def test_an_arrangement_has_four_tiles(count):
    with pytest.raises(msgspec.ValidationError, match="tiles"):
        msgspec.convert({"tiles": [DR] * count}, Arrangement)


def test_tiles_left_out_mean_the_best_arrangement_in_every_later_state():
    best = Arrangement(blocks("LR DR LB LR"))
    sealed = act(ARRANGING, 0, Arrangement(blocks("LB LR LR DR"))).state
    over = tallied(ARRANGING, "LB LR LR DR", None).state

    for state in (ARRANGING, sealed, over, GAME.conclude(sealed)):
        assert GAME.canonical(state, 0, Arrangement()) == best
    assert GAME.fallback(ARRANGING, 0, seeded()) == best


def test_of_equally_good_arrangements_the_first_in_sorted_order_is_picked():
    assert best_arrangement(board("LB"), blocks("LR LR DR LB")) == blocks("LB LR LR DR")


def test_the_bonus_counts_in_the_choice_of_arrangement():
    stacks = board("DB LB DR LR | LR DR | LR DR")

    assert score(stacks, blocks("LR DR LB DB")) == 4
    assert best_arrangement(stacks, blocks("LR DR LB DB")) == blocks("DB LB DR LR")


@pytest.mark.parametrize(("first_seat", "order"), [(0, [2, 1, 0]), (1, [0, 2, 1]), (2, [1, 0, 2])])
def test_of_equal_seats_the_later_in_the_order_of_play_ranks_higher(first_seat, order):
    state = position(WORKED_EXAMPLE, ["LR DR LB DB"] * 3, phase="arranging", first_seat=first_seat)

    standings = GAME.standings(tallied(state, None, None, None).state)

    assert [standing.seat for standing in standings] == order
    assert [standing.rank for standing in standings] == [1, 2, 3]


def test_an_early_end_scores_the_best_arrangements_on_the_stacks_as_they_stand():
    state = GAME.conclude(position("DB DB DR | DB LR"))

    assert GAME.status(state) == Finished()
    assert GAME.standings(state) == (Standing(1, 1, 4), Standing(0, 2, 2))


def test_an_early_end_takes_the_best_arrangement_even_over_a_sealed_one():
    sealed = act(ARRANGING, 0, Arrangement(blocks("LB LR LR DR"))).state

    assert GAME.standings(GAME.conclude(sealed))[0] == Standing(0, 1, 11)


def test_a_finished_game_is_not_concluded_again():
    over = tallied(ARRANGING, "LB LR LR DR", None).state

    assert GAME.conclude(over) == over
