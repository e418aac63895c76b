"""Which statements of the pages that cite a repo answer a query best, and so which files it leads to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import tantivy
from tantivy import Occur
from tantivy import Query as Clause

from pages.search.index import analysis, statements
from pages.search.index.store import Snapshot
from pages.search.query import ranking
from pages.search.query.matching import CompiledQuery, all_of, any_of, one_of, unscored, word_in
from pages.search.query.parsing import COMMON_WORDS, Query
from pages.search.query.ranking import Ranked

CANDIDATES = 150
#: So many of the best files are named before any other: their pages are hits even if they lack a keyword.
LEADING_FILES = 5
#: What a match is worth in a path or a heading, and with all the keywords, as a factor on its BM25 score.
TITLE, ALL_KEYWORDS = 0.7, 0.1
#: What is added for being about the very name or path that was typed. No BM25 score comes near it.
SUBJECT_POINTS = 10_000.0
#: A file that changed often is likely to be sought again: each commit that its entry cites adds this share.
PER_COMMIT = 0.25
#: The factor for a statement that is no file's entry, where the query seeks an explanation or is keywords.
EXPLANATION, KEYWORDS = 2.5, 2.0
#: What the rank of such a statement's whole page adds, where the best statement has 1.
PAGE_SHARE = 0.2


class _Found(NamedTuple):
    #: How surely it is about what was typed, and no mere mention. That goes before any score.
    aptness: float
    score: float
    page: int
    address: tantivy.DocAddress
    is_file_entry: bool


class Locator:
    def __init__(self, snapshot: Snapshot, query: Query, plan: CompiledQuery, hits: Sequence[Ranked]) -> None:
        self._pages, self._searcher, self._query, self._plan = snapshot.searcher, snapshot.statements, query, plan
        self._found = self._search() if query.has_words and self._citing(hits) else []
        self._leading = [found for found in self._found if found.is_file_entry][:LEADING_FILES]
        self._by_page: dict[int, list[_Found]] = defaultdict(list)
        for found in self._found:
            self._by_page[found.page].append(found)

    def missing_from(self, hits: Sequence[Ranked]) -> list[Ranked]:
        """The pages of the best statements that are not among the hits."""
        keys = {found.page for found in [*self._found[:LEADING_FILES], *self._leading]} - {hit.key for hit in hits}
        return ranking.among(self._pages, keys) if keys else []

    def reorder(self, hits: Sequence[Ranked]) -> list[Ranked]:
        """The pages that cite a repo trade places with each other, and all others keep theirs."""
        if not (self._found and hits):
            return [*hits]
        top_page, top_statement = max(hit.score for hit in hits), max(one.score for one in self._found)

        def worth(hit: Ranked) -> tuple[float, float]:
            whole = PAGE_SHARE * hit.score / (top_page or 1)
            if hit.key not in self._by_page:
                return 0, whole
            best = self._by_page[hit.key][0]
            return best.aptness, best.score / (top_statement or 1) + (0 if best.is_file_entry else whole)

        citing = self._citing(hits)
        in_order = iter(sorted((hit for hit in hits if hit.key in citing), key=worth, reverse=True))
        return [next(in_order) if hit.key in citing else hit for hit in hits]

    def best_in(self, hit: Ranked) -> statements.Statement | None:
        """A page's best statement. The files of its other entries follow its own, if they are among the leading."""
        if hit.key not in self._by_page:
            return None
        best, *others = self._by_page[hit.key]
        others = [one for one in others if one in self._leading] if best in self._leading else others[:2]
        also = [statements.read(self._searcher, one.address).files[0] for one in others if one.is_file_entry]
        statement = statements.read(self._searcher, best.address)
        return replace(statement, files=[*dict.fromkeys([*statement.files, *also])])

    def _citing(self, hits: Sequence[Ranked]) -> set[int]:
        flags = self._pages.fast_field_values("cites", [hit.address for hit in hits])
        return {hit.key for hit, flag in zip(hits, flags, strict=True) if flag}

    def _search(self) -> list[_Found]:
        hits = self._searcher.search(self._clause(), CANDIDATES, count=False).hits
        addresses = [address for _, address in hits]
        keys, commits = (self._searcher.fast_field_values(name, addresses) for name in ("key", "commits"))
        query = self._query
        found, other = [], EXPLANATION if query.seeks_explanation else 1 if query.is_sentence else KEYWORDS
        for (points, address), key, cited in zip(hits, keys, commits, strict=True):
            is_entry = (cited or 0) >= 0
            factor = 1 + PER_COMMIT * (cited or 0) if is_entry else other
            subjects, score = divmod(points, SUBJECT_POINTS)
            aptness = subjects and subjects + is_entry / 2
            found.append(_Found(aptness, score * factor, int(key or 0), address, is_entry))
        return sorted(found, key=lambda one: (-one.aptness, -one.score))

    def _clause(self) -> Clause:
        """Any of several words will do, since few entries hold them all. A lone one is matched as in a page."""
        query, plan = self._query, self._plan
        words = (word for term in query.terms for word in (*term.words, *term.parts) if word not in COMMON_WORDS)
        stems = [*dict.fromkeys(map(analysis.stem, words))][:100]
        clauses = [
            word_in(name, stem, weight) for stem in stems for name, weight in (("stems", 1), ("headings", TITLE))
        ]
        typed = query.text.strip("`").removeprefix("./").removesuffix("()")
        clauses += [
            Clause.const_score_query(one_of("subjects", [name]), SUBJECT_POINTS)
            for name in (typed, analysis.fold(typed), statements.page_subject(typed))
        ]
        if len(query.terms) < 2:
            return Clause.boolean_query([(Occur.Must, plan.clause), (Occur.Should, any_of(*clauses))])
        if not query.is_sentence:
            clauses.append(Clause.boost_query(plan.clause, ALL_KEYWORDS))
        return all_of(unscored(plan.scope), any_of(*clauses))
