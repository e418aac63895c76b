"""What the copies of pages add to other screens, and how they learn of other apps' writes."""

from collections.abc import Iterable
from typing import Any

from django.dispatch import receiver

from dashboard import hooks, signals
from dashboard.server.connection import Connection
from pages import health, trees  # noqa: F401 - health registers its own hooks
from pages.models import TreeCopy


@hooks.page_counts.register
def page_counts(connection: Connection) -> Iterable[tuple[str, int]]:
    return TreeCopy.objects.filter(server=connection.key).exclude(fetched_at=None).values_list("bank", "page_count")


@receiver(signals.bank_changed)
def _bank_changed(connection: Connection, bank: str, **_: Any) -> None:
    trees.changed(connection, bank)


@receiver(signals.bank_deleted)
def _bank_deleted(connection: Connection, bank: str, **_: Any) -> None:
    trees.forget(connection, bank)
