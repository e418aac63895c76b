"""What a rule finds in a file. It is the same in every language, and is cached as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

#: The kind of a match that stands for those of a file that were past the limit.
CUT = "cut"

Span = tuple[int, int]  # in bytes


class Kind(StrEnum):
    NOTHING = ""  # an argument that was not given
    TEXT = "text"  # a string or a symbol, without its quotes
    LITERAL = "literal"  # a number, a truth value or a null, as it is written
    NAME = "name"  # dotted whatever the language: `A::b` and `$a->b` are "A.b" and "a.b"
    CALL = "call"  # also a constructor, a struct literal, an annotation or a macro. `text` names it
    INDEX = "index"  # `text[items]`
    LIST = "list"  # also a map, whose items have keys
    JOIN = "join"  # an interpolated or concatenated string, or a sum of lists
    EITHER = "either"  # `a or b`, `a ?? b`
    SPREAD = "spread"  # `*a`, `...a`
    FUNCTION = "function"  # written in place. Its items name its parameters
    OTHER = "other"  # `text` is its source


class Expression(NamedTuple):
    kind: str = Kind.NOTHING
    text: str = ""
    items: Sequence["Expression"] = ()
    key: str = ""  # its keyword in a call, or its key in a map
    #: What a name, call or index is taken from, where that is no name. In `a.b().c()`, the call "c" is on "a.b".
    on: "Expression | None" = None
    line: int = 0
    start: int = 0  # in bytes
    end: int = 0

    def __bool__(self) -> bool:
        return bool(self.kind)

    @property
    def name(self) -> str:
        """The last part of a dotted name."""
        return self.text.rpartition(".")[2]

    @property
    def owner(self) -> str:
        """A dotted name without its last part."""
        return self.text.rpartition(".")[0]

    @property
    def string(self) -> str | None:
        return self.text if self.kind == Kind.TEXT else None

    @property
    def is_true(self) -> bool:
        return self.kind == Kind.LITERAL and self.text.lower() == "true"

    @property
    def is_false(self) -> bool:
        return self.kind == Kind.LITERAL and self.text.lower() == "false"

    @property
    def positional(self) -> list["Expression"]:
        return [item for item in self.items if not item.key]

    @property
    def each(self) -> Sequence["Expression"]:
        """The items of a list, or else the value alone."""
        return self.items if self.kind == Kind.LIST else (self,) if self else ()

    @property
    def chain(self) -> list["Expression"]:
        """The links of `a.b().c().d()`, the first one first."""
        links = [self]
        while links[-1].on:
            links.append(links[-1].on)
        return links[::-1]

    def get(self, *places: str | int) -> "Expression":
        """The first argument or entry that is there, by keyword or position. A map of options counts as keywords."""
        for place in places:
            if isinstance(place, int):
                found = self.positional[place : place + 1 or None]
            else:
                options = [inner for item in self.positional if item.kind == Kind.LIST for inner in item.items]
                found = [item for item in (*self.items, *options) if item.key == place]
            if found:
                return found[0]
        return NOTHING

    def walk(self) -> Iterator["Expression"]:
        """It and everything inside it."""
        for link in self.chain:
            yield link
            for item in link.items:
                yield from item.walk()

    @classmethod
    def from_json(cls, row: list[Any]) -> "Expression":
        kind, text, items, key, on, *place = row
        return cls(kind, text, tuple(map(cls.from_json, items)), key, on and cls.from_json(on), *place)


NOTHING = Expression()


class Match(NamedTuple):
    rule: str  # its file, as "api/fastapi"
    kind: str  # what the pattern sets as its kind
    path: str
    line: int  # this and the next three are of the capture `@match`
    end_line: int
    start: int
    end: int
    scope: Sequence[str]  # the names of the classes and functions around it, the outermost first
    captures: Mapping[str, Sequence[Expression]]

    def get(self, capture: str) -> Expression:
        return next(iter(self.all(capture)), NOTHING)

    def all(self, capture: str) -> Sequence[Expression]:
        return self.captures.get(capture, ())

    def holds(self, other: "Match") -> bool:
        return other is not self and self.path == other.path and self.start <= other.start and other.end <= self.end

    @classmethod
    def from_json(cls, row: list[Any]) -> "Match":
        *plain, scope, captures = row
        found = {name: tuple(map(Expression.from_json, rows)) for name, rows in captures.items()}
        return cls._make([*plain, tuple(scope), found])


def is_named(rule: str, wanted: str) -> bool:
    """Whether `wanted` is the rule's name or that of its folder."""
    return wanted in (rule, rule.partition("/")[0])
