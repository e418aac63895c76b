"""The two kinds of search: by words alone, while the user types, and in full, with Hindsight's answers fused in."""

import time
from contextlib import suppress
from dataclasses import dataclass, field

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from dashboard.hindsight import bank_id_problem, errors
from dashboard.mirror import bank_list, poller, tree_cache
from dashboard.mirror.models import Feed
from dashboard.server.connection import Connection
from dashboard.text import count
from pages.search.index.indexing import IndexedBank
from pages.search.index.readiness import Readiness, prepare
from pages.search.query import recalling, semantic
from pages.search.query.lookup import DEPTH, Lookup, banks_named
from pages.search.query.parsing import Query
from pages.search.results import Coverage, SearchResults

#: How long a keystroke's answer may wait for a change to reach the index.
QUICK_SECONDS = 0.6
MAX_MEMORIES = 8
MAX_NAMED_FAILURES = 5


@dataclass
class Search:
    connection: Connection
    query: Query
    #: The bank to search, unless the query names others. Empty for all.
    bank: str = ""
    limit: int = 20
    offset: int = 0
    #: Why the caller's own sync failed.
    sync_error: Exception | None = None
    ready: Readiness = field(init=False)
    #: The latest.
    lookup: Lookup = field(init=False)

    def __post_init__(self) -> None:
        if self.bank and (problem := bank_id_problem(self.bank, new=False)):
            raise errors.Rejected(problem)

    def by_words(self) -> SearchResults:
        """Asks Hindsight nothing, unless a bank is known to have changed since we read it."""
        self.ready = prepare(self.connection, QUICK_SECONDS)
        return self._results(self._look_up(self.offset + self.limit), {}, self.ready.error)

    def in_full(self, seconds: float | None = None, *, sync: bool = True, all_memories: bool = False) -> SearchResults:
        """Memories come too if one bank is searched, and with `all_memories` if several are."""
        seconds = settings.SEARCH_SECONDS if seconds is None else seconds
        depth, began = max(self.offset + self.limit, DEPTH), time.monotonic()
        self.ready = prepare(self.connection, seconds / 2, banks=self._due_bank(), listing=not self.bank, sync=sync)
        lookup = self._look_up(depth)
        asked, not_asked = self._banks_to_ask(lookup)
        one_bank = lookup.banks[0] if lookup.banks and len(lookup.banks) == 1 else ""
        recall_in = one_bank if asked and not self.query.folders and not self.offset else ""
        answers = semantic.ask(self.connection, lookup.as_meant(), asked, recall_in, seconds)
        if isinstance(missing := answers.failed.get(self.bank), errors.NotFound) and self.bank not in self.ready.banks:
            raise missing
        moved = [bank for bank, hits in answers.hits.items() if bank in self.ready.lags or lookup.is_behind(bank, hits)]
        if sync and moved:
            self.ready = prepare(self.connection, max(began + seconds - time.monotonic(), seconds / 4), banks=moved)
            lookup = self._look_up(depth)
        lookup.fuse(answers.hits)

        outage = answers.outage or self.sync_error or self.ready.error
        if outage and not answers.hits and not any(map(self.ready.pages_in, lookup.banks or self.ready.banks)):
            raise outage
        found = self._results(lookup, {bank: str(error) for bank, error in answers.failed.items()}, outage)
        found.asked, found.not_asked = asked, not_asked
        found.memories = [lookup.memory(one_bank, memory) for memory in answers.memories[:MAX_MEMORIES]]
        if answers.recall_failed and not outage:
            found.warnings.append(f"Memories could not be recalled. {answers.recall_failed}")
        if not found.coverage.complete and not found.warnings:
            found.warnings.append(f"Hits may be missing: {found.coverage}.")
        if all_memories and not one_bank and self.query.has_words and not self.offset:
            self._recall_across(found)
        return found

    def elsewhere(self, limit: int) -> SearchResults | None:
        """After a search in one bank: what the words find in the others."""
        if not self.bank or self.query.banks:
            return None
        others = [bank for bank in self.ready.banks if bank != self.bank]
        return Lookup(self.ready.snapshot, self.query, others, limit).results(0, limit, Coverage())

    def _due_bank(self) -> list[str]:
        """The chosen bank is worth a look at its tree now; the poller may take a while to get there."""
        recent = poller.polls(self.connection, Feed.PAGES).filter(bank=self.bank, due_at__gt=timezone.now())
        return [self.bank] if self.bank and not recent.exists() else []

    def _look_up(self, depth: int) -> Lookup:
        banks = banks_named(self.query, self.bank, self.ready.banks)
        self.lookup = Lookup(self.ready.snapshot, self.query, banks, depth)
        return self.lookup

    def _recall_across(self, found: SearchResults) -> None:
        """In the banks with our best hits, then in the others that hold memories, the latest written first."""
        lookup = self.lookup
        if self.query.folders:
            found.warnings.append("Memories are in no folder, so none were searched. Leave out “in:”.")
            return
        # Only a fresh list says which banks hold memories. If the server fails, so will the recalls, which say so.
        with suppress(errors.HindsightError):
            bank_list.refresh(self.connection, settings.SEARCH_SECONDS)
        holding = dict.fromkeys(self._latest_written(fact_count__gt=0))
        banks = [bank for bank in dict.fromkeys([*lookup.best_banks(), *holding]) if bank in holding]
        banks = [bank for bank in banks if lookup.banks is None or bank in lookup.banks]
        found.recalled = recalled = recalling.across(self.connection, lookup.as_meant(), banks)
        found.memories = lookup.merged(recalled.memories)[: recalling.MAX_MEMORIES]
        causes: dict[str, list[str]] = {}
        for bank, error in recalled.failed.items():
            causes.setdefault(error, []).append(f"“{bank}”")
        found.warnings += [f"Memories could not be recalled from {', '.join(causes[why])}. {why}" for why in causes]

    def _latest_written(self, **only: int) -> list[str]:
        latest = bank_list.banks(self.connection).order_by(F("last_write_at").desc(nulls_last=True), "bank")
        banks = latest.filter(**only).values_list("bank", flat=True)
        return [bank for bank in banks if not bank_id_problem(bank, new=False)]

    def _banks_to_ask(self, lookup: Lookup) -> tuple[list[str], list[str]]:
        """The banks with our best hits, then the others that have pages, the latest written first."""
        if not self.query.has_words:
            return [], []
        if (banks := lookup.banks) is None:
            banks = list(dict.fromkeys(self._latest_written() + self.ready.banks))
        if len(banks) > semantic.MAX_BANKS:
            with_pages = [bank for bank in banks if bank in self.ready.lags or self.ready.pages_in(bank)]
            banks = list(dict.fromkeys(lookup.best_banks() + with_pages))
        return list(banks[: semantic.MAX_BANKS]), list(banks[semantic.MAX_BANKS :])

    def _pages_known(self, lookup: Lookup) -> int:
        counts = tree_cache.page_counts(self.connection).items()
        return sum(pages for bank, pages in counts if lookup.banks is None or bank in lookup.banks)

    def _results(self, lookup: Lookup, not_searched: dict[str, str], outage: Exception | None) -> SearchResults:
        indexed, lags = self.ready.snapshot.banks, self.ready.lags
        if lookup.banks is not None:
            indexed = {bank: indexed[bank] for bank in lookup.banks if bank in indexed}
            lags = {bank: lags[bank] for bank in lookup.banks if bank in lags}
        total = IndexedBank(*map(sum, zip((0, 0, 0), *indexed.values(), strict=True)))
        unread = {bank for bank, lag in lags.items() if not lag.ever_read}
        updating = not self.ready.is_current or any(lag.ever_read and not lag.error for lag in lags.values())
        pages = total.pages if self.ready.is_current else max(total.pages, self._pages_known(lookup))
        coverage = Coverage(len(indexed.keys() - unread), pages, total.with_text, len(unread), updating)
        found = lookup.results(self.offset, self.limit, coverage)
        not_read = {bank: lag.error for bank, lag in lags.items() if lag.error}
        found.failed = not_searched | not_read
        if outage:
            found.warnings.append(f"These hits come from our own copy of the pages. {outage}")
            return found
        for bank, error in list(found.failed.items())[:MAX_NAMED_FAILURES]:
            how = "could not be read, so hits may be missing" if bank in not_read else "was searched by words only"
            found.warnings.append(f"The bank “{bank}” {how}. {error}")
        if (more := len(found.failed) - MAX_NAMED_FAILURES) > 0:
            found.warnings.append(f"{count(more, 'more bank')} failed too.")
        return found
