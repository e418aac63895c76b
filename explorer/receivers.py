from typing import Any

from django.dispatch import receiver

from dashboard.mirror import signals
from dashboard.mirror.models import PageCopy
from dashboard.server.connection import Connection
from explorer.models import ExploredPage, Placement


@receiver(signals.bank_deleted)
def _bank_deleted(connection: Connection, bank: str, **_: Any) -> None:
    Placement.objects.on(connection, bank).delete()


@receiver(signals.page_changed)
def _page_changed(connection: Connection, copy: PageCopy, **_: Any) -> None:
    if record := ExploredPage.find(connection, copy.bank, copy.page_id):
        from explorer.publishing import decisions

        decisions.review(connection, record, copy.body)
