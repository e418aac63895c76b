"""What the copies of pages add to other screens, and how they learn of other apps' writes."""

from collections.abc import Iterable
from typing import Any

from django.dispatch import receiver

from dashboard import hooks
from dashboard.mirror import (
    signals,
    tree_cache,
)
from dashboard.server.connection import Connection
from pages import health  # noqa: F401
from pages.models import TreeCopy


@hooks.page_counts.register
def page_counts(connection: Connection) -> Iterable[tuple[str, int]]:
    return TreeCopy.objects.filter(server=connection.key).exclude(fetched_at=None).values_list("bank", "page_count")


@receiver(signals.bank_changed)
def _bank_changed(connection: Connection, bank: str, **_: Any) -> None:
    tree_cache.changed(connection, bank)


@receiver(signals.bank_deleted)
def _bank_deleted(connection: Connection, bank: str, **_: Any) -> None:
    tree_cache.forget(connection, bank)
