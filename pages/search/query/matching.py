"""Turns a parsed query into one for the index, and notes which words to highlight."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tantivy import Occur, Searcher
from tantivy import Query as Clause

from pages.search.index import analysis
from pages.search.index.entries import SCHEMA, folder_words
from pages.search.query import spelling
from pages.search.query.parsing import COMMON_WORDS, Query, Term
from pages.search.query.passages import Needle

MAX_COMPLETIONS = 32
#: Only so many unknown words of one query are respelled, since each takes a walk through the index's words.
MAX_RESPELLED = 4
#: The index's count of a word includes deleted pages, but hardly so many that none is left.
SURELY_PRESENT = 50
#: A beginning this long says which word is meant, so a rare completion may count as much as its rarity suggests.
TELLING_PREFIX = 5

# What a match is worth, as a factor on its BM25 score.
NAME, HEADING, COMPLETED, SWAPPED, RESPELLED, SCATTERED = 2.0, 0.5, 0.7, 0.6, 0.4, 0.3
# What is added for a word exactly as typed, and for a name that holds the beginning that was typed.
EXACT_POINTS, NAME_POINTS = 4.0, 10.0


@dataclass
class CompiledQuery:
    clause: Clause
    #: The filters and the quoted phrases, which also bind the hits that Hindsight suggests.
    scope: Clause
    needles: list[Needle] = field(default_factory=list)
    #: No page holds all the keywords, so pages with some of them match.
    partial: bool = False
    #: Each word that no page holds, and the one searched for instead.
    respelled: dict[str, str] = field(default_factory=dict)
    #: Where the query is one word that may be unfinished: the longer words that it begins, the rarest first.
    completions: list[str] = field(default_factory=list)


def plan(searcher: Searcher, query: Query, banks: Sequence[str] | None) -> CompiledQuery:
    return _Planner(searcher, query, banks).plan()


def all_of(*clauses: Clause) -> Clause:
    return Clause.boolean_query([(Occur.Must, clause) for clause in clauses])


def any_of(*clauses: Clause) -> Clause:
    return Clause.boolean_query([(Occur.Should, clause) for clause in clauses])


def unscored(clause: Clause) -> Clause:
    return Clause.const_score_query(clause, 0.0)


def one_of(name: str, values: Sequence[object]) -> Clause:
    return unscored(Clause.term_set_query(SCHEMA, name, values))


def word_in(name: str, word: str, weight: float = 1.0) -> Clause:
    return Clause.boost_query(Clause.term_query(SCHEMA, name, word, "freq"), weight)


def _phrase(name: str, words: Sequence[str]) -> Clause:
    return Clause.phrase_query(SCHEMA, name, [*words]) if len(words) > 1 else word_in(name, words[0])


def beginning(name: str, prefix: str, points: float) -> Clause:
    return Clause.const_score_query(Clause.fuzzy_term_query(SCHEMA, name, prefix, distance=0, prefix=True), points)


def _best(clauses: Sequence[Clause]) -> Clause:
    return Clause.disjunction_max_query(clauses)


class _Planner:
    def __init__(self, searcher: Searcher, query: Query, banks: Sequence[str] | None) -> None:
        self.searcher = searcher
        self.query = query
        self.needles: list[Needle] = []
        self.respelled: dict[str, str] = {}
        self.completions: list[str] = []
        self.commonest: dict[str, list[str]] = {}
        self.respellings_left = MAX_RESPELLED
        self.filters = [] if banks is None else [one_of("bank", banks)]
        self.filters += [one_of("tags", [analysis.label(tag)]) for tag in query.tags]
        if folders := [words for folder in query.folders if (words := folder_words([folder]))]:
            self.filters.append(unscored(any_of(*(_phrase("folders", words) for words in folders))))

    def plan(self) -> CompiledQuery:
        quoted = [self._quoted(words) for words in self.query.phrases]
        scope = all_of(*self.filters, *quoted) if self.filters or quoted else unscored(Clause.all_query())
        made = CompiledQuery(
            scope, unscored(scope), self.needles, respelled=self.respelled, completions=self.completions
        )
        if self.query.is_sentence:
            made.clause = all_of(scope, any_of(*self._sentence()))
        elif terms := [self._keyword(term) for term in self.query.terms]:
            made.clause = all_of(scope, *terms)
            if len(terms) > 1 and not self._exists(made.clause):
                made.clause, made.partial = all_of(scope, any_of(*terms)), True
            elif len(terms) > 1 and len(words := analysis.words(self.query.text)) > 1:
                together = any_of(_phrase("words", words), _phrase("name", words))
                made.clause = Clause.boolean_query([(Occur.Must, made.clause), (Occur.Should, together)])
        return made

    def _exists(self, clause: Clause) -> bool:
        """Asked of the pages in scope: the index's own counts include other banks, and deleted pages."""
        return bool(self.searcher.search(all_of(unscored(clause), *self.filters), 1, count=False).hits)

    def _holds(self, word: str) -> bool:
        pages = self.searcher.doc_freq("words", word)
        return pages > 0 and ((pages > SURELY_PRESENT and not self.filters) or self._exists(word_in("words", word)))

    def _rarity(self, word: str) -> float:
        pages = self.searcher.doc_freq("words", word)
        return math.log(1 + (max(self.searcher.num_docs - pages, 0) + 0.5) / (pages + 0.5))

    def _mark(self, group: str, words: Sequence[str], weight: float, **how: bool) -> None:
        self.needles.append(Needle(group, tuple(words), weight * sum(map(self._rarity, words)), **how))

    def _quoted(self, words: Sequence[str]) -> Clause:
        self._mark(" ".join(words), words, 2.0)
        return any_of(_phrase("words", words), Clause.boost_query(_phrase("name", words), NAME))

    def _stemmed(self, word: str, name_weight: float = NAME) -> Clause:
        stem = analysis.stem(word)
        return any_of(word_in("stems", stem), word_in("name", stem, name_weight), word_in("headings", stem, HEADING))

    def _sentence(self) -> list[Clause]:
        """Plain BM25 over stems. Paths and the like count by their words, and once more where they stand whole."""
        clauses = []
        words: dict[str, bool] = {}
        for term in self.query.terms:
            if len(term.words) > 1:
                self._mark(" ".join(term.words), term.words, 0.5)
                clauses.append(Clause.boost_query(_phrase("words", term.words), 0.5))
            if len(term.words) == 1 or not analysis.is_unspaced(term.words[0]):
                words |= {word: term.unfinished for word in (*term.words, *term.parts) if word not in COMMON_WORDS}
        for word, unfinished in [*words.items()][:100]:
            if self.searcher.doc_freq("stems", analysis.stem(word)):
                self._mark(word, [word], 1.0, stemmed=True)
                clauses.append(self._stemmed(word, 0.5))
            elif others := (unfinished and self._completions(word)) or self._respellings(word, unfinished=False):
                clauses.append(Clause.boost_query(_best(others), 0.5))
        self.respelled.clear()
        return clauses

    def _keyword(self, term: Term) -> Clause:
        clause = self._spellings(term)
        return any_of(clause, beginning("words", term.private, NAME_POINTS)) if term.private else clause

    def _spellings(self, term: Term) -> Clause:
        whole = "".join(term.words)[: analysis.MAX_WORD]
        if analysis.is_unspaced(whole):
            return self._quoted(term.words)
        clauses = [self._compound(term)] if len(term.words) > 1 else []
        if clauses and self._exists(clauses[0]):
            return clauses[0]
        clauses += self._single(whole, unfinished=term.unfinished)
        if term.parts and term.parts != (whole,) and not self._exists(_best(clauses)):
            parts = [_best(self._single(part, unfinished=part == term.parts[-1])) for part in term.parts]
            clauses.append(Clause.boost_query(all_of(*parts), SCATTERED))
        return _best(clauses)

    def _compound(self, term: Term) -> Clause:
        """The words side by side, whatever joins them, or run together: `page_id` also finds `pageId`."""
        *first, last = term.words
        whole = "".join(term.words)
        self._mark(whole, term.words, 0.7, prefix=True)
        exact = _best([self._quoted(term.words), word_in("words", whole)])
        # A phrase prefix tries only 50 completions, too few for a letter or two.
        begun = (
            Clause.phrase_prefix_query(SCHEMA, "words", [*term.words])
            if len(last) > 3
            else Clause.regex_phrase_query(SCHEMA, "words", [*map(re.escape, first), f"{re.escape(last)}.*"])
        )
        return any_of(exact, Clause.const_score_query(any_of(begun, beginning("words", whole, 1.0)), 1.0))

    def _single(self, word: str, *, unfinished: bool) -> list[Clause]:
        """The ways in which a page may hold the word. The best one counts."""
        self._mark(word, [word], 1.0, stemmed=True)
        exact = word_in("words", word)
        clauses = [any_of(self._stemmed(word), exact, Clause.const_score_query(exact, EXACT_POINTS))]
        known = self._holds(word)
        if unfinished or not known:
            clauses += self._completions(word)
        if not known:
            found = any(map(self._holds, self.commonest.get(word, []))) or self._exists(_best(clauses))
            clauses += self._respellings(word, unfinished=unfinished, only_swaps=found)
        return clauses

    def _completions(self, prefix: str) -> list[Clause]:
        self._mark(prefix, [prefix], 0.5, prefix=True, names_only=len(prefix) == 1)
        in_name = beginning("name", prefix, NAME_POINTS)
        if len(prefix) == 1:
            return [in_name]
        most = MAX_COMPLETIONS if len(prefix) >= TELLING_PREFIX else MAX_COMPLETIONS // 4
        words = [word for word, _ in self.searcher.terms_with_prefix("words", prefix, limit=most)]
        if not words:
            return []
        self.commonest[prefix] = words[:1]
        if len(prefix) < TELLING_PREFIX:
            usual = self._rarity(words[0])
            clauses = [word_in("words", word, COMPLETED * usual / self._rarity(word)) for word in words]
        else:
            clauses = [word_in("words", word, COMPLETED) for word in words]
            if len(self.query.terms) == 1 and not self.query.phrases:
                self.completions += [word for word in reversed(words) if word != prefix]
        # In a sentence the other completions could not change the order, and they are dear to match.
        if len(words) == most and not self.query.is_sentence:
            clauses.append(beginning("words", prefix, 0.01))
        return [any_of(_best(clauses), in_name)]

    def _respellings(self, word: str, *, unfinished: bool, only_swaps: bool = False) -> list[Clause]:
        if not self.respellings_left:
            return []
        self.respellings_left -= 1
        guesses = spelling.guesses(self.searcher, word, unfinished=unfinished)
        for group in [spelling.swaps(self.searcher, word)] if only_swaps else guesses:
            if found := [guess for guess in group if self._holds(guess)]:
                if not only_swaps:
                    self.respelled[word] = found[0]
                clauses = []
                for guess in found:
                    weight = SWAPPED if spelling.is_swap(word, guess) else RESPELLED
                    self._mark(word, [guess], weight, stemmed=not only_swaps)
                    exact = word_in("words", guess)
                    clause = exact if only_swaps else any_of(self._stemmed(guess), exact)
                    clauses.append(Clause.boost_query(clause, weight))
                return clauses
        return []
