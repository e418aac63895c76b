"""The tables of the schema, by the ways in which code names them."""

import re

from explorer.survey.code.bindings import Binding
from explorer.survey.code.names import Names
from explorer.survey.reference.data.tables import Cardinality, Schema, Table


class Models:
    def __init__(self, schema: Schema, names: Names) -> None:
        self._names = names
        self._by_name = {table.name.lower().rpartition(".")[2]: table for table in schema.tables}
        self._by_model = {(one.model.path, _last(one.model.name)): one for one in schema.tables if one.model}
        self._by_delegate = {name.lower(): table for (_, name), table in self._by_model.items()}

    def table(self, *bindings: Binding | None) -> str:
        """Of the first of these that is a model."""
        return next((table.name for table in map(self._table, bindings) if table), "")

    def named(self, name: str) -> str:
        table = self._by_name.get(name.lower())
        return table.name if table else ""

    def behind(self, delegate: str) -> str:
        """A client such as Prisma's has a property for each model."""
        table = self._by_delegate.get(delegate.lower())
        return table.name if table else ""

    def related(self, model: Binding, name: str) -> tuple[Binding, Cardinality] | None:
        """Not through a table in between, since a write may then go to that one."""
        table = self._table(model)
        for relation in table.relations if table else ():
            target = self._by_name.get(relation.target.lower())
            if (
                relation.name == name
                and relation.cardinality is not Cardinality.MANY_TO_MANY
                and target
                and target.model
            ):
                found = self._names.lookup(target.model.path, target.model.name)
                return (found, relation.cardinality) if found else None
        return None

    def _table(self, binding: Binding | None) -> Table | None:
        return self._by_model.get((binding.path, _last(binding.name))) if binding else None


def _last(name: str) -> str:
    return re.split(r"[.:\\]", name)[-1]
