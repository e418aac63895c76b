"""Our copy of the server's list of banks."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from dashboard.hindsight import bank_id_problem, errors
from dashboard.hindsight.types import Bank
from dashboard.jobs import leases
from dashboard.mirror import backoff
from dashboard.mirror.models import BankList, BankState, Feed, Poll
from dashboard.server.connection import Connection, ServerStarting

MAX_AGE = timedelta(seconds=10)
#: With a copy to fall back on, a screen does not wait long for a newer one.
TIMEOUT_SECONDS = 4
_LISTED = ("name", "fact_count", "last_write_at", "created_at")


def banks(connection: Connection) -> QuerySet[BankState]:
    """The banks of our copy, however old, without a call to the server."""
    return BankState.objects.on(connection).filter(gone=False)


def with_screens(connection: Connection, wanted: Sequence[str]) -> set[str]:
    """Those of them that our copy has, and that a URL can name."""
    found = banks(connection).filter(bank__in=wanted).values_list("bank", flat=True)
    return {bank for bank in found if not bank_id_problem(bank, new=False)}


def ids(connection: Connection) -> set[str]:
    """The banks as of this call, for callers that are about to write. Raises if the server fails."""
    refresh(connection)
    return set(banks(connection).values_list("bank", flat=True))


def current(connection: Connection) -> BankList:
    """For screens: lists the banks again if our copy is old. Where that fails, it stays and `error` says why."""
    listing, _ = BankList.objects.get_or_create(server=connection.key)
    if listing.listed_at is None:
        return refresh(connection)
    if _is_outdated(listing, MAX_AGE):
        with leases.hold(f"bank list {connection.key}", 60) as ours:
            try:
                return refresh(connection, TIMEOUT_SECONDS) if ours else listing
            except ServerStarting:
                raise  # Its own screen shows the progress, and moves on by itself.
            except errors.HindsightError as error:
                listing.error = str(error)
    return listing


def refresh_if_due(connection: Connection, max_age: float) -> BankList:
    """For background work, which accepts a list that is older still if it is slow to get."""
    listing = BankList.objects.on(connection).first()
    if listing is None or _is_outdated(listing, backoff.after(listing.seconds, max_age)):
        return refresh(connection)
    return listing


def refresh(connection: Connection, seconds: float = 30) -> BankList:
    began = timezone.now()
    try:
        listed = connection.client.within(seconds).banks.list()
    except errors.HindsightError as error:
        BankList.objects.on(connection).update(error=str(error))
        raise
    took = (timezone.now() - began).total_seconds()
    with transaction.atomic():
        listing, _ = BankList.objects.select_for_update().get_or_create(server=connection.key)
        # A slow answer must not replace a newer one.
        if listing.listed_at is None or listing.listed_at <= began:
            _store(connection, listed)
            _add_polls(connection, listed)
            listing.listed_at, listing.seconds, listing.error = began, took, ""
            listing.save(update_fields=["listed_at", "seconds", "error"])
    return listing


def state(connection: Connection, bank: str) -> BankState:
    """The row of a bank that exists. Raises NotFound for any other."""
    found = banks(connection).filter(bank=bank).first()
    if found is None:
        connection.client.banks.require(bank)
        refresh(connection)  # Only the list says when it was created.
        found, _ = BankState.objects.update_or_create(server=connection.key, bank=bank, defaults={"gone": False})
    return found


def _is_outdated(listing: BankList, max_age: timedelta) -> bool:
    if listing.error or listing.listed_at is None or timezone.now() - listing.listed_at > max_age:
        return True
    return listing.changed_at is not None and listing.changed_at >= listing.listed_at


def _store(connection: Connection, listed: list[Bank]) -> None:
    stored = {row[0]: row[1:] for row in BankState.objects.on(connection).values_list("bank", "gone", *_LISTED)}
    new = []
    for bank in listed:
        fields = {name: getattr(bank, name) for name in _LISTED}
        before = stored.pop(bank.id, None)
        if before is None:
            new.append(BankState(server=connection.key, bank=bank.id, **fields))
        elif before != (False, *fields.values()):
            BankState.objects.on(connection, bank.id).update(gone=False, **fields)
            # Memories move a bank's entry and pages do not, but new pages tend to follow new memories.
            Poll.objects.on(connection, bank.id).update(active_at=timezone.now())
            Poll.objects.on(connection, bank.id).filter(feed=Feed.OPERATIONS).mark_changed()
    BankState.objects.bulk_create(new, ignore_conflicts=True)
    for missing in (bank_id for bank_id, (gone, *_) in stored.items() if not gone):
        BankState.objects.on(connection, missing).update(gone=True)
        # The poller asks for it by name, since a list that was cut short must not cost a bank its pages.
        Poll.objects.on(connection, missing).mark_changed()


def _add_polls(connection: Connection, listed: list[Bank]) -> None:
    known = set(Poll.objects.on(connection).values_list("bank", "feed"))
    new = (
        Poll(server=connection.key, bank=bank.id, feed=feed, active_at=bank.last_write_at)
        for bank in listed
        for feed in Feed
        if (bank.id, feed) not in known and not bank_id_problem(bank.id, new=False)
    )
    Poll.objects.bulk_create(new, batch_size=200, ignore_conflicts=True)
