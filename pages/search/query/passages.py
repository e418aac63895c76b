"""Finds the query's words in a text, and the passage of a page that shows most of them."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from operator import attrgetter
from typing import NamedTuple

from pages.search.index import analysis

LENGTH = 220
#: How much comes before the first match. Little, so that the match still shows where a narrow row cuts the passage.
LEAD = 40
#: A passage is chosen among so many places of so many of the query's words, however often a page holds them.
PLACES, PLACED_WORDS = 4, 2
#: A word's letters may turn up inside other words this often before we stop looking for it.
MAX_CANDIDATES = 3000

_UNUSUAL = re.compile(r"[^\x00-\x5e\x60-\x7f]")
_RUN = re.compile(r"[^\W_]+")

#: Text in pieces, each with whether it is highlighted.
Marked = list[tuple[str, bool]]


@dataclass(frozen=True)
class Needle:
    #: Needles that stand for the same word of the query share a group.
    group: str
    words: tuple[str, ...]
    weight: float
    stemmed: bool = False
    prefix: bool = False
    names_only: bool = False
    _fits: dict[str, tuple[int, float] | None] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def root(self) -> str:
        """What every match begins with."""
        word = self.words[0]
        if not self.stemmed:
            return word
        root = analysis.stem(word)
        while not word.startswith(root):
            root = root[:-1]
        return (root[:-1] if len(root) > 3 and root[-1] in "eiy" else root) or word

    @cached_property
    def pattern(self) -> re.Pattern[str] | None:
        """Of a phrase."""
        is_phrase = len(self.words) > 1 or analysis.is_unspaced(self.words[0])
        return re.compile(r"\W*".join(map(re.escape, self.words))) if is_phrase else None

    @cached_property
    def unstemmed(self) -> "Needle":
        return Needle(self.group, self.words, self.weight)

    def fit(self, token: str) -> tuple[int, float] | None:
        """How much of a token, from its start, is this word, and what the match is worth."""
        if token not in self._fits:
            word = self.words[0]
            pieces = [found[0] for pattern in (analysis.PART, _RUN) if (found := pattern.match(token))] + [token]
            forms = {piece: analysis.fold(piece).replace("_", "")[: analysis.MAX_WORD] for piece in pieces}.items()
            fits = [
                (len(p), self.weight) for p, form in forms if form == word or (self.prefix and form.startswith(word))
            ]
            if self.stemmed and not fits:
                fits = [(len(p), self.weight * 0.6) for p, form in forms if analysis.stem(form) == analysis.stem(word)]
            self._fits[token] = next(iter(fits), None)
        return self._fits[token]


class Match(NamedTuple):
    start: int
    end: int
    group: str
    weight: float


@dataclass(frozen=True)
class Passage:
    anchor: str
    heading: str
    text: Marked


def highlight(text: str, needles: Sequence[Needle]) -> Marked:
    return _marked(text, _Text(text).matches(needles, 0, len(text)), 0, len(text))


def weight_in(text: str, needles: Sequence[Needle]) -> float:
    """Of the query's words that the text holds, each counted once."""
    matches = sorted(_Text(text).matches(needles, 0, len(text)), key=attrgetter("weight"))
    return sum({match.group: match.weight for match in matches}.values())


class PageText:
    """A page's sections, each as anchor, heading and text, made ready to have passages picked from them."""

    def __init__(self, sections: Sequence[tuple[str, str, str]]) -> None:
        texts = [f"{heading}: {body}" if heading and body else heading or body for _, heading, body in sections]
        self._headings = [(anchor, heading) for anchor, heading, _ in sections]
        self._starts = [0, *accumulate(len(text) + 1 for text in texts)]
        self._top = next((body for _, _, body in sections if body), "")[: 2 * LENGTH]
        self._text = _Text("\n".join(texts))

    def best(self, needles: Sequence[Needle]) -> Passage:
        """Of the places that hold one of the rarest words, the one with most others near it. Else the page's top."""
        text, starts = self._text, self._starts
        needles = sorted(
            (needle for needle in needles if not needle.names_only), key=attrgetter("weight"), reverse=True
        )
        needles = [needle for needle in needles if needle.root in text.folded]

        def worth(place: Match) -> float:
            at = bisect_right(starts, place.start) - 1
            total = place.weight
            if others := [needle for needle in reversed(needles) if needle.group != place.group]:
                start, stop = max(starts[at], place.start - LEAD), min(place.start + LENGTH - LEAD, starts[at + 1])
                near = text.original[start:stop].lower()
                total += sum({needle.group: needle.weight for needle in others if needle.root in near}.values())
            in_heading = place.start < starts[at] + len(self._headings[at][1])
            return total * (1.1 if in_heading else 1) + place.weight / 100

        first = max(text.places(needles), key=worth, default=None)
        if first is None:
            return Passage("", "", excerpt(self._top, []))
        at = bisect_right(starts, first.start) - 1
        anchor, heading = self._headings[at]
        after_heading = starts[at] + (len(heading) + 2 if heading else 0)
        begin = after_heading if first.start >= after_heading else starts[at]
        return Passage(anchor, heading, text.window(needles, first, begin, starts[at + 1] - 1))


