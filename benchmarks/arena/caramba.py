"""Caramba's contests. benchmarks/caramba_ceiling.py gives the best rate that luck allows."""

from apps.engine.bots import Bot
from apps.games.caramba.bots import BOTS, chasing
from apps.games.caramba.bots.odds import most_points_per_roll
from apps.games.caramba.rules import Caramba, CarambaOptions, CarambaView
from apps.games.caramba.rules.pieces import Colour
from apps.games.caramba.rules.shapes import Faces
from benchmarks.arena.contest import Contest

RACE = CarambaOptions()
TURNS = CarambaOptions(mode="turns")


def best_rate(view: CarambaView, seat: int, faces: Faces) -> Colour:
    """The most points per expected roll, steals included, chosen anew before every roll."""
    return most_points_per_roll(view.pawns.open_to(seat), faces)


PLAYERS: dict[str, Bot] = {**BOTS, "baseline": chasing(best_rate)}


def _contest(
    challenger: str, rival: str, matches: int, seats: int = 2, options: CarambaOptions = RACE
) -> Contest:
    return Contest(
        title=f"{challenger} against {rival}, {seats} seats, {options.mode}",
        game=Caramba(),
        options=options,
        challenger=PLAYERS[challenger],
        field=(PLAYERS[rival],) * (seats - 1),
        matches=matches,
    )


CONTESTS = (
    _contest("normal", "easy", 1000),
    _contest("hard", "normal", 2000),
    _contest("hard", "baseline", 4000),
    _contest("hard", "baseline", 2000, options=TURNS),
    _contest("normal", "easy", 600, seats=4),
    _contest("hard", "normal", 300, seats=3),
    _contest("hard", "normal", 200, seats=4),
)
