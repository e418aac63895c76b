"""Gets the index ready for a search, as far as that can be done in a moment. The rest goes on behind the answer."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from dashboard.banks.models import BankState, Roster
from dashboard.mirror import page_sync, poller
from dashboard.server.connection import Connection
from pages.search.index.indexing import Held, index_of
from pages.search.index.store import Snapshot
from pages.search.models import BankSync, pulse

#: A tree that a screen fetched this recently is not fetched again.
TREE_SECONDS = 2


@dataclass(frozen=True)
class Lag:
    """What is wrong with our copy of a bank."""

    ever_read: bool
    error: str


@dataclass(frozen=True)
class Readiness:
    snapshot: Snapshot
    #: Whether the index holds all that the database does.
    is_current: bool
    lags: dict[str, Lag]
    #: Why the server could not be read just now.
    error: Exception | None

    @property
    def banks(self) -> list[str]:
        return [*{**self.snapshot.notes, **self.lags}]

    def pages_in(self, bank: str) -> int:
        return Held(*self.snapshot.notes.get(bank, (0, 0, 0))).pages


def prepare(
    connection: Connection, seconds: float, *, banks: Sequence[str] = (), listing: bool = False, sync: bool = True
) -> Readiness:
    """Syncs these `banks`, or else those known to be behind. With `listing`, also those that we have not met yet."""
    deadline = time.monotonic() + seconds
    index, now = index_of(connection), pulse(connection.key)
    lags = _lags(connection) if now.troubled else {}
    unmet = not banks and (not now.banks or (listing and _are_unmet(connection, now.banks)))

    def catch_up() -> None:
        if unmet:
            poller.meet_banks(connection)
        turns = banks or poller.behind(connection)
        page_sync.sync(connection, turns, max_age=0 if banks else TREE_SECONDS, on_step=poller.check_stopping)

    error = None
    if sync and (banks or unmet or any(not lag.error for lag in lags.values())):
        error = index.syncing.error if index.syncing.run(catch_up, seconds) else None
        now, lags = pulse(connection.key), _lags(connection)
    snapshot, is_current = index.current(now, max(deadline - time.monotonic(), seconds / 2))
    return Readiness(snapshot, is_current, lags, error)


def _lags(connection: Connection) -> dict[str, Lag]:
    troubled = page_sync.states(connection).filter(BankSync.BEHIND | Q(error__gt=""))
    return {bank: Lag(bool(at), error) for bank, at, error in troubled.values_list("bank", "synced_at", "error")}


def _are_unmet(connection: Connection, met: int) -> bool:
    if not Roster.objects.filter(server=connection.key).exclude(listed_at=None).exists():
        return True
    return BankState.objects.filter(server=connection.key, gone=False).count() > met
