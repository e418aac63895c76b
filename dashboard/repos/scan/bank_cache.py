"""What the banks hold, for a scan. The mirror says which banks there are and which have changed."""

import math
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from dashboard.hindsight import Client, errors
from dashboard.mirror import bank_list, poller, tree_cache
from dashboard.mirror.models import BankState, Feed
from dashboard.repos.scan.bank_contents import LONG_AGO, BankContents, model_strategies, read_contents
from dashboard.server.connection import Connection

TIMEOUT_SECONDS = 20
#: Longer than a round of the poller, which keeps the list current.
LIST_MAX_AGE_SECONDS = 30
#: A bank's entry in the list does not change when a retain fails or a document is tagged.
REREAD_AFTER = timedelta(minutes=5)
REREAD_UNUSED_AFTER = timedelta(hours=1)
#: Nor does it when its strategies are mended, which somebody may be doing right now.
REREAD_BROKEN_AFTER = timedelta(minutes=1)
#: In each `REREAD_AFTER`, about this many idle ids are checked for having become an alias.
ALIAS_CHECKS = 10

BanksInUse = Mapping[str, Mapping[str, datetime]]


@dataclass
class BankCache:
    """One server's banks. It is kept between scans, so that only a bank that changed is read again."""

    url: str = ""
    error: str = ""
    listed_at: datetime | None = None
    banks: set[str] = field(default_factory=set)
    by_bank: dict[str, BankContents] = field(default_factory=dict)
    token: str = field(default="", repr=False)
    """The dashboard's own, which is known to work."""
    has_model: bool | None = None
    aliases: dict[str, str] = field(default_factory=dict)
    """The bank that each alias in use here reaches."""
    _alias_checked_at: dict[str, datetime] = field(default_factory=dict)
    """The ids in use here that are no bank, each with the time at which we asked whether it is an alias."""
    _written_at: datetime = LONG_AGO
    """Our own latest write to any bank, which may have added an alias."""
    _model_checked_at: datetime | None = None
    _client_has_model: bool | None = None

    def resolve(self, bank: str) -> str:
        return self.aliases.get(bank, bank)

    def contents_of(self, bank: str) -> BankContents | None:
        """None when we have not looked."""
        if self._alias_checked_at.get(bank) == LONG_AGO and bank not in self.aliases:
            return None
        if contents := self.by_bank.get(bank := self.resolve(bank)):
            return replace(contents, error=self.error) if self.error else contents
        if bank and self.listed_at and not self.error and bank not in self.banks:
            return BankContents(bank, self.listed_at, exists=False, pages=0)
        return None

    def invalidate(self) -> None:
        """Read everything again at the next update."""
        self.by_bank = {bank: replace(contents, version=None) for bank, contents in self.by_bank.items()}
        self._alias_checked_at.clear()
        self._model_checked_at = self._model_checked_at and LONG_AGO

    def update(self, connection: Connection, in_use: BanksInUse, seconds: float = math.inf) -> None:
        """`in_use` has the banks in use here, each with the sessions that it should hold and when they were sent.

        Those banks are read first; whatever is not begun within `seconds` waits for the next update.
        """
        self.url, self.token, now = connection.url, connection.token, datetime.now(UTC)
        try:
            client = connection.client.within(TIMEOUT_SECONDS)
            banks = self._list(connection, in_use, fresh=seconds == math.inf)
        except errors.HindsightError as error:
            self.error = describe(error)
            return
        self.by_bank = {bank: contents for bank, contents in self.by_bank.items() if bank in self.banks}
        deadline = time.monotonic() + seconds
        if in_use.keys() - {""}:
            with suppress(errors.HindsightError):  # The next update asks again.
                self._check_model(client, now)
            self._check_aliases(client, in_use, now, deadline)
        in_use = self._merge_aliases(in_use)
        polls = poller.polls(connection, Feed.OPERATIONS).values_list("bank", "pk", "changes")
        versions = {bank: (row, changes) for bank, row, changes in polls}
        due = [row.bank for row in banks if self._is_due(row, versions.get(row.bank, ()), in_use.get(row.bank), now)]
        last_read = {bank: contents.checked_at for bank, contents in self.by_bank.items()}
        due.sort(key=lambda bank: (bank not in in_use, last_read.get(bank, LONG_AGO)))

        def read(bank: str) -> None:
            if time.monotonic() > deadline:
                return
            try:
                contents = read_contents(client, bank, in_use.get(bank))
                is_at_risk = self.has_model is False and (bank in in_use or contents.retains)
                strategies = model_strategies(client, bank) if is_at_risk else ()
                self.by_bank[bank] = replace(contents, version=versions.get(bank, ()), model_strategies=strategies)
            except errors.NotFound:
                self.by_bank[bank] = BankContents(bank, now, exists=False, pages=0)
            except errors.HindsightError as error:
                self.by_bank[bank] = replace(self.by_bank.get(bank, BankContents(bank, now)), error=describe(error))

        with ThreadPoolExecutor(3) as pool:
            list(pool.map(read, due))
        self._count_pages(connection, in_use, deadline)

    def _list(self, connection: Connection, in_use: BanksInUse, *, fresh: bool) -> list[BankState]:
        """A list from before a session was sent cannot show that the session's bank is missing."""
        sent = (at for name in in_use if self.resolve(name) not in self.banks for at in in_use[name].values())
        if fresh or self.listed_at is None or any(at >= self.listed_at for at in sent):
            listing = bank_list.refresh(connection, TIMEOUT_SECONDS)
        else:
            listing = bank_list.refresh_if_due(connection, LIST_MAX_AGE_SECONDS)
        banks = list(bank_list.banks(connection).only("bank", "last_write_at", "fact_count"))
        self.error, self.listed_at, self.banks = "", listing.listed_at, {bank.bank for bank in banks}
        self._written_at = listing.changed_at or LONG_AGO
        return banks

    def _count_pages(self, connection: Connection, in_use: BanksInUse, deadline: float) -> None:
        counts = tree_cache.page_counts(connection)
        for bank, contents in list(self.by_bank.items()):
            is_used = contents.conversations or contents.git_heads or bank in in_use
            is_unknown = bank not in counts and contents.pages is None and not contents.error
            if is_used and is_unknown and time.monotonic() < deadline:
                with suppress(errors.HindsightError):  # The documents are proof enough without it.
                    counts[bank] = len(tree_cache.get(connection, bank).pages)
            if contents.exists and counts.get(bank, contents.pages) != contents.pages:
                self.by_bank[bank] = replace(contents, pages=counts[bank])

    def _check_model(self, client: Client, now: datetime) -> None:
        """A client remembers what its server can do, but a server may be given a model, or lose it."""
        if self._model_checked_at is None:
            self.has_model = client.abilities().llm
        elif now - self._model_checked_at > REREAD_AFTER or client.abilities().llm != self._client_has_model:
            with Client(client.url, self.token or None) as fresh:
                self.has_model = fresh.within(TIMEOUT_SECONDS).abilities().llm
        else:
            return
        self._model_checked_at, self._client_has_model = now, client.abilities().llm

    def _check_aliases(self, client: Client, in_use: BanksInUse, now: datetime, deadline: float) -> None:
        """Only an id that is no bank can be an alias, so a machine without such ids costs no call."""
        self._alias_checked_at = {
            name: self._alias_checked_at.get(name, LONG_AGO) for name in in_use if name and name not in self.banks
        }
        self.aliases = {
            name: bank for name, bank in self.aliases.items() if name in self._alias_checked_at and bank in self.banks
        }
        interval = REREAD_AFTER * max(len(self._alias_checked_at) / ALIAS_CHECKS, 1)
        for name, checked_at in sorted(self._alias_checked_at.items(), key=lambda entry: entry[1]):
            was_used = name not in self.aliases and any(at >= checked_at for at in in_use[name].values())
            is_due = was_used or checked_at <= self._written_at or now - checked_at > interval
            if time.monotonic() > deadline or not is_due:
                continue
            try:
                bank = client.banks.resolve(name) if client.abilities().aliases else ""
            except errors.Rejected:
                bank = ""
            except errors.HindsightError:
                continue
            self._alias_checked_at[name] = now
            self.aliases.pop(name, None)
            self.aliases |= {name: bank} if bank not in ("", name) else {}

    def _merge_aliases(self, in_use: BanksInUse) -> BanksInUse:
        merged: dict[str, dict[str, datetime]] = {}
        for name, sessions in in_use.items():
            merged.setdefault(self.resolve(name), {}).update(sessions)
        return merged

    def _is_due(self, bank: BankState, version: object, sessions: Mapping[str, datetime] | None, now: datetime) -> bool:
        if (contents := self.by_bank.get(bank.bank)) is None:
            return sessions is not None or bool(bank.last_write_at or bank.fact_count) or "::" in bank.bank
        return (
            bool(contents.error)
            or contents.version != version
            or (contents.busy and (sessions is not None or bool(contents.conversations)))
            or any(sent >= contents.checked_at for sent in (sessions or {}).values())
            or (
                bool(contents.model_strategies)
                and sessions is not None
                and now - contents.checked_at > REREAD_BROKEN_AFTER
            )
            or now - contents.checked_at > (REREAD_UNUSED_AFTER if sessions is None else REREAD_AFTER)
        )


def describe(error: errors.HindsightError) -> str:
    """The client's sentence without the server's own words, which can echo anything."""
    return (str(error).replace(error.detail.rstrip("."), "") if error.detail else str(error)).strip()
