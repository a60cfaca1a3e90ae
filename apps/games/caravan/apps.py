from apps.games.caravan.bots import BOTS
from apps.games.caravan.rules import Bid, Caravan, Sack, Split
from apps.matches import catalogue


class CaravanConfig(catalogue.GameConfig):
    name = "apps.games.caravan"
    versions = (Caravan(),)
    routes = {Split: "splits", Bid: "bids", Sack: "sacks"}
    bots = BOTS
