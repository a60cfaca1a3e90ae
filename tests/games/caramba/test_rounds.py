import msgspec
import pytest

from apps.engine.chance import Chance
from apps.engine.game import Finished, Pace, Prompt, Standing
from apps.games.caramba.rules import CarambaOptions, Roll
from apps.games.caramba.rules.events import DiceRolled, PawnsTallied, RollingStarted
from apps.games.caramba.rules.shapes import ALL_IN_CENTRE
from tests.games.caramba.tables import CHANCE, GAME, Loaded, awaited, play, position, shown


def tally(squares, **holders):
    return GAME.advance(position(squares, phase="tallying", **holders), CHANCE)


def test_the_opening_view():
    outcome = GAME.setup(2, CarambaOptions(), CHANCE)
    assert outcome.events == (RollingStarted(1, None),)
    assert msgspec.json.decode(msgspec.json.encode(shown(outcome.state))) == {
        "phase": "rolling",
        "round": 1,
        "first_seat": None,
        "squares": [1, 1],
        "pawns": {"black": None, "blue": None, "red": None},
        "dice": [None, None],
        "must_roll_all": [True, True],
    }


def test_a_tally_advances_each_marker_and_clears_the_table():
    ended = position((4, 2, 3), dice="rrrrr", black=0, blue=2, red=0, phase="tallying", round=2)
    outcome = GAME.advance(ended, CHANCE)
    assert outcome.state == position((8, 2, 5), round=3)
    assert outcome.events == (
        PawnsTallied(2, ended.pawns, points=(4, 0, 2), squares=(8, 2, 5)),
        RollingStarted(3, None),
    )


def test_square_19_does_not_end_the_match():
    assert tally((16, 4), black=1, blue=1, red=0).state.phase == "rolling"


@pytest.mark.parametrize(
    ("squares", "standings"),
    [
        ((17, 3), [(0, 1, 20), (1, 2, 6)]),
        ((17, 19), [(1, 1, 22), (0, 2, 20)]),
        ((18, 18, 9), [(0, 1, 21), (1, 1, 21), (2, 3, 9)]),
    ],
)
def test_square_20_ends_the_match_and_the_highest_squares_win(squares, standings):
    outcome = tally(squares, black=1, blue=1, red=0)
    assert GAME.status(outcome.state) == Finished()
    assert GAME.standings(outcome.state) == tuple(Standing(*row) for row in standings)
    assert [type(event) for event in outcome.events] == [PawnsTallied]
    assert (shown(outcome.state).phase, shown(outcome.state).pawns) == ("over", ALL_IN_CENTRE)


@pytest.mark.parametrize(("seats", "rounds"), [(2, 7), (3, 10), (4, 13)])
def test_the_longest_match(seats, rounds):
    reached, played = {(1,) * seats}, 0
    while reached:
        played += 1
        # Markers that stay within six squares of each other include the slowest match.
        tallied = (
            tally(squares, black=black, blue=blue, red=red).state
            for squares in reached
            for black in range(seats)
            for blue in range(seats)
            for red in range(seats)
        )
        reached = {
            tuple(sorted(state.squares))
            for state in tallied
            if state.phase == "rolling" and max(state.squares) - min(state.squares) <= 6
        }
    assert played == rounds


@pytest.mark.parametrize(
    ("state", "squares"),
    [
        (position((5, 3), blue=1, red=1), (5, 3)),
        (position((5, 3), black=0, blue=1, red=1, phase="tallying"), (6, 8)),
    ],
)
def test_an_early_end_counts_only_rounds_that_have_ended(state, squares):
    concluded = GAME.conclude(state)
    assert GAME.status(concluded) == Finished()
    assert concluded.squares == squares


@pytest.mark.parametrize("interval", [0, 1000, 5000])
def test_a_race_awaits_every_seat_at_the_pace(interval):
    state = GAME.setup(3, CarambaOptions(roll_interval_ms=interval), CHANCE).state
    state = GAME.apply(state, 1, Roll(), Loaded("kkbbr")).state
    pace = Pace(lead_in_ms=3 * interval, interval_ms=interval)
    assert GAME.status(state).prompts == tuple(Prompt(seat, "roll", pace) for seat in range(3))


def test_turns_open_with_a_drawn_seat_and_have_no_pace():
    openers = set()
    for number in range(20):
        chance = Chance(bytes([number]), [])
        state = GAME.setup(4, CarambaOptions(mode="turns"), chance).state
        assert shown(state).first_seat == chance.below(4, "first_seat")
        assert GAME.status(state).prompts == (Prompt(state.first_seat, "roll", pace=None),)
        openers.add(state.first_seat)
    assert openers == {0, 1, 2, 3}


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_turns_go_round_and_each_round_opens_one_seat_later(seats):
    outcomes = play(seats, "turns")
    [opener] = awaited(outcomes[0].state)
    rollers = {}
    for outcome in outcomes:
        if isinstance(event := outcome.events[0], DiceRolled):
            rollers.setdefault(event.round, []).append(event.seat)
    assert len(rollers) >= 4
    for earlier_rounds, order in enumerate(rollers.values()):
        assert order == [(opener + earlier_rounds + turn) % seats for turn in range(len(order))]


def test_only_a_race_at_another_pace_is_unrated():
    assert CarambaOptions() == CarambaOptions(mode="race", roll_interval_ms=1000)
    assert CarambaOptions().rateable
    assert CarambaOptions(mode="turns", roll_interval_ms=0).rateable
    assert not CarambaOptions(roll_interval_ms=999).rateable


@pytest.mark.parametrize(
    "options", [{"roll_interval_ms": -1}, {"roll_interval_ms": 5001}, {"mode": "duel"}, {"pace": 1}]
)
def test_bad_options_are_refused_by_name(options):
    with pytest.raises(msgspec.ValidationError, match=next(iter(options))):
        msgspec.convert(options, CarambaOptions)
