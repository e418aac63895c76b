"""What the readers of routes, tables, settings and commands share."""

from dataclasses import dataclass
from typing import NamedTuple

from explorer.survey.code.graph import Graph
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.matching import Matches
from explorer.survey.code.names import Names


@dataclass(frozen=True)
class Code:
    inventory: Inventory
    graph: Graph
    matches: Matches
    names: Names


class Place(NamedTuple):
    path: str
    line: int
    name: str = ""  # of what stands there, dotted as in `Binding`. Empty for a function that is written in place


class Unresolved(NamedTuple):
    """Something that was seen and could not be worked out. A page lists these rather than guess."""

    at: Place
    why: str  # plain text, as "its prefix is worked out at run time"
