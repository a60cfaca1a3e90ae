from apps.games.caprice.bots import BOTS
from apps.games.caprice.rules import Arrangement, Caprice, Placement
from apps.matches import catalogue


class CapriceConfig(catalogue.GameConfig):
    name = "apps.games.caprice"
    versions = (Caprice(),)
    routes = {Placement: "placements", Arrangement: "arrangements"}
    bots = BOTS
