"""Ways to reach a position in Caravan, and to play on from it."""

from msgspec.structs import replace

from apps.engine.chance import Chance
from apps.engine.game import Awaiting, Finished
from apps.games.caravan.rules import Bid, Caravan, CaravanOptions, Sack, Split
from apps.games.caravan.rules.board import SpecialSpace, StageLayout
from apps.games.caravan.rules.resolution import start_stage

GAME = Caravan()
CHANCE = Chance(bytes(32), [])
BASIC = CaravanOptions()
PROFESSIONAL = CaravanOptions(rules="professional")
SPLITS = (
    Split((15, 25, 20), (1, 3, 2)),
    Split((30, 0, 30), (2, 1, 3)),
    Split((10, 20, 30), (3, 2, 1)),
)


def own_board(length, effects):
    spaces = tuple(SpecialSpace(position, effect) for position, effect in effects.items())
    return (StageLayout(length, spaces),) * 3


def start(seats=3, options=BASIC):
    return GAME.setup(seats, options, CHANCE).state


def basic(seats=3, at_stage=1, **fields):
    return replace(start_stage(start(seats), at_stage).state, **fields)


def professional(splits=SPLITS, **fields):
    return replace(play(start(len(splits), PROFESSIONAL), splits), **fields)


def play(state, actions):
    """Each seat in turn takes its action, or passes on None."""
    for seat, action in enumerate(actions):
        if action is not None:
            assert awaited(state)[seat] == action.move
            state = GAME.apply(state, seat, action, CHANCE).state
    return state


def bid(state, *bids):
    return play(state, [None if flasks is None else Bid(flasks) for flasks in bids])


def decide(state, *plays):
    return play(state, [None if choice is None else Sack(choice) for choice in plays])


def resolve(state):
    assert GAME.status(state).step == "resolve"
    return GAME.advance(state, CHANCE)


def race(state, *bids):
    return resolve(bid(state, *bids))


def awaited(state):
    return {prompt.seat: prompt.move for prompt in GAME.status(state).prompts}


def events_of(outcome, kind):
    return [event for event in outcome.events if isinstance(event, kind)]


def playthrough(seats, options, choose):
    """Every outcome of a whole game in which `choose(state, seat, move)` makes the moves."""
    outcome = GAME.setup(seats, options, CHANCE)
    yield outcome
    while not isinstance(status := GAME.status(state := outcome.state), Finished):
        if isinstance(status, Awaiting):
            prompt = status.prompts[0]
            action = choose(state, prompt.seat, prompt.move)
            outcome = GAME.apply(state, prompt.seat, action, CHANCE)
        else:
            outcome = GAME.advance(state, CHANCE)
        yield outcome
