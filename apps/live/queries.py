"""What the hub asks the database. The checks cover all of a process's followers at once."""

from collections.abc import Iterator, Sequence

from apps.accounts.authentication import suspended
from apps.accounts.models import Token
from apps.core.problems import Problem
from apps.live.batches import Batch
from apps.matches import store
from apps.matches.models import Match

IDS_PER_QUERY = 10_000


def next_batch(match_id: str, after: int) -> Batch:
    return Batch.read(store.load(match_id), after)


def latest_seqs(match_ids: Sequence[str]) -> dict[str, int]:
    seqs: dict[str, int] = {}
    for chunk in _chunks(match_ids):
        seqs.update(Match.objects.filter(id__in=chunk).values_list("id", "seq"))
    return seqs


def token_holders(token_ids: Sequence[str]) -> dict[str, str | Problem]:
    """For each token, its player's id, or why it no longer counts."""
    revoked = Problem("not_authenticated", "The token has been revoked. Sign in again.")
    holders: dict[str, str | Problem] = dict.fromkeys(token_ids, revoked)
    for chunk in _chunks(token_ids):
        rows = Token.objects.filter(id__in=chunk).values_list(
            "id", "player_id", "player__suspended_at"
        )
        for token_id, player_id, suspended_at in rows:
            holders[token_id] = suspended() if suspended_at else player_id
    return holders


def _chunks(ids: Sequence[str]) -> Iterator[Sequence[str]]:
    return (ids[start : start + IDS_PER_QUERY] for start in range(0, len(ids), IDS_PER_QUERY))
