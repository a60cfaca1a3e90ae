"""The rules of Caramba. docs/games/caramba.md states them in words."""

from apps.games.caramba.rules.game import Caramba
from apps.games.caramba.rules.shapes import CarambaOptions, CarambaState, CarambaView, Roll

__all__ = ["Caramba", "CarambaOptions", "CarambaState", "CarambaView", "Roll"]
