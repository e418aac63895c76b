"""Our copy of the server's list of banks."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from dashboard.banks.models import BankState, Budget, Evidence, Hold, Roster, Work
from dashboard.hindsight import errors
from dashboard.hindsight.types import Bank
from dashboard.jobs import leases
from dashboard.mirror import signals
from dashboard.server.connection import Connection, ServerStarting

FRESH_FOR = timedelta(seconds=10)
#: With a copy to fall back on, a screen does not wait long for a newer one.
PATIENCE_SECONDS = 4
_LISTED = ("name", "fact_count", "last_write_at", "created_at")


def current(connection: Connection) -> Roster:
    """Lists the banks again if our copy is old. Where that fails, the last copy stays and `error` says why."""
    roster, _ = Roster.objects.get_or_create(server=connection.key)
    if roster.listed_at is None:
        return refresh(connection)
    if roster.error or timezone.now() - roster.listed_at > FRESH_FOR:
        with leases.hold(f"roster {connection.key}", 60) as ours:
            try:
                return refresh(connection, PATIENCE_SECONDS) if ours else roster
            except ServerStarting:
                raise  # Its own screen shows the progress, and moves on by itself.
            except errors.HindsightError as error:
                roster.error = str(error)
    return roster


def refresh(connection: Connection, seconds: float = 30) -> Roster:
    asked_at = timezone.now()
    try:
        banks = connection.client.within(seconds).banks.list()
    except errors.HindsightError as error:
        Roster.objects.filter(server=connection.key).update(error=str(error))
        raise
    with transaction.atomic():
        roster, _ = Roster.objects.select_for_update().get_or_create(server=connection.key)
        # A slow answer must not replace a newer one.
        if roster.listed_at is None or roster.listed_at <= asked_at:
            _store(connection.key, banks)
            roster.listed_at, roster.error = asked_at, ""
            roster.save(update_fields=["listed_at", "error"])
    return roster


def _store(server: str, banks: list[Bank]) -> None:
    states = BankState.objects.filter(server=server)
    held = {row[0]: row[1:] for row in states.values_list("bank", "gone", *_LISTED)}
    new = []
    for bank in banks:
        fields = {name: getattr(bank, name) for name in _LISTED}
        before = held.pop(bank.id, None)
        if before is None:
            new.append(BankState(server=server, bank=bank.id, **fields))
        elif before != (False, *fields.values()):
            states.filter(bank=bank.id).update(gone=False, written=True, **fields)
    BankState.objects.bulk_create(new, ignore_conflicts=True)
    for bank_id, (gone, *_) in held.items():
        if not gone:
            states.filter(bank=bank_id).update(gone=True)


def state(connection: Connection, bank: str) -> BankState:
    """The row of a bank that exists. Raises NotFound for any other."""
    found = BankState.objects.filter(server=connection.key, bank=bank, gone=False).first()
    if found is None:
        connection.client.banks.require(bank)
        refresh(connection)  # Only the list says when it was created.
        found, _ = BankState.objects.update_or_create(server=connection.key, bank=bank, defaults={"gone": False})
    return found


def changed(connection: Connection, bank: str) -> None:
    """After a write of ours, so that the next screen and the next round of collection look again."""
    BankState.objects.filter(server=connection.key, bank=bank).update(written=True)
    outdated = timezone.now() - FRESH_FOR
    Roster.objects.filter(server=connection.key, listed_at__gt=outdated).update(listed_at=outdated)


def visit_soon(connection: Connection, bank: str) -> None:
    BankState.objects.filter(server=connection.key, bank=bank).update(busy=True)


def delete(connection: Connection, bank: str) -> None:
    """Deletes the bank from the server, and all that we hold of it but its spend."""
    connection.client.banks.delete(bank)
    states = BankState.objects.filter(server=connection.key, bank=bank)
    with transaction.atomic():
        states.update(gone=True, busy=False, findings=[], activity={}, error="")
        for model in (Work, Evidence, Hold, Budget):
            model.objects.filter(state__in=states).delete()
    changed(connection, bank)
    signals.bank_deleted.send(None, connection=connection, bank=bank)
