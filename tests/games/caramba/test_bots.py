import pytest

from apps.games.caramba.bots import BOTS
from apps.games.caramba.bots.odds import FRESH, expected_rolls, outcomes
from apps.games.caramba.rules import Roll
from benchmarks.arena.caramba import PLAYERS
from tests.games.caramba.tables import GAME, ask, faces, play, position


@pytest.mark.parametrize(("colour", "rolls"), [("black", 3.79), ("blue", 6.13), ("red", 13.02)])
def test_expected_rolls_to_five_alike(colour, rolls):
    assert round(expected_rolls(colour), 2) == rolls


def test_the_odds_of_a_roll():
    assert sum(outcomes(FRESH).values()) == pytest.approx(1)
    assert outcomes(FRESH)[faces("rrrrr")] == pytest.approx(1 / 6**5)
    assert outcomes(faces("bbb"))[faces("kbbbr")] == pytest.approx(2 * (1 / 2) * (1 / 6))


@pytest.mark.parametrize("level", BOTS)
@pytest.mark.parametrize(("seats", "mode"), [(2, "race"), (3, "turns"), (4, "race")])
def test_a_bot_plays_a_whole_match_with_legal_moves(level, seats, mode):
    def choose(state, seat):
        action = ask(BOTS[level if seat == seats - 1 else "normal"], state, seat)
        assert action in GAME.legal_actions(state, seat)
        return action

    assert max(play(seats, mode, choose)[-1].state.squares) >= 20


@pytest.mark.parametrize("player", PLAYERS)
def test_every_bot_rolls_the_one_die_that_it_needs(player):
    assert ask(PLAYERS[player], position(dice="bbkbb")) == Roll((2,))


@pytest.mark.parametrize("player", PLAYERS)
def test_no_bot_chases_a_pawn_that_it_holds(player):
    assert {0, 1, 2, 3} <= set(ask(PLAYERS[player], position(dice="kkkkb", black=0)).dice)


@pytest.mark.parametrize("player", PLAYERS)
def test_all_but_easy_steal(player):
    steals = ask(PLAYERS[player], position(dice="rrrrk", red=1)) == Roll((4,))
    assert steals == (player != "easy")


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_the_last_pawn_is_left_when_it_would_lose_the_match_and_taken_when_it_wins(level):
    def move(squares):
        return ask(BOTS[level], position(squares, dice="kkkkb", blue=1, red=1))

    assert {0, 1, 2, 3} <= set(move((15, 17)).dice)
    assert move((19, 7)) == Roll((4,))


def test_hard_steals_from_the_seat_that_is_about_to_win():
    def move(squares):
        return ask(BOTS["hard"], position(squares, dice="bbbrr", blue=1, red=2))

    assert move((13, 18, 2)) == Roll((3, 4))
    assert move((13, 2, 18)) == Roll((0, 1, 2))


def test_the_baseline_weighs_points_against_rolls():
    assert ask(PLAYERS["baseline"], position(dice="kkkrr")) == Roll((3, 4))
    assert ask(PLAYERS["baseline"], position(dice="kkbbr")) == Roll((0, 1, 4))
