"""How the history learns of changes that others made, and what editing adds to other screens."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.dispatch import receiver
from django.urls import reverse

from dashboard import hooks
from dashboard.mirror import signals
from dashboard.mirror.models import PageCopy
from dashboard.server.connection import Connection
from pages.editing.history import revisions, timeline
from pages.editing.models import Flag, Replacement, Revision, Trashed

MAX_ATTENTION = 20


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


@hooks.attention.register
def attention(connection: Connection) -> Iterator[hooks.Attention]:
    stuck = Replacement.objects.on(connection).filter(step__in=Replacement.SWAPPING).exclude(error="")
    for bank, page_id, name in stuck.values_list("bank", "page_id", "page__name")[:MAX_ATTENTION]:
        text = f"The new text of “{name}” is waiting for Hindsight to take it."
        yield hooks.Attention("bad", text, bank, reverse("editing:edit", args=[bank, page_id]), "See the text")
    wipes = Flag.objects.on(connection).filter(kind=Flag.Kind.WIPE, dismissed=False).order_by("-at")
    places = list(wipes.values_list("bank", "page_id")[:MAX_ATTENTION])
    standing = PageCopy.objects.on(connection).filter(page_id__in=[page_id for _, page_id in places])
    for bank, page_id, name in standing.values_list("bank", "page_id", "name"):
        if (bank, page_id) in places:
            text = f"A refresh removed most of “{name}”."
            yield hooks.Attention("warn", text, bank, reverse("pages:page", args=[bank, page_id]), "Restore it")
