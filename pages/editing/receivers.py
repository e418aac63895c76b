"""Keeps the history in step with changes that others made on the server."""

from datetime import datetime
from typing import Any

from django.dispatch import receiver

from dashboard.mirror import signals
from dashboard.mirror.models import PageCopy
from dashboard.server.connection import Connection
from pages.editing.history import revisions, timeline
from pages.editing.models import Flag, Replacement, Revision, Trashed


@receiver(signals.page_changed)
def _page_changed(
    connection: Connection,
    copy: PageCopy,
    previous: str | None = None,
    previous_stamp: datetime | None = None,
    **_: Any,
) -> None:
    """A page gets a history here when its text first changes, so that syncing a bank does not store it twice."""
    page = connection, copy.bank, copy.page_id
    if not revisions.saved(*page).exists():
        if previous is None or previous == copy.body:
            return
        revisions.observe(*page, previous, previous_stamp)
    revisions.observe(*page, copy.body, copy.stamp)
    timeline.review(*page)


@receiver(signals.bank_deleted)
def _bank_deleted(connection: Connection, bank: str, **_: Any) -> None:
    for model in (Flag, Replacement, Trashed, Revision):
        model.objects.on(connection, bank).delete()
