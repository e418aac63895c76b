"""How search learns that a bank or our copy of it changed."""

from typing import Any

from django.db.models import F
from django.dispatch import receiver
from django.utils import timezone

from dashboard.mirror.signals import bank_changed, bank_deleted
from dashboard.mirror.tree import Tree
from dashboard.server.connection import Connection
from pages.models import PageCopy
from pages.search.models import BankSync, new_revision
from pages.signals import page_changed, tree_changed


def _note(connection: Connection, bank: str, **fields: Any) -> None:
    if not BankSync.objects.filter(server=connection.key, bank=bank).update(**fields):
        BankSync.objects.get_or_create(server=connection.key, bank=bank)


@receiver(bank_changed)
def _we_wrote(connection: Connection, bank: str, **_: Any) -> None:
    _note(connection, bank, changes=F("changes") + 1, due_at=timezone.now(), error="")


@receiver(tree_changed)
def _tree_changed(connection: Connection, bank: str, tree: Tree | None, **_: Any) -> None:
    if tree is None:
        _bank_deleted(connection, bank)
    else:
        _note(connection, bank, changes=F("changes") + 1, due_at=timezone.now(), revision=new_revision())


@receiver(page_changed)
def _page_changed(connection: Connection, copy: PageCopy, **_: Any) -> None:
    _note(connection, copy.bank, revision=new_revision())


@receiver(bank_deleted)
def _bank_deleted(connection: Connection, bank: str, **_: Any) -> None:
    BankSync.objects.filter(server=connection.key, bank=bank).delete()
