"""SQLAlchemy's declarative classes and `Table` objects, and SQLModel's classes, which are built on them."""

import re
from collections.abc import Iterable
from functools import cached_property

from inflection import underscore

from explorer.survey.reference.code import Code, Place, Unresolved
from explorer.survey.reference.data.classes import Class, Classes, Field, inherited, stated
from explorer.survey.reference.data.tables import Cardinality, Column, Relation, Schema, Table, folded
from explorer.survey.rules.matches import NOTHING, Expression, Kind

_COLUMNS = ("Column", "mapped_column")
_RELATIONS = ("relationship", "Relationship", "relation")
_WRAPPER = re.compile(r"(?:\w+\.)*(?:\w*Mapped|Optional)\[(.*)\]")
_OPTIONAL = re.compile(r"Optional\[|\| ?None|None ?\|")
_COLLECTION = re.compile(r"(?i)(?:list|set|sequence|dict|WriteOnlyMapped|DynamicMapped)\[")


def read(code: Code, classes: Classes) -> Schema:
    return _Reader(code, classes).read()


class _Reader:
    def __init__(self, code: Code, classes: Classes) -> None:
        self._code, self._classes = code, classes
        self._schema = Schema()
        self._tables: dict[Class, Table] = {}
        self._helpers = {match.get("name").text for match in code.matches.of("data/python", "column helper")}

    def read(self) -> Schema:
        for match in self._code.matches.of("data/python", "table"):
            if not self._is_migration(match.path):
                self._read_table(Place(match.path, match.line), match.get("arguments"))
        mapped = [model for model in self._classes.all if self._is_mapped(model) and not self._is_migration(model.path)]
        for model in sorted(mapped, key=lambda model: len(self._classes.lineage(model))):  # parents first
            self._place(model)
        for model, table in self._tables.items():
            self._read_model(model, table)
        return self._schema

    def _is_migration(self, path: str) -> bool:
        """Its models are sketches of the tables as they once were."""
        return any(one.target == "alembic" for one in self._code.inventory.sources[path].outline.imports)

    @cached_property
    def _referred_to(self) -> dict[str, str]:
        """The tables that foreign keys name. One whose own name is computed is known by these."""
        values = (field.value for model in self._classes.all for field in model.fields.values())
        keys = (item.get(0).string for value in values for item in value.items if item.name == "ForeignKey")
        return {folded(name): name for name in map(_table_in, filter(None, keys))}

    def _read_table(self, at: Place, arguments: Expression) -> None:
        calls = [item for item in arguments.positional if item.kind == Kind.CALL and item.name == "Column"]
        if not calls or arguments.get(1).name in ("", "Column"):  # the second is its metadata
            return
        if name := self._code.names.text(at.path, arguments.get(0)):
            table = Table(name, at, source="SQLAlchemy models")
            columns = (self._column("", Place(at.path, call.line), call) for call in calls)
            table.add(column for column in columns if column.name)
            _constrain(table, arguments.positional)
            self._schema.tables.append(table)
        else:
            self._schema.unresolved.append(Unresolved(at, "this table is named at run time"))

    def _is_mapped(self, model: Class) -> bool:
        if _is_sqlmodel(model):
            return True
        is_likely = any(map(_is_column, model.fields.values())) or any(one.text == "db.Model" for one in model.bases)
        if model.value("__abstract__").is_true or not (model.value("__tablename__") or (model.bases and is_likely)):
            return False
        lineage = self._classes.lineage(model)
        columns = list(filter(_is_column, inherited(lineage)))
        if model.value("__tablename__").string:
            return bool(columns)
        is_base = any(base.name.startswith("DeclarativeBase") for base in model.bases)
        is_declarative = any(base.name.endswith(("Base", "Model")) for one in lineage for base in one.bases)
        return is_declarative and not is_base and any(self._is_key(field) for field in columns)

    def _is_key(self, field: Field) -> bool:
        return field.value.get("primary_key").is_true or self._annotated(field).get("primary_key").is_true

    def _place(self, model: Class) -> None:
        """Gives a model its own table, or that of its parent where they share one."""
        lineage = self._classes.lineage(model)
        parent = next((self._tables[one] for one in lineage[1:] if one in self._tables), None)
        naming = next((one.fields["__tablename__"] for one in lineage if "__tablename__" in one.fields), None)
        has_key = any(map(self._is_key, model.fields.values()))
        if parent and not has_key and not (model.value("__tablename__") and model.value("__table_args__")):
            self._tables[model] = parent
            return
        if naming and (not parent or "__tablename__" in model.fields or not naming.value.string):
            name = self._classes.text(naming, naming.value)
            name = model.name.lower() if naming.value.text == "cls.__name__.lower" else name
        elif _is_sqlmodel(model):
            name = model.name.lower()
        else:
            is_flask = any(base.endswith("Model") for base in self._classes.outside_bases(model))
            name = underscore(model.name) if is_flask else None
        if not (name := name or self._referred_to.get(folded(model.name))):
            self._schema.unresolved.append(Unresolved(model.at, f"the table of {model.name} is named at run time"))
        source = "SQLModel classes" if _is_sqlmodel(model) else "SQLAlchemy models"
        self._tables[model] = Table(name or model.name, model.at, model.at, source)
        self._schema.tables.append(self._tables[model])

    def _read_model(self, model: Class, table: Table) -> None:
        lineage = self._classes.lineage(model)
        elsewhere = {one for parent in lineage[1:] if parent in self._tables for one in self._classes.lineage(parent)}
        fields = inherited([one for one in lineage if one not in elsewhere])
        for field in fields:
            if found := self._field_column(field, is_sqlmodel=_is_sqlmodel(model)):
                table.add([found])
        _constrain(table, model.value("__table_args__").each)
        table.relations += filter(None, (self._relation(table, one) for one in fields if one.value.name in _RELATIONS))

    def _field_column(self, field: Field, *, is_sqlmodel: bool) -> Column | None:
        if field.value.kind == Kind.CALL and field.value.name in self._helpers:
            return Column(field.name, field.value.name, field.at)
        call = field.value.get(0) if field.value.name in ("deferred", "column_property") else field.value
        is_field = is_sqlmodel and field.type and "ClassVar" not in field.type and field.name != "model_config"
        is_plain = (is_field and field.name[0] != "_") or ("Mapped[" in field.type and not call)
        if call.name in _RELATIONS or not (call.name in _COLUMNS or is_plain):
            return None
        if call.name not in _COLUMNS:
            call = call.get("sa_column") or (call if call.name == "Field" else NOTHING)
        if call.name in _COLUMNS or not call:
            call = call._replace(items=[*call.items, *self._annotated(field).items])
        column = self._column(field.name, field.at, call)
        column.type = column.type or _bare(field.type)
        if column.nullable is None and call.name != "Column" and field.type:
            column.nullable = bool(_OPTIONAL.search(field.type))
        return column

    def _annotated(self, field: Field) -> Expression:
        """The `mapped_column` in an alias such as `intpk = Annotated[int, mapped_column(primary_key=True)]`."""
        alias = self._code.names.lookup(field.path, _bare(field.type)) if "Mapped[" in field.type else None
        return next((one for one in alias.value.items if one.name in _COLUMNS), NOTHING) if alias else NOTHING

    def _column(self, name: str, at: Place, call: Expression) -> Column:
        given = [] if call.name == "Field" else call.positional
        key = next((item.get(0) for item in given if item.name == "ForeignKey"), call.get("foreign_key"))
        types = [call.get("sa_type", "type_"), *(one for one in given if one.name not in ("ForeignKey", "Sequence"))]
        written = next((one.chain[0].name for one in types if one.kind in (Kind.NAME, Kind.CALL)), "")
        column = Column(call.get("name").string or (given and given[0].string) or name, written, at)
        column.nullable, column.primary = stated(call.get("nullable")), call.get("primary_key").is_true
        column.unique = call.get("unique").is_true
        if target := self._code.names.text(at.path, key):
            column.references = _table_in(target)
        elif key.kind == Kind.NAME:
            named = [table.name for model, table in self._tables.items() if model.name == key.owner]
            column.references = named[0] if named else key.owner.removesuffix(".c")
        return column

    def _relation(self, table: Table, field: Field) -> Relation | None:
        call = field.value
        written = call.get("argument", 0).name or "".join(re.findall(r"\w+", _bare(field.type))[-1:])
        found = self._classes.find(field, written, self._tables)
        if not found:
            return None
        target = self._tables[found].name
        if call.get("secondary", "link_model"):
            cardinality = Cardinality.MANY_TO_MANY
        elif _COLLECTION.search(field.type) or call.get("uselist").is_true:
            cardinality = Cardinality.HAS_MANY
        elif target in table.targets:
            return None  # its column says as much
        else:
            cardinality = Cardinality.HAS_ONE if field.type or call.get("uselist").is_false else Cardinality.HAS_MANY
        return Relation(field.name, cardinality, target, field.at)


def _is_column(field: Field) -> bool:
    return field.value.name in _COLUMNS or "Mapped[" in field.type


def _is_sqlmodel(model: Class) -> bool:
    return model.match.get("bases").get("table").is_true


def _constrain(table: Table, constraints: Iterable[Expression]) -> None:
    for call in constraints:
        if call.name == "PrimaryKeyConstraint":
            table.set_primary(item.text for item in call.positional)
        elif call.name == "ForeignKeyConstraint":
            for own, other in zip(call.get(0).each, call.get(1).each, strict=False):
                if own.text in table.columns and other.string:
                    table.columns[own.text].references = _table_in(other.text)


def _table_in(dotted: str) -> str:
    """Of "users.id" or "shop.users.id"."""
    return dotted.split(".")[-2:][0]


def _bare(annotation: str) -> str:
    annotation = re.sub(r"['\"]| ?\| ?None|None ?\| ?", "", annotation)
    while found := _WRAPPER.fullmatch(annotation):
        annotation = found[1].strip()
    return annotation
