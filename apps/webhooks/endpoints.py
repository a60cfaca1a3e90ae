"""What the operator does to an endpoint, in the admin or by command."""

from django.db.models import F
from django.utils import timezone

from apps.core.ids import new_id
from apps.webhooks import payloads, subscriptions
from apps.webhooks.calls import Call, Outcome
from apps.webhooks.models import Endpoint
from apps.webhooks.signing import new_secret

SETTINGS = ("url", "events", "timeout_seconds", "enabled")


def save(endpoint: Endpoint) -> None:
    """Store its settings. When the operator gets the answer, every process goes by them."""
    endpoint.full_clean()
    # Only those, since a worker may be writing the rest.
    endpoint.save(update_fields=None if endpoint._state.adding else SETTINGS)
    subscriptions.spread_change()


def rotate_secret(endpoint: Endpoint) -> None:
    Endpoint.objects.filter(id=endpoint.id).update(
        old_secret=F("secret"), secret=new_secret(), rotated_at=timezone.now()
    )
    endpoint.refresh_from_db()


def send_test(endpoint: Endpoint) -> Outcome:
    return Call(endpoint, new_id(), payloads.for_test()).wait()
