"""Prisma's schema, in one file or several. It has a line for each field, and no grammar among ours."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from explorer.survey.code.roles import Role
from explorer.survey.reference.code import Code, Place
from explorer.survey.reference.data.tables import Cardinality, Column, Relation, Schema, Table

_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)')
_OPENING = re.compile(r"model\s+(\w+)\s*\{")
_FIELD = re.compile(r'(\w+)\s+(\w+(?:\("[^"]*"\))?)(\[\]|\?|)(.*)')


class _Field(NamedTuple):
    name: str
    type: str
    mark: str  # "[]", "?" or nothing
    attributes: str
    line: int


class _Model(NamedTuple):
    at: Place
    fields: list[_Field]
    attributes: list[str]

    @property
    def table(self) -> str:
        return _mapped("@@map", " ".join(self.attributes)) or self.at.name


def read(code: Code) -> Schema:
    roles = code.inventory.roles
    paths = [path for path in roles if path.endswith(".prisma") and roles[path] is Role.PRODUCT]
    models = {model.at.name: model for path in paths[::-1] for model in _models(path, code.inventory.text(path))}
    return Schema([_table(model, models) for model in models.values()])


def _models(path: str, text: str) -> Iterator[_Model]:
    model = None
    text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if opening := _OPENING.match(line):
            model = _Model(Place(path, number, opening[1]), [], [])
        elif model and line.startswith("}"):
            yield model
            model = None
        elif model and line.startswith("@@"):
            model.attributes.append(line)
        elif model and (found := _FIELD.match(line)):
            model.fields.append(_Field(found[1], found[2], found[3], found[4], number))


def _table(model: _Model, models: dict[str, _Model]) -> Table:
    table = Table(model.table, model.at, model.at, "Prisma schema")
    columns = {field.name: _column(field, model.at.path) for field in model.fields if field.type not in models}
    table.add(columns.values())
    for name in columns.keys() & _listed(r"@@id\((?:name: ?\S+ )?(?:fields:)?", " ".join(model.attributes)):
        columns[name].primary = True
    for field in model.fields:
        if not (other := models.get(field.type)):
            continue
        keys = columns.keys() & _listed("fields:", field.attributes)
        for name in keys:
            columns[name].references = other.table
        if not keys:
            at = Place(model.at.path, field.line)
            table.relations.append(Relation(field.name, _cardinality(field, model, other), other.table, at))
    return table


def _column(field: _Field, path: str) -> Column:
    name, flags = _mapped("@map", field.attributes) or field.name, re.findall(r"@(\w+)", field.attributes)
    written = field.type + field.mark.strip("?")
    return Column(name, written, Place(path, field.line), field.mark == "?", "id" in flags, "unique" in flags)


def _cardinality(field: _Field, model: _Model, other: _Model) -> Cardinality:
    if field.mark != "[]":
        return Cardinality.HAS_ONE
    name = _mapped("@relation", field.attributes)
    back = (one for one in other.fields if one.type == model.at.name and one is not field)
    is_mutual = any(one.mark == "[]" and _mapped("@relation", one.attributes) == name for one in back)
    return Cardinality.MANY_TO_MANY if is_mutual else Cardinality.HAS_MANY


def _mapped(attribute: str, text: str) -> str:
    found = re.search(rf'{attribute}\(\s*(?:name:\s*)?"([^"]*)"', text)
    return found[1] if found else ""


def _listed(after: str, text: str) -> list[str]:
    found = re.search(rf"{after}\s*\[([^\[\]]*)\]", text)
    return re.findall(r"\w+", found[1]) if found else []
