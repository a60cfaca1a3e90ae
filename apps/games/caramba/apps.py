from apps.games.caramba.bots import BOTS
from apps.games.caramba.rules import Caramba, Roll
from apps.matches import catalogue


class CarambaConfig(catalogue.GameConfig):
    name = "apps.games.caramba"
    versions = (Caramba(),)
    routes = {Roll: "rolls"}
    bots = BOTS
