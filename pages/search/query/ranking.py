"""The order of the hits: our scores for words, fused with Hindsight's ranks for meaning."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import tantivy

from pages.search.index import entries
from pages.search.query import matching
from pages.search.query.matching import CompiledQuery, all_of, one_of, word_in
from pages.search.query.parsing import Query

#: What the first of Hindsight's hits in a bank adds, where our best score is 1. Keywords carry little meaning.
SENTENCE_SHARE, KEYWORD_SHARE = 0.5, 0.1
#: Hindsight fills its list whatever was asked, so only its top says that a page is about the query.
MEANING_RANKS = 3
#: How many hits by meaning alone are shown, and how many after pages that hold every keyword.
MAX_BY_MEANING, MAX_BESIDE_KEYWORDS = 6, 2
#: After this many hits come up to three that complete the word in other ways.
LEADERS, OTHER_COMPLETIONS = 2, 3


@dataclass
class Ranked:
    key: int
    address: tantivy.DocAddress
    score: float
    by_words: bool = True
    by_meaning: bool = False
    #: The word for whose sake the page was moved up.
    completion: str = ""


def by_words(searcher: tantivy.Searcher, plan: CompiledQuery, limit: int) -> tuple[list[Ranked], int]:
    """The best pages, and how many match."""
    found = searcher.search(plan.clause, limit)
    return _ranked(searcher, found.hits), found.count  # type: ignore[attr-defined]


def among(searcher: tantivy.Searcher, keys: Collection[int]) -> list[Ranked]:
    return _ranked(searcher, searcher.search(one_of("key", [*keys]), len(keys)).hits)


def fuse(
    searcher: tantivy.Searcher,
    query: Query,
    plan: CompiledQuery,
    ours: list[Ranked],
    theirs: Mapping[str, Sequence[str]],
) -> list[Ranked]:
    """`theirs` has each bank's page ids in Hindsight's order. Its scores differ between versions, and are not used."""
    turns = zip_longest(*([entries.number(bank, page) for page in pages] for bank, pages in theirs.items()))
    ranks = {key: rank for rank, keys in enumerate(turns) for key in keys if key is not None}
    if not ranks:
        return ours
    hits = {hit.key: hit for hit in ours}
    suggested = one_of("key", [*ranks])
    for hit in _ranked(searcher, searcher.search(all_of(plan.clause, suggested), len(ranks)).hits):
        hits.setdefault(hit.key, hit)
    in_scope = _ranked(searcher, searcher.search(all_of(plan.scope, suggested), len(ranks)).hits)
    order = {key: at for at, key in enumerate(ranks)}
    others = sorted((hit for hit in in_scope if hit.key not in hits), key=lambda hit: order[hit.key])
    exact_first = bool(ours) and not query.is_sentence and not plan.partial
    room = MAX_BESIDE_KEYWORDS if exact_first else MAX_BY_MEANING
    for hit in [hit for hit in others if ranks[hit.key] < MEANING_RANKS][:room]:
        hits[hit.key] = Ranked(hit.key, hit.address, 0.0, by_words=False)
    top = max((hit.score for hit in ours), default=0) or 1
    share = KEYWORD_SHARE if exact_first else SENTENCE_SHARE
    for hit in hits.values():
        rank = ranks.get(hit.key)
        hit.by_meaning = rank is not None and rank < MEANING_RANKS
        hit.score = hit.score / top + (0 if rank is None else share * 2 / (2 + rank))
    return sorted(hits.values(), key=lambda hit: (exact_first and not hit.by_words, -hit.score))


def vary(searcher: tantivy.Searcher, query: Query, plan: CompiledQuery, hits: list[Ranked]) -> list[Ranked]:
    """Keeps `counter` from burying `counterexample`: the rarest completions each get a place near the top."""
    if not plan.completions:
        return hits
    named = all_of(plan.scope, matching.beginning("name", "".join(query.terms[0].words), 1.0))
    in_name = {hit.key for hit in _ranked(searcher, searcher.search(named, len(hits) or 1).hits)}
    keep = max([LEADERS, *(at for at, hit in enumerate(hits[:10], 1) if hit.key in in_name)])
    head = {hit.key: hit for hit in hits[:keep] if hit.by_words}
    rest = {hit.key: hit for hit in hits if hit.key not in head}
    for word in plan.completions:
        if len(head) >= keep + OTHER_COMPLETIONS:
            break
        best = searcher.search(all_of(plan.scope, word_in("words", word)), 1, count=False)
        for found in _ranked(searcher, best.hits):
            hit = head.setdefault(found.key, rest.pop(found.key, found))
            hit.completion = hit.completion or word
    return [*head.values(), *rest.values()]


def _ranked(searcher: tantivy.Searcher, hits: list[tuple[float, tantivy.DocAddress]]) -> list[Ranked]:
    keys = searcher.fast_field_values("key", [address for _, address in hits])
    return [Ranked(int(key or 0), address, score) for key, (score, address) in zip(keys, hits, strict=True)]
