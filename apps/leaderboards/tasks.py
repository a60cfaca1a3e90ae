from celery import shared_task

from apps.core.sweeper import Backlog
from apps.core.wakeups import enqueue
from apps.leaderboards.models import DueTally
from apps.leaderboards.tally import tally
from apps.matches.stored import Change


@shared_task(queue="ratings")
def rate(due_id: str) -> None:
    tally(due_id)


BACKLOG = Backlog("ratings", DueTally.objects.all, "due_at", rate)


def due_tallies(change: Change) -> list[DueTally]:
    match = change.match
    if change.ended_match and match.table.status == "finished" and match.table.rated:
        # A match finishes once, so its id can serve: the waker then knows it without a query.
        return [DueTally(id=match.id, match_id=match.id)]
    return []


def wake_worker(change: Change) -> None:
    for due in due_tallies(change):
        enqueue(rate, due.id)
