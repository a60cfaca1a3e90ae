from typing import Annotated, ClassVar, Literal

from msgspec import Meta
from msgspec.structs import replace

from apps.engine import game
from apps.engine.shapes import Action, Event, GameOptions, Shape

HIGHEST_GUESS = 24


class HunchOptions(GameOptions, frozen=True):
    faces: Literal[6, 8] = 6


class Guess(Action, frozen=True):
    move: ClassVar[str] = "guess"
    sealed: ClassVar[bool] = True

    total: Annotated[int, Meta(ge=0, le=HIGHEST_GUESS)]


class DiceShown(Event, frozen=True, tag="dice_shown"):
    dice: tuple[int, ...]


class HunchTable(Shape, frozen=True):
    """Both the state and the view."""

    dice: tuple[int | None, ...]
    guesses: tuple[int | None, ...]
    over: bool


class Hunch(game.Game):
    slug = "hunch"
    name = "Hunch"
    summary = "Guess the total of everyone's hidden dice."
    rules_version = 1
    min_seats = 2
    max_seats = 3

    options_type = HunchOptions
    state_type = view_type = HunchTable
    event_types = (DiceShown,)
    secrets = ("dice", "guesses")
    actions = {Guess: ("below_your_die",)}

    def setup(self, seats, options, chance):
        dice = tuple(1 + chance.below(options.faces, f"die/{seat}") for seat in range(seats))
        return game.Outcome(HunchTable(dice, (None,) * seats, over=False))

    def status(self, state):
        if state.over:
            return game.Finished()
        waiting = [seat for seat, guess in enumerate(state.guesses) if guess is None]
        prompts = tuple(game.Prompt(seat, Guess.move) for seat in waiting)
        return game.Awaiting(prompts) if prompts else game.Owed("tally")

    def legal_actions(self, state, seat):
        return map(Guess, range(state.dice[seat], HIGHEST_GUESS + 1))

    def apply(self, state, seat, action, chance):
        if action.total < state.dice[seat]:
            raise game.Refusal("below_your_die", "The total is at least your own die.")
        return game.Outcome(
            replace(state, guesses=game.with_item(state.guesses, seat, action.total))
        )

    def advance(self, state, chance):
        return game.Outcome(self.conclude(state), (DiceShown(state.dice),))

    def fallback(self, state, seat, chance):
        return Guess(HIGHEST_GUESS)

    def conclude(self, state):
        return replace(state, over=True)

    def standings(self, state):
        return game.ranked([-abs(sum(state.dice) - (guess or 0)) for guess in state.guesses])

    def view(self, state, viewer):
        return HunchTable(viewer.own(state.dice), viewer.own(state.guesses), state.over)

    def view_event(self, event, viewer):
        return event
