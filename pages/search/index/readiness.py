"""Gets the index ready for a search, as far as that can be done in a moment. The rest goes on behind the answer."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from dashboard.mirror import bank_list, page_sync, poller
from dashboard.mirror.models import BankList, Feed, Poll
from dashboard.server.connection import Connection
from pages.search.index.indexing import IndexedBank, index_of
from pages.search.index.store import Snapshot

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
        return [*{**self.snapshot.banks, **self.lags}]

    def pages_in(self, bank: str) -> int:
        return IndexedBank(*self.snapshot.banks.get(bank, (0, 0, 0))).pages


def prepare(
    connection: Connection, seconds: float, *, banks: Sequence[str] = (), listing: bool = False, sync: bool = True
) -> Readiness:
    """Syncs these `banks`, or else those known to be behind. `listing` lists the banks if that was never done."""
    deadline = time.monotonic() + seconds
    index, now = index_of(connection), page_sync.status(connection)
    lags = _lags(connection) if now.troubled else {}
    unlisted = not banks and (not now.banks or (listing and not _was_listed(connection)))

    def catch_up() -> None:
        if unlisted:
            bank_list.refresh_if_due(connection, TREE_SECONDS)
        this = poller.Pass(max_age=0 if banks else TREE_SECONDS)
        poller.poll(connection, Feed.PAGES, banks or poller.behind(connection, Feed.PAGES), this)

    error = None
    if sync and (banks or unlisted or any(not lag.error for lag in lags.values())):
        error = index.syncing.error if index.syncing.run(catch_up, seconds) else None
        now, lags = page_sync.status(connection), _lags(connection)
    snapshot, is_current = index.current(now, max(deadline - time.monotonic(), seconds / 2))
    return Readiness(snapshot, is_current, lags, error)


def _lags(connection: Connection) -> dict[str, Lag]:
    troubled = poller.polls(connection, Feed.PAGES).filter(Poll.BEHIND | Q(error__gt=""))
    return {bank: Lag(bool(at), error) for bank, at, error in troubled.values_list("bank", "synced_at", "error")}


def _was_listed(connection: Connection) -> bool:
    return BankList.objects.on(connection).exclude(listed_at=None).exists()
