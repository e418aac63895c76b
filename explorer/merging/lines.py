"""Merging one section that both the survey and someone else have changed.

Unlike the editor's merge, this one has a machine on one side, which shifts citations and reorders lists at every
commit. So an added line follows the line that it was put after, a deleted line stays deleted, and neither ever clashes.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from explorer.merging.outline import Line
from pages.editing.history import diffs
from pages.editing.writing import merging

#: The share of words by which the survey's line is still the same line, and by which a person's is an edit of it.
SAME_LINE, EDITED_LINE = 0.7, 0.6

_CITATION = re.compile(r"`([^`\n]+):\d+(?:-\d+)?`")
_WORD = re.compile(r"\w+")


class Clash(Exception):
    """Someone changed a line that the survey has also changed, or dropped."""


def merge(base: Sequence[Line], page: Sequence[Line], new: Sequence[Line], *, force: bool = False) -> list[Line]:
    """With `force`, the survey has its way with the lines that clash."""
    return _Merge(base, page, new, force).lines()


def wording(text: str) -> tuple[str, ...]:
    """A line without its punctuation, which a formatter may change."""
    return tuple(_WORD.findall(text))


def shape(text: str) -> str:
    """A line without the line numbers that it cites."""
    return _CITATION.sub(r"`\1`", text)


class _Merge:
    def __init__(self, base: Sequence[Line], page: Sequence[Line], new: Sequence[Line], force: bool) -> None:
        self.base, self.page, self.new, self.force = base, page, new, force
        self.successors = _successors(base, new)
        self.fresh = {line.text for line in new} - {line.text for line in base}
        #: By place in `new`: what stands there instead, and what is added after it.
        self.replaced: dict[int, str | None] = {}
        self.added: dict[int, list[Line]] = defaultdict(list)
        self.spaced: set[int] = set()

    def lines(self) -> list[Line]:
        for change in diffs.changes([line.text for line in self.base], [line.text for line in self.page]):
            self._apply(*change)
        merged = list(self.added[-1])
        spaced = -1 in self.spaced
        for at, line in enumerate(self.new):
            spaced |= line.spaced
            if (text := self.replaced.get(at, line.text)) is not None:
                merged.append(Line(text, spaced))
                spaced = False
            if added := self.added[at]:
                merged += [Line(added[0].text, added[0].spaced or spaced), *added[1:]]
                spaced = at in self.spaced
        return merged

    def _apply(self, start: int, end: int, page_start: int, page_end: int) -> None:
        edits = _edits(self.base, range(start, end), self.page, range(page_start, page_end))
        deleted = [at for at in range(start, end) if at not in edits.values()]
        written = [at for at in range(page_start, page_end) if at not in edits]
        for at in deleted:
            successor = self.successors.get(at)
            # With other lines in its place, it was rewritten.
            if written and (successor is None or shape(self.base[at].text) != shape(self.new[successor].text)):
                self._clash()
                written.remove(max(written, key=lambda each: len(_words(self.page[each]) & _words(self.base[at]))))
            elif successor is not None:
                self.replaced[successor] = None
        after, place = start - 1, None
        for at in range(page_start, page_end):
            if at in edits:
                after, place = edits[at], None
                self._edit(after, self.page[at].text)
            elif at in written and self.page[at].text not in self.fresh:
                following = next((each for each in range(after + 1, len(self.base)) if each not in deleted), None)
                place = self._place(self.page[at], after, following) if place is None else place
                self.added[place].append(self.page[at])
                if at + 1 not in written and self.page[at + 1 : at + 2] and self.page[at + 1].spaced:
                    self.spaced.add(place)

    def _edit(self, at: int, edited: str) -> None:
        if edited in self.fresh:
            return
        if (successor := self.successors.get(at)) is None:
            self._clash()
            return
        old, new = self.base[at].text, self.new[successor].text
        if old in edited:
            self.replaced[successor] = edited.replace(old, new, 1)
        elif shape(old) == shape(new):
            moved = {a[0]: b[0] for a, b in zip(_CITATION.finditer(old), _CITATION.finditer(new), strict=False)}
            self.replaced[successor] = _CITATION.sub(lambda found: moved.get(found[0], found[0]), edited)
        elif (merged := merging.merge(old, edited, new)).conflicts:
            self._clash()
        else:
            self.replaced[successor] = merged.text

    def _clash(self) -> None:
        if not self.force:
            raise Clash

    def _place(self, line: Line, after: int, following: int | None) -> int:
        """The place in `new` of the line that an added one is to follow."""
        if following is None and not line.indent:
            return len(self.new) - 1
        place = next((self.successors[at] for at in range(after, -1, -1) if at in self.successors), -1)
        # It parts neither a list item from its sub-items nor, if it stood between two blocks, a block that has grown.
        between_blocks = line.spaced and (following is None or self.base[following].spaced)
        for later in self.new[place + 1 :]:
            if later.spaced or not (between_blocks or later.indent > line.indent):
                break
            place += 1
        return place


def _successors(base: Sequence[Line], new: Sequence[Line]) -> dict[int, int]:
    """For each line of `base` that the survey still has in some form, its place in `new`."""
    found: dict[int, int] = {}
    left = dict(enumerate(new))
    for key in (str, shape):
        places = defaultdict(list)
        for at, line in left.items():
            places[key(line.text)].append(at)
        for at, line in enumerate(base):
            if at not in found and (same := places[key(line.text)]):
                found[at] = same.pop(0)
                del left[found[at]]
    words = {at: _words(line) for at, line in left.items()}
    for at, line in enumerate(base):
        if at not in found and words:
            own = _words(line)
            share, best = max((2 * len(own & other) / (len(own) + len(other) or 1), n) for n, other in words.items())
            if share >= SAME_LINE:
                found[at] = best
                del words[best]
    return found


def _edits(base: Sequence[Line], gone: range, page: Sequence[Line], come: range) -> dict[int, int]:
    """For each line of `page` that is an edited line of `base`, that line's place."""
    words = {at: _words(page[at]) for at in come}
    pairs = []
    for at in gone:
        own = _words(base[at])
        pairs += [(len(own & other) / (len(own) or 1), at, n) for n, other in words.items()]
    edits: dict[int, int] = {}
    for share, at, edited in sorted(pairs, key=lambda pair: -pair[0]):
        if share >= EDITED_LINE and edited not in edits and at not in edits.values():
            edits[edited] = at
    return edits


def _words(line: Line) -> set[str]:
    return set(_WORD.findall(shape(line.text)))
