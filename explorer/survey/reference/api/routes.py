"""A route, whatever the framework."""

from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.survey.reference.code import Place, Unresolved

ANY = "ANY"


class Route(NamedTuple):
    method: str  # in capitals, or ANY
    path: str  # in full, from "/", with its parameters as the framework writes them
    at: Place  # where it is declared
    framework: str
    handler: str = ""  # as the code names it
    defined: Place | None = None  # where the handler's body is
    guards: tuple[str, ...] = ()
    summary: str = ""


@dataclass
class Api:
    routes: list[Route] = field(default_factory=list)
    unresolved: list[Unresolved] = field(default_factory=list)
