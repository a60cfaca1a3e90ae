"""Everything stored about one player."""

from functools import cache
from typing import Any

from msgspec import defstruct

from apps.accounts import hooks, presenters, tokens
from apps.accounts.authentication import Caller
from apps.accounts.queries import get_player
from apps.accounts.shapes import Device, OwnProfile
from apps.core.clock import now_ms
from apps.engine.shapes import Shape
from apps.engine.times import Timestamp, timestamp


class _AccountExport(Shape, frozen=True):
    exported_at: Timestamp
    player: OwnProfile
    devices: tuple[Device, ...]


@cache
def export_shape() -> Any:
    sections = [(section.name, section.shape) for section in hooks.export_sections]
    return defstruct("PlayerExport", sections, bases=(_AccountExport,), frozen=True)


def export(caller: Caller) -> object:
    devices = tokens.owned_by(caller.id).order_by("created_at")
    return export_shape()(
        exported_at=timestamp(now_ms()),
        player=presenters.own_profile(get_player(caller.id)),
        devices=tuple(presenters.device(token, caller.token_id) for token in devices),
        **{section.name: section.collect(caller.id) for section in hooks.export_sections},
    )
