from apps.matches import catalogue
from tests.fourth_game.rules import Guess, Hunch


def sensible_bot(situation, luck):
    dice = situation.view.dice
    return Guess(dice[situation.seat] + 3 * (len(dice) - 1))


def crashing_bot(situation, luck):
    raise RuntimeError("This bot is broken on purpose")


def cheating_bot(situation, luck):
    return Guess(0)


class HunchConfig(catalogue.GameConfig):
    name = "tests.fourth_game"
    versions = (Hunch(),)
    routes = {Guess: "guesses"}
    bots = {"easy": crashing_bot, "normal": sensible_bot, "hard": cheating_bot}
