"""The calls of a migration that is written as code, each with the calls in its blocks.

A rule gives matches of the kinds "call", "define", "loop" and "unused". Variables are filled in, and loops unrolled.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from explorer.survey.reference.data import sql
from explorer.survey.reference.data.changes import UNKNOWN, Change
from explorer.survey.rules.matches import Expression, Kind, Match

MAX_NESTING = 30
MAX_STEPS = 200_000
_OWN = re.compile(r"^(?:this|self|static)\.")


class Call(NamedTuple):
    value: Expression
    line: int
    inner: list["Call"]

    def on(self, variable: str) -> Iterator["Call"]:
        """The calls in its blocks, however deep, that are made on this variable."""
        for call in self.inner if variable else ():
            yield from [call] if call.value.chain[0].owner == variable else call.on(variable)


class _Node(NamedTuple):
    match: Match
    inner: list["_Node"]


def calls(matches: Iterable[Match]) -> list[Call]:
    top: list[_Node] = []
    around: list[_Node] = []
    for match in matches:
        while around and not around[-1].match.holds(match):
            around.pop()
        node = _Node(match, [])
        if len(around) < MAX_NESTING:
            (around[-1].inner if around else top).append(node)
            around.append(node)
    return list(_Walk().calls(top))


class _Walk:
    def __init__(self) -> None:
        self._values: dict[str, Expression] = {}
        self._bodies: dict[int, list[Call]] = {}  # of the functions that variables hold, by where they start
        self._steps = 0

    def calls(self, nodes: list[_Node]) -> Iterator[Call]:
        for match, inner in nodes:
            if self._steps > MAX_STEPS:
                return
            name, value = match.get("name").text, self._filled(match.get("value"))
            if match.kind == "define":
                self._bodies[value.start] = [call._replace(inner=[]) for call in self.calls(inner)]
                is_small = value.kind != Kind.CALL and all(not item.items for item in value.items)
                self._values[name] = value if is_small else Expression(Kind.OTHER)
            elif match.kind == "loop":
                for item in value.items if value.kind == Kind.LIST else [Expression(Kind.OTHER)]:
                    self._values[name] = item._replace(key="")
                    yield from self.calls(inner)
                self._values.pop(name, None)
            elif match.kind == "call":
                given = (one for one in value.items if one.kind == Kind.FUNCTION)
                held = [call for one in given for call in self._bodies.get(one.start, ())]
                yield Call(value, match.line, [*held, *self.calls(inner)])

    def _filled(self, value: Expression) -> Expression:
        self._steps += 1
        if value.kind == Kind.NAME and not value.on and (known := self._values.get(_OWN.sub("", value.text))):
            return known._replace(key=value.key)
        if value.kind == Kind.FUNCTION:
            return value
        return value._replace(items=tuple(map(self._filled, value.items)), on=value.on and self._filled(value.on))


def spelled(value: Expression) -> str:
    """A string, with a mark for each part that is not a literal."""
    parts = value.items if value.kind == Kind.JOIN else [value]
    return "".join(UNKNOWN if part.string is None else part.string for part in parts)


def executed(call: Call) -> list[Change]:
    """What the SQL that is given to a call does. It is cited at that call."""
    given = call.value.get(0)
    text = given.on or given  # as in `<<~SQL.squish`
    return [change._replace(line=call.line) for change in sql.changes(spelled(text))]
