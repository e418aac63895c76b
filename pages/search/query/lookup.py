"""One query against our own index. Nothing here asks Hindsight."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import tantivy

from dashboard.banks import authors, transcripts
from dashboard.hindsight.types import Hit, Memory
from pages.search.index import analysis, citations, entries
from pages.search.index.store import Snapshot
from pages.search.query import matching, passages, ranking
from pages.search.query.locating import Locator
from pages.search.query.parsing import MAX_CHARACTERS, MAX_TERMS, Query
from pages.search.results import Coverage, Result, SearchResults

#: How far down our list Hindsight's ranks can still change the order.
DEPTH = 50
MEMORY_TITLE = 80
MEMORY_TURNS = 3
#: The same pages come up at one keystroke after another, so the latest few stay unpacked, unless they are long.
KEPT_PAGES, KEPT_CHARACTERS = 48, 20_000

_kept: dict[object, tuple[entries.IndexedPage, passages.PageText]] = {}


def banks_named(query: Query, bank: str, known: Iterable[str]) -> list[str] | None:
    """The banks to search, or None for all. `bank:app` is the bank of that id, or else all that have it in theirs."""
    if not query.banks:
        return [bank] if bank else None
    known, found = sorted(known), []
    for name in query.banks:
        wanted = analysis.fold(name)
        found += (
            [each for each in known if each == name]
            or [each for each in known if analysis.fold(each) == wanted]
            or [each for each in known if wanted in analysis.fold(each)]
        )
    return list(dict.fromkeys(found))


def _opened(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> tuple[entries.IndexedPage, passages.PageText]:
    [version] = searcher.fast_field_values("version", [address])
    if opened := _kept.get(version):
        return opened
    entry = entries.read(searcher, address)
    opened = replace(entry, sections=[]), passages.PageText(entry.sections)
    if sum(len(text) for _, _, text in entry.sections) <= KEPT_CHARACTERS:
        _kept[version] = opened
        for oldest in list(_kept)[:-KEPT_PAGES]:
            _kept.pop(oldest, None)
    return opened


class Lookup:
    def __init__(self, snapshot: Snapshot, query: Query, banks: Sequence[str] | None, depth: int) -> None:
        self.snapshot, self.searcher, self.query, self.banks = snapshot, snapshot.searcher, query, banks
        self.plan = matching.plan(self.searcher, query, banks)
        self.hits, self.total = ([], 0) if query.is_empty else ranking.by_words(self.searcher, self.plan, depth)
        self.locator = Locator(snapshot, query, self.plan, self.hits)
        located = self.locator.missing_from(self.hits)
        self.hits += located
        self.total = max(self.total, len(self.hits))

    def as_meant(self) -> Query:
        """With our respellings, since Hindsight makes nothing of a typo."""
        meant = self.plan.respelled
        return replace(self.query, text=" ".join(meant.get(word.lower(), word) for word in self.query.text.split()))

    def any_word(self) -> tantivy.Query:
        """Matches everything, and scores what holds words of the query."""
        words = (word for term in self.query.terms for word in term.words)
        stems = [matching.word_in("stems", analysis.stem(word)) for word in words]
        return matching.any_of(matching.unscored(tantivy.Query.all_query()), *stems)

    def best_banks(self) -> list[str]:
        return list(dict.fromkeys(entries.read(self.searcher, hit.address).bank for hit in self.hits[:20]))

    def is_behind(self, bank: str, hits: Sequence[Hit]) -> bool:
        """Whether Hindsight has just named a page that we lack, or hold in an older text."""
        hits = hits[: ranking.MEANING_RANKS]
        keys = matching.one_of("key", [entries.number(bank, hit.id) for hit in hits])
        held = (entries.read(self.searcher, address) for _, address in self.searcher.search(keys, len(hits) + 1).hits)
        written = {entry.id: entry.written for entry in held}
        return any(
            hit.id not in written or (hit.updated_at and hit.updated_at.timestamp() > written[hit.id]) for hit in hits
        )

    def fuse(self, theirs: Mapping[str, Sequence[Hit]]) -> None:
        ids = {bank: [hit.id for hit in hits] for bank, hits in theirs.items()}
        self.hits = ranking.fuse(self.searcher, self.query, self.plan, self.hits, ids)

    def results(self, offset: int, limit: int, coverage: Coverage) -> SearchResults:
        hits = ranking.vary(self.searcher, self.query, self.plan, self.locator.reorder(self.hits))
        return SearchResults(
            self.query,
            coverage,
            pages=[self._page(hit) for hit in hits[offset : offset + limit]],
            total=self.total + sum(not hit.by_words for hit in hits),
            remarks=self._remarks(coverage),
        )

    def memory(self, bank: str, memory: Memory) -> Result:
        text = " ".join(memory.text.split())
        snippet = passages.excerpt(text, self.plan.needles)
        return Result(
            kind="memory",
            bank=bank,
            id=memory.id,
            title=[(text if len(text) <= MEMORY_TITLE else f"{text[: MEMORY_TITLE - 1]}…", False)],
            snippet=snippet,
            by_words=any(marked for _, marked in snippet),
            by_meaning=True,
            files=citations.named_files(text),
            type=memory.type,
            document=memory.document_id,
            turns=self._turns(memory),
        )

    def merged(self, recalled: Mapping[str, Sequence[Memory]]) -> list[Result]:
        """By the query's words, then by rank in their bank. Hindsight's scores do not compare between banks."""
        ranked = [(at, self.memory(bank, memory)) for bank, own in recalled.items() for at, memory in enumerate(own)]
        ranked.sort(
            key=lambda pair: (-passages.weight_in(passages.unmarked(pair[1].snippet), self.plan.needles), pair[0])
        )
        return [hit for _, hit in ranked]

    def _turns(self, memory: Memory) -> list[tuple[str, passages.Marked]]:
        turns = transcripts.read(memory.text, from_agent=authors.is_conversation(memory))
        said = [(turn.role.capitalize(), turn.text) for turn in turns if turn.text and turn.role != "system"]
        said = said or [("Tools", tool) for turn in turns for tool in turn.tools]
        said = said or [(turn.role.capitalize(), turn.text) for turn in turns]
        shown = [(speaker, passages.excerpt(" ".join(text.split()), self.plan.needles)) for speaker, text in said]
        first = next((at for at, (_, text) in enumerate(shown) if any(marked for _, marked in text)), 0)
        return shown[first : first + MEMORY_TURNS]

    def _page(self, hit: ranking.Ranked) -> Result:
        entry, page = _opened(self.searcher, hit.address)
        needles = self.plan.needles
        if hit.completion:
            needles = [*needles, passages.Needle(needles[0].group, (hit.completion,), weight=100)]
        if statement := self.locator.best_in(hit):
            found = passages.PageText([("", statement.heading, statement.text)]).best(self.plan.needles)
            passage = passages.Passage(statement.anchor, statement.heading, found.text)
        else:
            passage = page.best(needles)
        return Result(
            kind="page",
            bank=entry.bank,
            id=entry.id,
            title=passages.highlight(entry.name, needles),
            snippet=passage.text,
            by_words=hit.by_words and self.query.has_words,
            by_meaning=hit.by_meaning,
            folder="/".join(entry.folders),
            section=passage.heading,
            anchor=passage.anchor,
            files=statement.files if statement else citations.named_files(passages.unmarked(passage.text)),
            statement=statement,
        )

    def _remarks(self, coverage: Coverage) -> list[str]:
        query, plan = self.query, self.plan
        if query.is_empty:
            return ["That has no letter or digit to search for." if query.typed else "Type a word to search for."]
        if self.banks == []:
            return [f"No bank is called “{'” or “'.join(query.banks)}”."]
        remarks = []
        if query.shortened:
            remarks.append(f"Only the first {MAX_CHARACTERS:,} characters, and {MAX_TERMS} words of them, were used.")
        no_page = "No page" if coverage.complete else "No page indexed so far"
        if not self.total:
            filtered = " within these filters" if query.tags or query.folders else ""
            remarks.append(f"{no_page} has these words{filtered}." if query.has_words else f"{no_page} fits that.")
        elif plan.partial:
            remarks.append(f"{no_page} has all of these words; these have some.")
        if self.total:
            remarks += [f"{no_page} has “{typed}”; showing “{meant}”." for typed, meant in plan.respelled.items()]
        return remarks
