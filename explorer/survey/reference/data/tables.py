"""A table, whatever declares it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from explorer.survey.reference.code import Place, Unresolved


class Cardinality(StrEnum):
    BELONGS_TO = "belongs to"
    HAS_ONE = "has one"
    HAS_MANY = "has many"
    MANY_TO_MANY = "many to many with"


#: As JPA and TypeORM both call them.
ANNOTATIONS = {
    "ManyToOne": Cardinality.BELONGS_TO,
    "OneToOne": Cardinality.HAS_ONE,
    "OneToMany": Cardinality.HAS_MANY,
    "ManyToMany": Cardinality.MANY_TO_MANY,
}


@dataclass
class Column:
    name: str
    type: str  # as the repo writes it
    at: Place
    nullable: bool | None = None  # None where nothing says
    primary: bool = False
    unique: bool = False
    references: str = ""  # a table, or the class as it is written where its table is not known


class Relation(NamedTuple):
    """An attribute of a model that leads to the rows of another table."""

    name: str
    cardinality: Cardinality
    target: str  # as `Column.references`
    at: Place


@dataclass
class Table:
    name: str
    at: Place
    model: Place | None = None  # the class that stands for it
    source: str = ""  # what its columns were read from, as "Django models"
    columns: dict[str, Column] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)
    #: Whether its model leaves the names of columns to something that is not read, so that a migration knows better.
    defers: bool = False

    def add(self, columns: Iterable[Column]) -> None:
        self.columns.update((column.name, column) for column in columns)

    def set_primary(self, names: Iterable[str]) -> None:
        for name in self.columns.keys() & names:
            self.columns[name].primary = True

    @property
    def key(self) -> str:
        """The column that other tables refer to."""
        return next((name for name, column in self.columns.items() if column.primary), "id")

    @property
    def targets(self) -> list[str]:
        """The tables that its rows belong to."""
        owners = [one.target for one in self.relations if one.cardinality is Cardinality.BELONGS_TO]
        return list(dict.fromkeys(filter(None, [*(column.references for column in self.columns.values()), *owners])))


@dataclass
class Schema:
    tables: list[Table] = field(default_factory=list)
    unresolved: list[Unresolved] = field(default_factory=list)


def folded(name: str) -> str:
    """What the spellings of one name have in common."""
    return name.lower().replace("_", "")
