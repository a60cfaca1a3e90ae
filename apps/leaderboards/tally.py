"""Brings the ratings up to date with a match that finished, or was voided or restored."""

from django.db import transaction
from django.db.models import Exists, OuterRef

from apps.leaderboards import ledger
from apps.leaderboards.models import DueTally, Entry, RatingChange
from apps.leaderboards.reckoning import Reckoning


def tally(due_id: str) -> None:
    """The due row goes in the transaction that does its work, so that happens exactly once."""
    due = DueTally.objects.filter(id=due_id)
    found = due.values_list("match_id", "match__game").first()
    if found is None:
        return
    match_id, game = found
    with transaction.atomic():
        ledger.lock(game)
        deleted, _ = due.delete()
        if not deleted:
            return
        if ledger.unentered(game).filter(id=match_id).exists():
            positions = {Entry.objects.create(game=game, match_id=match_id).position}
        else:
            positions = _take_corrections(game, match_id)
        if positions:
            _rate_onward(game, positions)


def _take_corrections(game: str, match_id: str) -> set[int]:
    """Take the game's other corrections too, so that a run of voids costs one pass."""
    waiting = DueTally.objects.filter(match__ledger_entry__game=game)
    others = dict(waiting.values_list("id", "match_id"))
    # By id, and before reading `voided`: a void that commits meanwhile keeps its own due row.
    DueTally.objects.filter(id__in=others).delete()
    is_counted = Exists(RatingChange.objects.filter(entry=OuterRef("pk")))
    entries = Entry.objects.filter(match_id__in=[match_id, *others.values()])
    return set(entries.filter(match__voided=is_counted).values_list("position", flat=True))


def _rate_onward(game: str, positions: set[int]) -> None:
    """Rate these matches, and each later one that their effect reaches through a player."""
    affected: set[str] = set()
    for batch in ledger.results(game, start=min(positions)):
        reached = []
        for result in batch:
            if result.position in positions or not affected.isdisjoint(result.player_ids):
                affected.update(result.player_ids)
                reached.append(result)
        if reached:
            Reckoning(game, reached).store()
