"""Telling the mirror what we did to a bank."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from dashboard.mirror import signals, tree_cache
from dashboard.mirror.models import BankList, BankState, Feed, Poll, TreeCopy
from dashboard.server.connection import Connection


def invalidate(connection: Connection, bank: str) -> None:
    """Call after any write to a bank. Screens, search and Repos then read it again, in every process."""
    with transaction.atomic():
        BankList.objects.on(connection).update(changed_at=timezone.now())
        TreeCopy.objects.on(connection, bank).update(generation=F("generation") + 1, failed_at=None)
        if Poll.objects.on(connection, bank).mark_changed(error="") < len(Feed):
            polls = [Poll(server=connection.key, bank=bank, feed=feed) for feed in Feed]
            Poll.objects.bulk_create(polls, ignore_conflicts=True)


def delete_bank(connection: Connection, bank: str) -> None:
    """Deletes the bank from the server, and all that we store of it but its spend."""
    signals.deleting_bank.send(None, connection=connection, bank=bank)
    connection.client.banks.delete(bank)
    BankList.objects.on(connection).update(changed_at=timezone.now())
    BankState.objects.on(connection, bank).update(gone=True, findings=[], activity={})
    tree_cache.forget(connection, bank)
    signals.bank_deleted.send(None, connection=connection, bank=bank)
