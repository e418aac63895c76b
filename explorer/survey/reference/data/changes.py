"""What migrations do to a database, and the tables that are left when that is done in order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

from explorer.survey.reference.code import Place, Unresolved
from explorer.survey.reference.data.tables import Column, Table

MAX_COLUMNS = 2_000
#: Stands in a name for a part that is only known at run time.
UNKNOWN = "__unknown__"
#: What databases and frameworks call a key that was given no name.
_KEY_NAMES = {
    "primary": ["{table}_pkey"],
    "unique": ["{stem}_key", "{stem}_unique", "{column}"],
    "references": ["{stem}_fkey", "{stem}_foreign"],
}


class Action(StrEnum):
    CREATE = "create"
    CREATE_IF_MISSING = "create if missing"
    RENAME = "rename"  # to `name`
    DROP = "drop"
    ADD_COLUMN = "add column"
    ALTER_COLUMN = "alter column"
    RENAME_COLUMN = "rename column"  # to `name`
    DROP_COLUMN = "drop column"
    ADD_KEY = "add key"  # called `name`, if the migration names it
    DROP_KEY = "drop key"  # by its `name`, or else by its details and columns
    UNREAD = "unread"


class Change(NamedTuple):
    """It depends on one file alone, and is cached as JSON."""

    action: str
    table: str
    line: int
    columns: Sequence[str] = ()
    details: Mapping[str, Any] = {}  # attributes of `Column`
    name: str = ""

    def made(self, action: Action, /, *columns: str, name: str = "", **details: Any) -> "Change":
        """Another change to the same table on the same line."""
        return Change(action, self.table, self.line, columns, details, name)


@dataclass
class _Key:
    names: list[str]
    attribute: str  # of `Column`
    columns: list[Column]


class Database:
    def __init__(self) -> None:
        self.tables: dict[str, Table] = {}  # by their names in lower case
        self.dropped: set[str] = set()
        self._unread: list[tuple[str, Place]] = []
        self._keys: dict[str, list[_Key]] = {}
        self._renamed: dict[str, str] = {}

    def apply(self, path: str, source: str, changes: Iterable[Change]) -> None:
        for change in changes:
            at, name = Place(path, change.line), change.table.lower()
            known = name in self.tables
            is_full = known and len(self.tables[name].columns) >= MAX_COLUMNS and bool(change.columns)
            if change.action == Action.UNREAD or is_full or UNKNOWN in "".join([name, *change.columns, change.name]):
                self._unread.append((change.table, at))
            elif change.action == Action.CREATE or (change.action == Action.CREATE_IF_MISSING and not known):
                self._put(Table(change.table, at, source=source), [])
            elif known:
                self._alter(self.tables[name], change, at)
            elif change.action in (Action.DROP, Action.RENAME):
                self.dropped.add(name)

    def unresolved(self) -> Iterator[Unresolved]:
        """Of the tables that are left, and once for each file that names tables at run time."""
        unnamed: dict[str, Place] = {}
        for name, at in self._unread:
            if UNKNOWN in name:
                unnamed.setdefault(at.path, at)
            elif present := self.present_name(name):
                yield Unresolved(at, f"this change to {present} could not be read")
        yield from (Unresolved(at, "a table is named here at run time") for at in unnamed.values())

    def present_name(self, name: str) -> str:
        """Of a table that a key refers to, or "" if it is gone. One that took the place of another takes its keys."""
        seen = set()
        while name.lower() not in self.tables and name.lower() in self._renamed and name not in seen:
            seen.add(name)
            name = self._renamed[name.lower()]
        if table := self.tables.get(name.lower()):
            return table.name
        return "" if name.lower() in self.dropped or UNKNOWN in name else name

    def _put(self, table: Table, keys: list[_Key]) -> None:
        name = table.name.lower()
        self.tables[name], self._keys[name] = table, keys
        self.dropped.discard(name)

    def _alter(self, table: Table, change: Change, at: Place) -> None:
        name, columns = table.name.lower(), _named(table, change.columns)
        match change.action:
            case Action.DROP:
                del self.tables[name]
                self.dropped.add(name)
            case Action.RENAME:
                self._rename(table, change.name)
            case Action.ADD_COLUMN:
                table.add([Column(columns[0].name if columns else change.columns[0], at=at, **change.details)])
            case Action.ALTER_COLUMN:
                for column in columns:
                    vars(column).update(change.details, at=at)
            case Action.RENAME_COLUMN if columns:
                columns[0].name, columns[0].at = change.name, at
                table.columns = {column.name: column for column in table.columns.values()}
            case Action.DROP_COLUMN:
                for column in columns:
                    del table.columns[column.name]
            case Action.ADD_KEY if columns:
                self._add_key(table, change, columns)
            case Action.DROP_KEY:
                self._drop_key(table, change)

    def _rename(self, table: Table, name: str) -> None:
        old = table.name.lower()
        del self.tables[old]
        self.dropped.add(old)
        self._put(replace(table, name=name), self._keys[old])
        self._renamed[old] = name

    def _add_key(self, table: Table, change: Change, columns: list[Column]) -> None:
        ((attribute, value),) = change.details.items()
        if attribute == "unique" and len(change.columns) > 1:
            return
        for column in columns:
            setattr(column, attribute, value)
        stem = "_".join([table.name, *change.columns])
        usual = [name.format(table=table.name, stem=stem, column=change.columns[0]) for name in _KEY_NAMES[attribute]]
        names = [name.lower() for name in ([change.name] if change.name else usual)]
        self._keys[table.name.lower()].append(_Key(names, attribute, columns))

    def _drop_key(self, table: Table, change: Change) -> None:
        for key in self._keys[table.name.lower()]:
            is_alike = key.attribute in change.details and list(change.columns) in (
                [],
                [one.name for one in key.columns],
            )
            if change.name.lower() in key.names or is_alike:
                for column in key.columns:
                    setattr(column, key.attribute, "" if key.attribute == "references" else False)
                key.columns = []


def _named(table: Table, names: Sequence[str]) -> list[Column]:
    wanted = {name.lower() for name in names}
    return [column for name, column in table.columns.items() if name.lower() in wanted]
