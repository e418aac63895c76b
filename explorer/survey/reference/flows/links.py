"""A call as a chain of links, what each link may stand for, and where it may end."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.flows.bodies import Function
from explorer.survey.rules.matches import Expression, Kind


class Link(NamedTuple):
    """`a.b(c).d` has the links a, b and d, of which b is called."""

    name: str
    line: int
    arguments: Sequence[Expression] | None = None  # None unless it is called


class Value(NamedTuple):
    binding: Binding | None = None  # a module, class, function or constant of the repo
    is_instance: bool = False
    type: str = ""  # as it is declared, also where it is a library's
    of: Sequence[Binding] = ()  # the repo's classes among the type's arguments
    is_super: bool = False  # only what the class inherits counts


@dataclass
class Frame:
    """One call of a function."""

    owner: Binding | None = None  # the class of `self`
    arguments: Sequence[Expression] = ()
    caller: "Site | None" = None  # where the arguments stand
    variables: dict[tuple[int, str], Value] = field(default_factory=dict)  # those worked out so far


class Site(NamedTuple):
    """Where an expression stands."""

    function: Function
    frame: Frame

    @property
    def path(self) -> str:
        return self.function.match.path


class Reach(NamedTuple):
    """How far a chain of links could be followed."""

    called: list[tuple[Link, Binding, Site]]
    value: Value  # of the last link that was followed
    rest: list[Link]


class Access(NamedTuple):
    line: int
    through: str  # the call, or "" for SQL
    table: str = ""  # empty where it is not known
    writes: bool = False


def links_of(expression: Expression) -> list[Link]:
    found = []
    for part in expression.chain:
        *owners, last = part.text.split(".") if part.kind in (Kind.NAME, Kind.CALL, Kind.INDEX) else [""]
        line = expression.line
        found += [Link(name, line) for name in owners]
        found.append(Link(last, line, part.items if part.kind == Kind.CALL else None))
        found += [Link("", line)] * (part.kind == Kind.INDEX)
    return found