def excerpt(text: str, needles: Sequence[Needle]) -> Marked:
    searched = _Text(text)
    needles = [needle for needle in needles if not needle.names_only]
    places = searched.places(needles) if len(text) > LENGTH else []
    return searched.window(needles, min(places, default=Match(0, 0, "", 0)), 0, len(text))


def unmarked(text: Marked) -> str:
    return "".join(piece for piece, _ in text)


def _marked(text: str, matches: Sequence[Match], start: int, stop: int) -> Marked:
    pieces: Marked = []
    at = start
    for match in matches:
        if match.end <= at or match.start >= stop:
            continue
        end = min(match.end, stop)
        if match.start <= at and pieces:
            pieces[-1] = (pieces[-1][0] + text[at:end], True)
        else:
            pieces += [(text[at : match.start], False), (text[max(at, match.start) : end], True)]
        at = end
    return [piece for piece in [*pieces, (text[at:stop], False)] if piece[0]]


@lru_cache(maxsize=4096)
def _folded_character(character: str) -> str:
    return "" if character == "_" else " " if character.isspace() else analysis.fold(character)


class _Text:
    """A text, and beside it the same as the index sees it and without underscores, which is where words are sought."""

    def __init__(self, original: str) -> None:
        self.original = original
        # Folding changes lengths: these are the offsets at which the two texts fall in step again.
        self._original_marks, self._folded_marks = [0], [0]
        self.folded = _UNUSUAL.sub(self._fold, original).lower()

    def places(self, needles: Sequence[Needle]) -> list[Match]:
        """A few matches of each of the first few words that are here at all."""
        found: list[Match] = []
        groups: set[str] = set()
        for needle in needles:
            if len(groups) == PLACED_WORDS and needle.group not in groups:
                continue
            if more := [*islice(self._find(needle, 0, len(self.folded)), PLACES)]:
                groups.add(needle.group)
                found += more
            if len(more) == PLACES and needle.stemmed:
                # The word's other forms must not crowd out the very word.
                found += islice(self._find(needle.unstemmed, 0, len(self.folded)), 1)
        return found

    def matches(self, needles: Sequence[Needle], start: int, stop: int) -> list[Match]:
        start, stop = (_carry(at, self._original_marks, self._folded_marks) for at in (start, stop))
        here = self.folded[start:stop]
        return sorted(match for needle in needles if needle.root in here for match in self._find(needle, start, stop))

    def window(self, needles: Sequence[Needle], first: Match, begin: int, end: int) -> Marked:
        text = self.original
        start = max(begin, first.start - LEAD)
        if start > begin:
            start = text.find(" ", start, first.start) + 1 or start
        stop = min(end, max(start + LENGTH, first.end), start + 2 * LENGTH)
        if stop < end and (space := text.rfind(" ", max(first.end, stop - 30), stop + 1)) > 0:
            stop = space
        marked = _marked(text, self.matches(needles, start, stop), start, stop)
        return [("…", False)] * (start > begin) + marked + [("…", False)] * (stop < end)

    def _fold(self, found: re.Match[str]) -> str:
        folded = _folded_character(found[0])
        if len(folded) != 1:
            self._folded_marks.append(self._folded_marks[-1] + found.start() - self._original_marks[-1] + len(folded))
            self._original_marks.append(found.end())
        return folded

    def _find(self, needle: Needle, at: int, stop: int) -> Iterator[Match]:
        text, at = self.original, at - 1
        for _ in range(MAX_CANDIDATES):
            if (at := self.folded.find(needle.root, at + 1, stop)) < 0:
                return
            start = _carry(at, self._folded_marks, self._original_marks)
            if not _begins_word(text, start):
                continue
            if needle.pattern is None:
                token = analysis.TOKEN.match(text, start, start + 2 * analysis.MAX_WORD)
                if token and (fit := needle.fit(token[0])):
                    yield Match(start, start + fit[0], needle.group, fit[1])
            elif phrase := needle.pattern.match(self.folded, at):
                end = _carry(phrase.end() - 1, self._folded_marks, self._original_marks) + 1
                rest = _RUN.match(text, end, end + analysis.MAX_WORD) if needle.prefix else None
                if needle.prefix or _begins_word(text, end):
                    yield Match(start, rest.end() if rest else end, needle.group, needle.weight)


def _carry(offset: int, marks: list[int], other_marks: list[int]) -> int:
    at = bisect_right(marks, offset) - 1
    return other_marks[at] + offset - marks[at]


def _begins_word(text: str, at: int) -> bool:
    """Also true at a hump of CamelCase, and where letters and digits meet."""
    before, here = text[at - 1 : at], text[at : at + 1]
    if before.islower() and here.islower():
        return False
    return (
        not (before.isalnum() and here.isalnum())
        or (here.isupper() and (not before.isupper() or text[at + 1 : at + 2].islower()))
        or before.isdigit() != here.isdigit()
        or analysis.is_unspaced(here)
        or analysis.is_unspaced(before)
    )
