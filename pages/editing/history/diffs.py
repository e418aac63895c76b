"""Word-level differences between two texts. `editing/_diff.html` draws one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

Kind = Literal["same", "removed", "added", "skipped"]
#: Start and end in the old sequence, then in the new.
ChangedRange = tuple[int, int, int, int]

CONTEXT_LINES = 2
#: Matching takes up to the product of the two lengths. Past this, a stretch counts as replaced whole.
MAX_PAIRS = 25_000_000
# Scripts without spaces are compared by the character.
_WORD = re.compile(r"[\u2e80-\u9fff\uac00-\ud7af]|[^\W\u2e80-\u9fff\uac00-\ud7af]+|[^\S\n]+|.", re.S)


@dataclass(frozen=True, slots=True)
class DiffSegment:
    kind: Kind
    text: str


@dataclass(frozen=True, slots=True)
class Diff:
    pieces: list[DiffSegment]
    added: int  # In words.
    removed: int

    @property
    def changed(self) -> bool:
        return any(piece.kind in {"added", "removed"} for piece in self.pieces)


def compare(old: str, new: str, *, context: int | None = CONTEXT_LINES) -> Diff:
    """Long unchanged stretches become "skipped" pieces, unless `context` is None."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    pieces: list[DiffSegment] = []
    position = 0
    for start, end, new_start, new_end in changes(before, after):
        pieces += _unchanged(before[position:start], context, first=position == 0, last=False)
        pieces += _reworded("".join(before[start:end]), "".join(after[new_start:new_end]))
        position = end
    pieces += _unchanged(before[position:], context, first=position == 0, last=True)
    pieces = [piece for piece in pieces if piece.text]
    return Diff(pieces, _count(pieces, "added"), _count(pieces, "removed"))


def words(text: str) -> list[str]:
    """Words, spaces and punctuation, which join up to the text again."""
    return _WORD.findall(text)


def changes(old: Sequence[str], new: Sequence[str]) -> list[ChangedRange]:
    """The stretches in which two sequences differ, in order."""
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) * len(new) > MAX_PAIRS:
        return [(head, head + len(old), head, head + len(new))]
    opcodes = SequenceMatcher(None, old, new).get_opcodes()
    return [(head + a, head + b, head + c, head + d) for tag, a, b, c, d in opcodes if tag != "equal"]


def _unchanged(lines: list[str], context: int | None, *, first: bool, last: bool) -> list[DiffSegment]:
    if context is not None:
        start, end = 0 if first else context, len(lines) - (0 if last else context)
        if end - start > 2:
            parts = "".join(lines[:start]), "".join(lines[start:end]), "".join(lines[end:])
            return [DiffSegment("same", parts[0]), DiffSegment("skipped", parts[1]), DiffSegment("same", parts[2])]
    return [DiffSegment("same", "".join(lines))]


def _reworded(old: str, new: str) -> list[DiffSegment]:
    before, after = words(old), words(new)
    joined: list[ChangedRange] = []
    for change in changes(before, after):
        # Two changes with only a space between them read better as one.
        if joined and not "".join(before[joined[-1][1] : change[0]]).strip(" "):
            joined[-1] = (joined[-1][0], change[1], joined[-1][2], change[3])
        else:
            joined.append(change)
    pieces = []
    position = 0
    for start, end, new_start, new_end in joined:
        pieces.append(DiffSegment("same", "".join(before[position:start])))
        pieces.append(DiffSegment("removed", "".join(before[start:end])))
        pieces.append(DiffSegment("added", "".join(after[new_start:new_end])))
        position = end
    return [*pieces, DiffSegment("same", "".join(before[position:]))]


def _count(pieces: list[DiffSegment], kind: Kind) -> int:
    return sum(word[0].isalnum() for piece in pieces if piece.kind == kind for word in words(piece.text))
