"""A table, whatever declares it."""

from dataclasses import dataclass, field

from explorer.survey.reference.code import Place, Unresolved


@dataclass
class Table:
    name: str
    at: Place
    model: Place | None = None  # the class that stands for it


@dataclass
class Schema:
    tables: list[Table] = field(default_factory=list)
    unresolved: list[Unresolved] = field(default_factory=list)
