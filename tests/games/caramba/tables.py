"""Positions and loaded dice for Caramba's tests."""

import random

from msgspec.structs import replace

from apps.engine.bots import Situation
from apps.engine.chance import Chance
from apps.engine.game import SPECTATOR, Finished, Owed
from apps.games.caramba.rules import Caramba, CarambaOptions
from apps.games.caramba.rules.pieces import FACES
from apps.games.caramba.rules.shapes import CarambaPawns

GAME = Caramba()
CHANCE = Chance(bytes(range(32)), [])
LETTERS = {"k": "black", "b": "blue", "r": "red"}


def faces(letters):
    """Dice as letters: k is black, b blue and r red."""
    return tuple(LETTERS[letter] for letter in letters)


class Loaded(Chance):
    """Dice that fall as the test says, in the order in which they are rolled."""

    def __init__(self, letters):
        self.upcoming = iter(faces(letters))

    def below(self, bound, label):
        return FACES.index(next(self.upcoming))


def position(squares=(1, 1), dice=None, black=None, blue=None, red=None, **changes):
    """A race in which seat 0 alone may have rolled."""
    state = GAME.setup(len(squares), CarambaOptions(), CHANCE).state
    if dice:
        state = replace(state, dice=(faces(dice), *state.dice[1:]), rolls=(1, *state.rolls[1:]))
    return replace(state, squares=squares, pawns=CarambaPawns(black, blue, red), **changes)


def shown(state):
    return GAME.view(state, SPECTATOR)


def awaited(state):
    return [prompt.seat for prompt in GAME.status(state).prompts]


def fallback(state, seat):
    return GAME.fallback(state, seat, CHANCE)


def ask(bot, state, seat=0):
    return bot(Situation(seat, "roll", state.options, shown(state)), random.Random(0))


def play(seats, mode, choose=fallback, chance=CHANCE):
    """Every outcome of a whole match, in which the awaited seats take it in turns."""
    outcomes = [GAME.setup(seats, CarambaOptions(mode=mode), chance)]
    while not isinstance(status := GAME.status(state := outcomes[-1].state), Finished):
        if isinstance(status, Owed):
            outcomes.append(GAME.advance(state, chance))
        else:
            seat = status.prompts[len(outcomes) % len(status.prompts)].seat
            outcomes.append(GAME.apply(state, seat, choose(state, seat), chance))
    return outcomes
