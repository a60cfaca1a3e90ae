"""The installed games. A game is a Django app whose config is a `GameConfig`."""

from collections.abc import Mapping
from functools import cache

from django.apps import AppConfig, apps

from apps.engine.bots import Bots
from apps.engine.game import AnyGame
from apps.engine.shapes import Action


class GameConfig(AppConfig):
    versions: tuple[AnyGame, ...]
    """Every version of the rules that a stored match may have used, oldest first."""

    routes: Mapping[type[Action], str]
    """The last part of the path to which each kind of move is posted."""

    bots: Bots

    @property
    def rules(self) -> AnyGame:
        """The rules of new matches."""
        return self.versions[-1]


@cache
def installed_games() -> dict[str, GameConfig]:
    configs = (config for config in apps.get_app_configs() if isinstance(config, GameConfig))
    return {config.rules.slug: config for config in configs}


@cache
def rules_of(slug: str, version: int) -> AnyGame:
    """Raises `KeyError` for a game or version that is not installed."""
    return {rules.rules_version: rules for rules in installed_games()[slug].versions}[version]
