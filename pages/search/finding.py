"""The two kinds of search: by words alone, while the user types, and in full, with Hindsight's answers fused in."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.db.models import F, Q
from django.utils import timezone

from dashboard.hindsight import bank_id_problem, errors
from dashboard.server.connection import Connection
from pages.search import asking, rounds, syncing
from pages.search.indexing import index_of
from pages.search.lookup import DEPTH, Lookup, banks_named
from pages.search.models import BankSync
from pages.search.query import Query
from pages.search.results import Findings, counted

#: How long a keystroke's answer may wait for a change to reach the index.
QUICK_SECONDS = 1.0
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
    #: Why our copies could not be brought up to date for this search.
    sync_error: Exception | None = None

    def __post_init__(self) -> None:
        if self.bank and (problem := bank_id_problem(self.bank, new=False)):
            raise errors.Rejected(problem)
        self.index = index_of(self.connection)

    def by_words(self) -> Findings:
        """Asks Hindsight nothing, unless a bank is known to have changed since we read it."""
        self._prepare(QUICK_SECONDS)
        return self._findings(self._look_up(self.offset + self.limit), {})

    def in_full(self, seconds: float | None = None, *, sync: bool = True) -> Findings:
        seconds = settings.SEARCH_SECONDS if seconds is None else seconds
        depth = max(self.offset + self.limit, DEPTH)
        began = time.monotonic()
        self._prepare(seconds / 2, first=self._unfamiliar() if sync else None, sync=sync)
        lookup = self._look_up(depth)
        asked, not_asked = self._whom_to_ask(lookup)
        one_bank = lookup.banks[0] if lookup.banks and len(lookup.banks) == 1 else ""
        recall_in = one_bank if asked and not self.query.folders and not self.offset else ""
        answers = asking.ask(self.connection, self.query, asked, recall_in, seconds)
        if (
            isinstance(missing := answers.failed.get(self.bank), errors.NotFound)
            and self.bank not in self.snapshot.notes
        ):
            raise missing
        if sync and (moved := [bank for bank, hits in answers.hits.items() if lookup.is_behind(bank, hits)]):
            self._prepare(max(began + seconds - time.monotonic(), seconds / 4), first=moved, max_age=0)
            lookup = self._look_up(depth)
        lookup.fuse(answers.hits)
        down = self._outage(answers)
        if down and not any(self.snapshot.notes.get(bank, [0, 0])[1] for bank in lookup.banks or self.snapshot.notes):
            raise down
        findings = self._findings(lookup, {bank: str(error) for bank, error in answers.failed.items()}, down)
        findings.asked, findings.not_asked = asked, not_asked
        findings.memories = [lookup.memory(one_bank, memory) for memory in answers.memories[:MAX_MEMORIES]]
        if answers.recall_failed and not down:
            findings.warnings.append(f"Memories could not be recalled. {answers.recall_failed}")
        return findings

    def elsewhere(self, limit: int) -> Findings | None:
        """After a search in one bank: what the words find in the others."""
        others = [bank for bank, note in self.snapshot.notes.items() if bank != self.bank and note[1]]
        if not self.bank or self.query.banks or not others:
            return None
        return Lookup(self.snapshot, self.query, others, limit).findings(0, limit, unread=[], updating=False)

    def _unfamiliar(self) -> list[str]:
        """The chosen bank is worth a look at its tree now; the background sync may take a while to get there."""
        rested = syncing.states(self.connection).filter(bank=self.bank, due_at__gt=timezone.now())
        return [self.bank] if self.bank and not rested.exists() else []

    def _prepare(
        self, seconds: float, *, first: Sequence[str] | None = None, max_age: float = 5, sync: bool = True
    ) -> None:
        """Gives what we know to be missing so long to be fetched and indexed. What takes longer goes on behind us."""
        began = time.monotonic()
        connection, errand = self.connection, self.index.syncing
        self._read_troubles()
        never_listed = not self.index.store.snapshot().notes and not syncing.states(connection).exists()

        def catch_up() -> None:
            if never_listed and not first:
                syncing.list_banks(connection)
            banks = first or rounds.behind(connection).values_list("bank", flat=True)
            syncing.sync(connection, banks, max_age=max_age, on_step=rounds.check_stopping)

        waiting = any(not error or due <= timezone.now() for _, _, error, due in self.troubles)
        if sync and (first or never_listed or waiting):
            self.sync_error = errand.error if errand.run(catch_up, seconds) else None
            self._read_troubles()
        self.snapshot, self.is_current = self.index.current(max(began + seconds - time.monotonic(), seconds / 2))

    def _read_troubles(self) -> None:
        troubled = syncing.states(self.connection).filter(BankSync.BEHIND | Q(error__gt=""))
        self.troubles = list(troubled.values_list("bank", "synced_at", "error", "due_at"))

    def _look_up(self, depth: int) -> Lookup:
        known = {*self.snapshot.notes, *(trouble[0] for trouble in self.troubles)}
        return Lookup(self.snapshot, self.query, banks_named(self.query, self.bank, sorted(known)), depth)

    def _whom_to_ask(self, lookup: Lookup) -> tuple[list[str], list[str]]:
        """The banks with our best hits, then those with pages, each the latest written first."""
        if not self.query.has_words:
            return [], []
        banks = lookup.banks
        if banks is None:
            latest = syncing.states(self.connection).order_by(F("last_write_at").desc(nulls_last=True), "bank")
            banks = list(latest.values_list("bank", flat=True))
        if len(banks) > asking.MAX_BANKS:
            unread = {trouble[0] for trouble in self.troubles}
            with_pages = [bank for bank in banks if bank in unread or self.snapshot.notes.get(bank, [0, 1])[1]]
            banks = list(dict.fromkeys(lookup.best_banks() + with_pages))
        return list(banks[: asking.MAX_BANKS]), list(banks[asking.MAX_BANKS :])

    def _outage(self, answers: asking.Answers) -> Exception | None:
        """The error, if the whole server failed rather than some of its banks."""
        if answers.hits:
            return None
        failures = [*answers.failed.values()] or [self.sync_error]
        whole = (*syncing.SERVER_ERRORS, errors.Timeout, errors.NotHindsight)
        return failures[0] if all(isinstance(failure, whole) for failure in failures) or not answers.failed else None

    def _findings(self, lookup: Lookup, not_searched: dict[str, str], down: Exception | None = None) -> Findings:
        troubles = [trouble for trouble in self.troubles if lookup.banks is None or trouble[0] in lookup.banks]
        findings = lookup.findings(
            self.offset,
            self.limit,
            unread=[bank for bank, synced_at, _, _ in troubles if not synced_at],
            updating=not self.is_current or any(synced_at and not error for _, synced_at, error, _ in troubles),
        )
        not_read = {bank: error for bank, _, error, _ in troubles if error}
        findings.failed = not_searched | not_read
        if down := down or self.sync_error:
            findings.warnings.append(f"These hits come from our own copy of the pages. {down}")
            return findings
        for bank, error in list(findings.failed.items())[:MAX_NAMED_FAILURES]:
            how = "could not be read, so hits may be missing" if bank in not_read else "was searched by words only"
            findings.warnings.append(f"The bank “{bank}” {how}. {error}")
        if (more := len(findings.failed) - MAX_NAMED_FAILURES) > 0:
            findings.warnings.append(f"{counted(more, 'more bank')} failed too.")
        return findings
