import random

import pytest

from apps.engine.bots import Situation
from apps.engine.game import Viewer
from apps.games.caravan.bots import BOTS
from apps.games.caravan.bots.equilibrium import mixed_choice
from apps.games.caravan.rules import Bid, CaravanOptions, Sack
from benchmarks.arena.caravan import EVEN
from benchmarks.arena.contest import Contest, play
from tests.games.caravan.helpers import (
    BASIC,
    GAME,
    PROFESSIONAL,
    SPLITS,
    basic,
    bid,
    own_board,
    playthrough,
    professional,
)

SHORT = own_board(5, {1: "lose_water", 2: "gain_silk", 3: "lose_silk", 4: "gain_water"})
LONG = own_board(60, dict.fromkeys(range(1, 60), "gain_silk"))


def choices(level, state, move="bid", options=BASIC, times=20):
    situation = Situation(0, move, options, GAME.view(state, Viewer(0)))
    return [BOTS[level](situation, random.Random(seed)) for seed in range(times)]


@pytest.mark.parametrize(
    ("seats", "options"),
    [
        (3, BASIC),
        (4, PROFESSIONAL),
        (5, BASIC),
        (5, CaravanOptions(rules="professional", board=SHORT)),
        (3, CaravanOptions(rules="professional", board=LONG)),
    ],
)
def test_bots_of_every_level_play_a_match_to_its_end_with_legal_moves(seats, options):
    luck, bots = random.Random(seats), [*BOTS.values()] * 2

    def choose(state, seat, move):
        action = bots[seat](Situation(seat, move, options, GAME.view(state, Viewer(seat))), luck)
        assert action in GAME.legal_actions(state, seat)
        return action

    *_, last = playthrough(seats, options, choose)
    assert (last.state.stage, last.state.phase) == (3, "over")


@pytest.mark.parametrize("level", BOTS)
def test_a_bot_without_water_bids_nothing(level):
    assert set(choices(level, basic(water=(0, 15, 15)), times=5)) == {Bid(0)}


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_water_is_not_saved_on_the_castles_doorstep(level):
    assert set(choices(level, basic(positions=(14, 14, 14), water=(7, 7, 7)))) == {Bid(7)}


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_sack_is_played_to_reach_silk_and_kept_to_stay_on_it(level):
    for position, plays in ((3, True), (5, False)):
        state = bid(
            professional(SPLITS[::-1], positions=(position, 0, 0), sacks=(3, 0, 0)), 0, 2, 2
        )
        assert set(choices(level, state, "sack", PROFESSIONAL, times=5)) == {Sack(plays)}


def test_hard_mixes_its_bids_but_repeats_them_given_the_same_luck():
    bids = choices("hard", basic())
    assert len(set(bids)) >= 3
    assert choices("hard", basic(), times=5) == bids[:5]


def test_the_solver_mixes_against_a_thinker_and_punishes_a_habit():
    def rock_paper_scissors(profile):
        margin = (profile[0] - profile[1] + 1) % 3 - 1
        return margin, -margin

    def picks(habit):
        luck = random.Random(1)
        return [
            mixed_choice(0, [range(3)] * 2, rock_paper_scissors, lambda _: habit, luck)
            for _ in range(90)
        ]

    assert min(map(picks(None).count, range(3))) >= 15
    assert set(picks(0)) == {1}


@pytest.mark.parametrize(
    ("challenger", "rival", "matches"),
    [(BOTS["normal"], BOTS["easy"], 60), (BOTS["hard"], EVEN, 9)],
)
def test_the_better_bot_wins_well_over_its_third(challenger, rival, matches):
    assert play(Contest("", GAME, BASIC, challenger, (rival, rival), matches)).win_rate > 0.45
