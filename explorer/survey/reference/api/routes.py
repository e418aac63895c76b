"""A route, whatever the framework."""

from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.survey.reference.api.paths import UNKNOWN
from explorer.survey.reference.code import Place, Unresolved

ANY = "ANY"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")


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
    #: Methods of controllers that declare no route. They may implement an interface generated from an OpenAPI file.
    unmapped: list[Route] = field(default_factory=list)

    def note(self, at: Place, why: str) -> None:
        self.unresolved.append(Unresolved(at, why))

    def unknown(self, at: Place, why: str = "its path is worked out at run time") -> str:
        """Notes a part of a path that is not known, and gives what stands for it."""
        self.note(at, why)
        return UNKNOWN
