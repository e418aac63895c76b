"""Finds the query's words in a text, and the passage of a page that shows most of them."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

from pages.search import analysis

LENGTH = 220
#: How much comes before the first match. Little, so that the match still shows where a narrow row cuts the passage.
LEAD = 40
#: A word that fills a page is only looked at so often.
MAX_PLACES = 40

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
    def pattern(self) -> re.Pattern[str]:
        return re.compile(r"\W*".join(map(re.escape, self.words)))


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
    return _marked(text, _matches(text, needles), 0, len(text))


def best(sections: Sequence[tuple[str, str, str]], needles: Sequence[Needle]) -> Passage:
    """Without a match, the top of the page."""
    texts = [f"{heading}: {body}" if heading and body else heading or body for _, heading, body in sections]
    starts = [0, *accumulate(len(text) + 1 for text in texts)]
    text = "\n".join(texts)
    matches = _matches(text, needles)
    if not matches:
        return Passage("", "", excerpt(next((body for _, _, body in sections if body), ""), []))

    def worth(at: int) -> float:
        section = bisect_right(starts, matches[at].start)
        limit = min(matches[at].start + LENGTH - 2 * LEAD, starts[section])
        weights: dict[str, float] = {}
        for match in matches[at : at + 12]:
            if match.start < limit:
                weights[match.group] = max(match.weight, weights.get(match.group, 0))
        in_heading = matches[at].start < starts[section - 1] + len(sections[section - 1][1])
        return sum(weights.values()) * (1.1 if in_heading else 1) + matches[at].weight / 100

    first = matches[max(range(len(matches)), key=worth)]
    at = bisect_right(starts, first.start) - 1
    anchor, heading, _ = sections[at]
    after_heading = starts[at] + (len(heading) + 2 if heading else 0)
    begin = after_heading if first.start >= after_heading else starts[at]
    return Passage(anchor, heading, _window(text, matches, first, begin, starts[at + 1] - 1))


def excerpt(text: str, needles: Sequence[Needle]) -> Marked:
    matches = _matches(text, needles)
    first = matches[0] if matches and len(text) > LENGTH else Match(0, 0, "", 0)
    return _window(text, matches, first, 0, len(text))


def unmarked(text: Marked) -> str:
    return "".join(piece for piece, _ in text)


def _window(text: str, matches: Sequence[Match], first: Match, begin: int, end: int) -> Marked:
    start = max(begin, first.start - LEAD)
    if start > begin:
        start = text.find(" ", start, first.start) + 1 or start
    stop = min(end, max(start + LENGTH, first.end))
    if stop < end and (space := text.rfind(" ", max(first.end, stop - 30), stop + 1)) > 0:
        stop = space
    return [("…", False)] * (start > begin) + _marked(text, matches, start, stop) + [("…", False)] * (stop < end)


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


class _Folded:
    """A text as the index sees it, without underscores, and the way back from its offsets to the original's."""

    def __init__(self, text: str) -> None:
        self._offsets = [0]
        self._shifts = [0]
        self.text = _UNUSUAL.sub(self._fold, text).lower()

    def _fold(self, found: re.Match[str]) -> str:
        folded = _folded_character(found[0])
        if len(folded) != 1:
            self._shifts.append(self._shifts[-1] + 1 - len(folded))
            self._offsets.append(found.end() - self._shifts[-1])
        return folded

    def original(self, offset: int) -> int:
        return offset + self._shifts[bisect_right(self._offsets, offset) - 1]


def _matches(text: str, needles: Sequence[Needle]) -> list[Match]:
    if not needles:
        return []
    folded = _Folded(text)
    found = [match for needle in needles for match in islice(_find(text, folded, needle), MAX_PLACES)]
    # The other forms of a word may have used up its places before the very word came.
    if len(found) >= MAX_PLACES:
        exact = [Needle(needle.group, needle.words, needle.weight) for needle in needles if needle.stemmed]
        found += [match for needle in exact for match in islice(_find(text, folded, needle), 1)]
    return sorted(found)


def _find(text: str, folded: _Folded, needle: Needle) -> Iterator[Match]:
    at = -1
    word = needle.words[-1]
    while (at := folded.text.find(needle.root, at + 1)) >= 0:
        start = folded.original(at)
        if not _begins_word(text, start):
            continue
        if len(needle.words) > 1 or analysis.is_unspaced(word):
            if phrase := needle.pattern.match(folded.text, at):
                end = folded.original(phrase.end() - 1) + 1
                rest = _RUN.match(text, end) if needle.prefix else None
                if needle.prefix or _begins_word(text, end):
                    yield Match(start, rest.end() if rest else end, needle.group, needle.weight)
            continue
        forms = [
            (form.end(), analysis.fold(form[0]).replace("_", "")[: analysis.MAX_WORD])
            for pattern in (analysis.PART, _RUN, analysis.TOKEN)
            if (form := pattern.match(text, start, start + 2 * analysis.MAX_WORD))
        ]
        if ends := [end for end, form in forms if form == word or (needle.prefix and form.startswith(word))]:
            yield Match(start, ends[0], needle.group, needle.weight)
        elif needle.stemmed and (ends := [end for end, form in forms if analysis.stem(form) == analysis.stem(word)]):
            yield Match(start, ends[0], needle.group, needle.weight * 0.6)


def _begins_word(text: str, at: int) -> bool:
    """Also true at a hump of CamelCase, and where letters and digits meet."""
    before, here, after = text[at - 1 : at], text[at : at + 1], text[at + 1 : at + 2]
    return (
        not (before.isalnum() and here.isalnum())
        or (here.isupper() and (not before.isupper() or after.islower()))
        or before.isdigit() != here.isdigit()
        or analysis.is_unspaced(here)
        or analysis.is_unspaced(before)
    )
