"""The write lock on a bank's tree, and the recovery of interrupted saves, which needs it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from dashboard.hindsight import errors
from dashboard.jobs import leases
from dashboard.mirror.changes import invalidate
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from pages.editing.models import Replacement
from pages.editing.writing import journal

#: How long a bank stays locked after its writer died on another machine, or in a container that has restarted.
LOCK_SECONDS = 45
WAIT_SECONDS = 120


@contextmanager
def locked(connection: Connection, bank: str) -> Iterator[None]:
    """Keep other writers out of a bank's tree, after putting back any page that a stopped save left deleted."""
    with leases.hold(_lock_name(connection, bank), LOCK_SECONDS, wait=WAIT_SECONDS, renew=True) as acquired:
        if not acquired:
            raise Problem("Another change to this bank's pages is still being written. Try again in a moment.")
        if entries := [entry for entry in _entries(connection, bank) if entry.step in Replacement.SWAPPING]:
            resume(connection, bank, entries)
        yield


def recover(connection: Connection) -> None:
    """Finish or undo every replacement that nobody is working on. A bank that fails is tried again next time."""
    for bank in set(Replacement.objects.on(connection).values_list("bank", flat=True)):
        with leases.hold(_lock_name(connection, bank), LOCK_SECONDS, renew=True) as acquired:
            if acquired and (entries := _entries(connection, bank)):
                with suppress(errors.HindsightError):
                    resume(connection, bank, entries)


def resume(connection: Connection, bank: str, entries: list[Replacement]) -> None:
    """Finish or undo the entries, and record an error for the home screen. The caller holds the lock."""
    visible = any(entry.step != Replacement.Step.DISCARD for entry in entries)
    try:
        journal.resume(connection, bank, entries)
    except errors.HindsightError as error:
        Replacement.objects.filter(pk__in=[entry.pk for entry in entries]).update(error=str(error))
        raise
    if visible:
        invalidate(connection, bank)


def _entries(connection: Connection, bank: str) -> list[Replacement]:
    return list(Replacement.objects.on(connection, bank).select_related("revision").order_by("pk"))


def _lock_name(connection: Connection, bank: str) -> str:
    return f"pages {connection.key} {bank}"
