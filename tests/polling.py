"""Driving the poller from a test."""

from datetime import timedelta

from django.db.models import F

from dashboard.mirror import poller
from dashboard.mirror.models import BankList, Poll, TreeCopy


def run_round(connection, *, after=poller.ROUND_SECONDS):
    """A round of the poller, as if `after` seconds had passed since the last one."""
    for model, field in [(BankList, "listed_at"), (TreeCopy, "fetched_at"), (Poll, "due_at")]:
        model.objects.on(connection).update(**{field: F(field) - timedelta(seconds=after)})
    poller.run(connection)
