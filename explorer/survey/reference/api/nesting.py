"""Matches as a tree, for the frameworks that nest their routes in blocks."""

from collections.abc import Iterable
from typing import NamedTuple

from explorer.survey.reference.code import Place
from explorer.survey.rules.matches import Match

#: Files and concerns may include one another, in a circle or many times over.
MAX_DEPTH = 40
MAX_STEPS = 100_000


class Block(NamedTuple):
    match: Match
    inner: list["Block"]

    @property
    def place(self) -> Place:
        return Place(self.match.path, self.match.line)


def nested(matches: Iterable[Match]) -> dict[str, list[Block]]:
    """The outermost blocks of each file."""
    files: dict[str, list[Block]] = {}
    around: list[Block] = []
    for match in matches:
        while around and not around[-1].match.holds(match):
            around.pop()
        (around[-1].inner if around else files.setdefault(match.path, [])).append(block := Block(match, []))
        around.append(block)
    return files
