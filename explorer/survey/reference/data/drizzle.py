"""Drizzle's tables."""

from collections.abc import Iterator

from inflection import underscore

from explorer.survey.reference.code import Code, Place, Unresolved
from explorer.survey.reference.data.tables import Column, Schema, Table
from explorer.survey.rules.matches import NOTHING, Expression, Kind, Match

RULE = "data/drizzle"
MAX_SPREADS = 5
_MAKERS = ("pgTable", "mysqlTable", "sqliteTable", "singlestoreTable", "table", "withRLS")


def read(code: Code) -> Schema:
    return _Reader(code).read()


class _Reader:
    def __init__(self, code: Code) -> None:
        self._names = code.names
        self._matches = code.matches.of(RULE, "table")
        self._results = {(one.path, one.start): one.get("value") for one in code.matches.of(RULE, "arrow")}
        self._is_snake_case = bool(code.matches.of(RULE, "snake case"))
        self._schema = Schema()

    def read(self) -> Schema:
        for match in self._matches:
            call, at = match.get("value"), Place(match.path, match.line, match.get("name").text)
            shape = self._result(at.path, call.get(1))
            if not shape or (shape.kind != Kind.LIST and call.name not in _MAKERS):
                continue
            if name := self._table_name(at.path, call):
                self._read_table(Table(name, at, at, "Drizzle schema"), match, shape)
            else:
                self._schema.unresolved.append(Unresolved(at, f"the table of {at.name} is named at run time"))
        return self._schema

    def _result(self, path: str, value: Expression) -> Expression:
        """What an arrow function returns. Any other value stays as it is."""
        return self._results.get((path, value.start), NOTHING) if value.kind == Kind.FUNCTION else value

    def _table_name(self, path: str, call: Expression) -> str | None:
        name = self._names.text(path, call.get(0))
        maker = None if call.name in _MAKERS else self._names.lookup(path, call.text)
        if not name or not maker:
            return name
        function = maker.value.get(0)  # as in `pgTableCreator((name) => `shop_${name}`)`
        result, parameter = self._result(maker.path, function), function.get(0).text
        parts = [
            name if part.kind == Kind.NAME and part.text == parameter else self._names.text(maker.path, part)
            for part in (result.items if result.kind == Kind.JOIN else [result])
        ]
        return None if None in parts else "".join(filter(None, parts))

    def _read_table(self, table: Table, match: Match, shape: Expression) -> None:
        columns = {entry[0]: self._column(table, *entry) for entry in self._entries(table, match.path, shape, 0)}
        table.add(columns.values())
        for constraint in self._result(match.path, match.get("value").get(2)).each:
            call = constraint.chain[0]
            own = [columns[one.name] for one in call.get("columns").each or call.items if one.name in columns]
            for column in own:
                if call.name == "primaryKey":
                    column.primary = True
                elif call.name == "foreignKey":
                    column.references = self._target(match.path, call.get("foreignColumns").get(0)) or table.name
        self._schema.tables.append(table)

    def _entries(self, table: Table, path: str, shape: Expression, depth: int) -> Iterator[tuple[str, str, Expression]]:
        for item in shape.items if shape.kind == Kind.LIST else [Expression(Kind.SPREAD, items=[shape])]:
            if item.kind != Kind.SPREAD:
                named = self._names.follow(path, item)
                yield (item.key, named.path, named.value) if named and named.value else (item.key, path, item)
                continue
            found = self._names.lookup(path, item.items[0].text) if depth < MAX_SPREADS else None
            if found and (shared := self._result(found.path, found.value)).kind == Kind.LIST:
                yield from self._entries(table, found.path, shared, depth + 1)
            else:
                why = f"some columns of {table.name} are made at run time"
                self._schema.unresolved.append(Unresolved(table.at, why))

    def _column(self, table: Table, key: str, path: str, value: Expression) -> Column:
        first, *rest = value.chain
        at, given = Place(path, value.line), first.get(0).string
        helper = self._names.lookup(path, first.text)
        if helper and (made := self._result(helper.path, helper.value)).kind == Kind.CALL and made.on:
            given, rest = given or made.chain[0].get(0).string, [*made.chain[1:], *rest]
        options = {link.name: link for link in rest}
        is_plain = not helper or helper.value.kind == Kind.CALL
        table.defers |= not is_plain and not given
        column = Column(given or (underscore(key) if self._is_snake_case else key), first.name, at)
        column.nullable = False if "notNull" in options else True if is_plain else None
        column.primary, column.unique = "primaryKey" in options, "unique" in options
        if "references" in options:
            column.references = self._target(path, self._result(path, options["references"].get(0)))
        return column

    def _target(self, path: str, column: Expression) -> str:
        found = self._names.lookup(path, column.owner) if column.owner else None
        return (found and self._table_name(found.path, found.value)) or ""
