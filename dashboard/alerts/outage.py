"""Whether the server is down. Every other source relies on it, so it is judged first."""

from datetime import datetime, timedelta

from django.urls import reverse

from dashboard.alerts.models import Watch
from dashboard.hindsight import errors
from dashboard.hooks import Failure
from dashboard.mirror.models import BankList
from dashboard.server.connection import Connection, ServerStarting

#: An answer this recent saves a call. It is below `CONFIRM`, so an outage is known before its effects are announced.
FRESH = timedelta(seconds=13)
TIMEOUT_SECONDS = 10


def find(connection: Connection, now: datetime) -> Failure | None:
    """In doubt while the embedded server is installed or starts. Its supervisor says when that has failed."""
    try:
        client = connection.client
        if not _answered_since(connection, now - FRESH):
            client.within(TIMEOUT_SECONDS).check()
            Watch.objects.on(connection).update(answered_at=now)
    except errors.HindsightError as error:
        cause, _, fix = str(error).partition(". ")
        cause, fix = f"{cause.rstrip('.')}.", fix or "Check the server and its log."
        subject = f"Hindsight at {connection.label}"
        if connection.is_embedded:
            subject, fix = "The embedded server", "Restart the dashboard if it does not come back."
        if isinstance(error, ServerStarting):
            cause, fix = error.progress.detail, "Fix that, then try again on the Connection screen, /server/."
        starting = isinstance(error, ServerStarting) and error.progress.phase != "failed"
        return Failure("server", subject, cause, fix, reverse("server:connection"), in_doubt=starting)
    return None


def _answered_since(connection: Connection, moment: datetime) -> bool:
    """The poller asks often enough, unless its list of banks is slow to get."""
    listing, watch = BankList.objects.on(connection), Watch.objects.on(connection)
    if listing.exclude(error="").exists() or watch.filter(down_at__gt=moment).exists():
        return False
    return listing.filter(listed_at__gt=moment).exists() or watch.filter(answered_at__gt=moment).exists()
