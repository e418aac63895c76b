"""A three-way merge of page text: by the line, and by the word where both sides changed the same lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pages.editing.history import diffs

YOURS, DIVIDER, THEIRS = "<<<<<<< yours", "=======", ">>>>>>> on the server"
_MARKER = re.compile(f"^({YOURS}|{THEIRS})$", re.M)


@dataclass(frozen=True, slots=True)
class Merge:
    text: str
    conflicts: int


def merge(base: str, yours: str, theirs: str) -> Merge:
    """Both sides' changes to `base`. Where they clash, the text holds both between markers."""
    parts, conflicts = [], 0
    for old, mine, other in _regions(*(_lines(text) for text in (base, yours, theirs))):
        resolved = _resolve(old, mine, other)
        if resolved is None:
            words = [_resolve(*region) for region in _regions(*map(diffs.words, (old, mine, other)))]
            resolved = None if None in words else "".join(filter(None, words))
        if resolved is None:
            conflicts += 1
            resolved = f"{YOURS}\n{mine}{DIVIDER}\n{other}{THEIRS}\n"
        parts.append(resolved)
    text = "".join(parts)
    ends_open = [not each.endswith("\n") for each in (base, yours, theirs)]
    if ends_open[2] if ends_open[1] == ends_open[0] else ends_open[1]:
        text = text.removesuffix("\n")
    return Merge(text, conflicts)


def unresolved_line(text: str) -> int | None:
    """The number of the first line that is still a conflict marker."""
    found = _MARKER.search(text)
    return text.count("\n", 0, found.start()) + 1 if found else None


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []


def _resolve(old: str, mine: str, other: str) -> str | None:
    if mine in (old, other):
        return other
    return mine if other == old else None


def _regions(base: Sequence[str], yours: Sequence[str], theirs: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """The three texts, cut at the places that neither side touched."""
    sides = (yours, theirs)
    edits = sorted((*change, side) for side in (0, 1) for change in diffs.changes(base, sides[side]))
    position, shift = 0, [0, 0]
    while edits:
        start = end = edits[0][0]
        yield ("".join(base[position:start]),) * 3
        begins = [start + each for each in shift]
        while edits and edits[0][0] <= end:
            _, old_end, _, new_end, side = edits.pop(0)
            end, shift[side] = max(end, old_end), new_end - old_end
        mine, other = ("".join(sides[side][begins[side] : end + shift[side]]) for side in (0, 1))
        yield "".join(base[start:end]), mine, other
        position = end
    yield ("".join(base[position:]),) * 3
