"""Keeps our views of a server's banks up to date with as few calls as it can."""

import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import Bank
from dashboard.repos.bank_views import LONG_AGO, BankView, read_view

CALL_SECONDS = 20
#: A bank's entry in the list does not change when a retain fails or a document is tagged.
REREAD_AFTER = timedelta(minutes=5)
REREAD_UNUSED_AFTER = timedelta(hours=1)


@dataclass
class Evidence:
    """One server's banks. It is kept between scans, so that only a bank that changed is read again."""

    url: str = ""
    error: str = ""
    listed_at: datetime | None = None
    banks: set[str] = field(default_factory=set)
    views: dict[str, BankView] = field(default_factory=dict)

    def view(self, bank: str) -> BankView | None:
        """None when we have not looked."""
        if view := self.views.get(bank):
            return replace(view, error=self.error) if self.error else view
        if bank and self.listed_at and not self.error and bank not in self.banks:
            return BankView(bank, self.listed_at, exists=False, pages=0)
        return None

    def doubt(self, bank: str = "") -> None:
        """Read this bank, or every bank, again in the next round."""
        for name, view in [*self.views.items()]:
            if bank in ("", name):
                self.views[name] = replace(view, stamp=None)

    def update(
        self,
        client: Client,
        wanted: Mapping[str, Mapping[str, datetime]],
        page_counts: Mapping[str, int],
        seconds: float = float("inf"),
    ) -> None:
        """`wanted` has the banks in use here, each with the sessions that it should hold and when they were sent.

        Those banks are read first; whatever is not begun within `seconds` waits for the next round.
        """
        self.url, client, now = client.url, client.within(CALL_SECONDS), datetime.now(UTC)
        try:
            banks = client.banks.list()
        except errors.HindsightError as error:
            self.error = describe(error)
            return
        self.error, self.listed_at, self.banks = "", now, {bank.id for bank in banks}
        self.views = {bank: view for bank, view in self.views.items() if bank in self.banks}
        due = [bank for bank in banks if self._is_due(bank, wanted.get(bank.id), now)]
        due.sort(
            key=lambda bank: (
                bank.id not in wanted,
                self.views[bank.id].checked_at if bank.id in self.views else LONG_AGO,
            )
        )
        deadline = time.monotonic() + seconds

        def read(bank: Bank) -> None:
            if time.monotonic() > deadline:
                return
            try:
                view = read_view(client, bank.id, wanted.get(bank.id), page_counts.get(bank.id))
                self.views[bank.id] = replace(view, stamp=_stamp(bank))
            except errors.NotFound:
                self.views[bank.id] = BankView(bank.id, now, exists=False, pages=0)
            except errors.HindsightError as error:
                self.views[bank.id] = replace(self.views.get(bank.id, BankView(bank.id, now)), error=describe(error))

        with ThreadPoolExecutor(3) as pool:
            list(pool.map(read, due))

    def _is_due(self, bank: Bank, sessions: Mapping[str, datetime] | None, now: datetime) -> bool:
        if (view := self.views.get(bank.id)) is None:
            return sessions is not None or bool(bank.last_write_at or bank.fact_count) or "::" in bank.id
        return (
            bool(view.error)
            or view.stamp != _stamp(bank)
            or (view.busy and (sessions is not None or bool(view.conversations)))
            or any(sent >= view.checked_at for sent in (sessions or {}).values())
            or now - view.checked_at > (REREAD_UNUSED_AFTER if sessions is None else REREAD_AFTER)
        )


def describe(error: errors.HindsightError) -> str:
    """The client's sentence without the server's own words, which can echo anything."""
    return (str(error).replace(error.detail.rstrip("."), "") if error.detail else str(error)).strip()


def _stamp(bank: Bank) -> object:
    return bank.last_write_at, bank.fact_count
