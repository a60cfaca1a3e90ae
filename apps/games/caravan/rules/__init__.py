"""The rules of Caravan, as docs/games/caravan.md tells them."""

from apps.games.caravan.rules.actions import Bid, Sack, Split
from apps.games.caravan.rules.game import Caravan
from apps.games.caravan.rules.shapes import CaravanOptions, CaravanState, CaravanView

__all__ = ["Bid", "Caravan", "CaravanOptions", "CaravanState", "CaravanView", "Sack", "Split"]
