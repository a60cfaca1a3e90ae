"""The rules of Caprice. docs/games/caprice.md states them in prose."""

from apps.games.caprice.rules.game import Caprice
from apps.games.caprice.rules.shapes import (
    Arrangement,
    CapriceOptions,
    CapriceState,
    CapriceView,
    Placement,
    Shift,
)

__all__ = [
    "Arrangement",
    "Caprice",
    "CapriceOptions",
    "CapriceState",
    "CapriceView",
    "Placement",
    "Shift",
]
