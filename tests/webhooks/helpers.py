from django.utils import timezone

from apps.webhooks import endpoints, tasks
from apps.webhooks.models import Delivery, Endpoint


def register(url, **settings):
    endpoint = Endpoint(url=url, **settings)
    endpoints.save(endpoint)
    return endpoint


def deliver():
    """Do what the sweeper would hand to the workers."""
    for endpoint_id, _ in tasks.BACKLOG.overdue():
        tasks.deliver.run(endpoint_id)


def let_time_pass():
    """Until every rest and every back-off is over."""
    Endpoint.objects.update(free_at=timezone.now())
    Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())


def seconds_until(moment):
    return (moment - timezone.now()).total_seconds()
