"""Django's models."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from explorer.survey.reference.code import Code, Place, Unresolved
from explorer.survey.reference.data.classes import Class, Classes, Field, inherited
from explorer.survey.reference.data.tables import Cardinality, Column, Relation, Schema, Table
from explorer.survey.rules.matches import NOTHING, Expression, Kind

SOURCE = "Django models"

_BASE_USER = "password:CharField last_login:DateTimeField"
#: The columns that Django's own bases bring.
_BASES = {
    "Model": "",
    "AbstractBaseUser": _BASE_USER,
    "PermissionsMixin": "is_superuser:BooleanField",
    "AbstractUser": f"{_BASE_USER} is_superuser:BooleanField username:CharField first_name:CharField "
    "last_name:CharField email:EmailField is_staff:BooleanField is_active:BooleanField date_joined:DateTimeField",
}
_BUILT_IN = {
    "User": "auth_user",
    "Group": "auth_group",
    "Permission": "auth_permission",
    "ContentType": "django_content_type",
    "Site": "django_site",
}
_KEYS = ("ForeignKey", "OneToOneField", "ParentalKey")
_NO_COLUMN = ("GenericForeignKey", "ImageSpecField")


def read(code: Code, classes: Classes) -> Schema:
    return _Reader(code, classes).read()


class _Reader:
    def __init__(self, code: Code, classes: Classes) -> None:
        self._code, self._classes = code, classes
        self._schema = Schema()
        self._models = dict.fromkeys(filter(self._is_model, classes.all))
        configs = [one for one in classes.all if one.path.endswith("/apps.py") and one.value("label").string]
        self._labels = {one.path.removesuffix("/apps.py"): one.value("label").text for one in configs}
        self._registry = {(self._label(one), one.name.lower()): one for one in self._models}

    def read(self) -> Schema:
        for model in filter(self._has_table, self._models):
            self._read_model(model)
        return self._schema

    def _is_model(self, model: Class) -> bool:
        is_likely = "model" in model.path or any(one.value.owner == "models" for one in model.fields.values())
        if not model.bases or model.match.scope or not is_likely:
            return False
        lineage = self._classes.lineage(model)
        if not self._uses_django(lineage):
            return False
        is_rooted = any(base.rpartition(".")[2] in _BASES for base in self._classes.outside_bases(model))
        return is_rooted or any(one.value.owner == "models" and self._kind(one) for one in inherited(lineage))

    def _uses_django(self, lineage: list[Class]) -> bool:
        """Other ORMs also have a `models.Model`."""
        sources = filter(None, (self._code.inventory.sources.get(one.path) for one in lineage))
        return any(found.target.startswith("django") for source in sources for found in source.outline.imports)

    def _option(self, model: Class, name: str) -> Expression:
        meta = self._classes.inner(model, "Meta")
        return meta.value(name) if meta else NOTHING

    def _has_table(self, model: Class) -> bool:
        is_concrete = not self._option(model, "abstract").is_true and not self._option(model, "proxy").is_true
        return model in self._models and is_concrete

    def _label(self, model: Class) -> str:
        if label := self._option(model, "app_label").string:
            return label
        folders = self._code.inventory.folders
        for folder in map(str, PurePosixPath(model.path).parents):
            files = folders.get(folder, ())
            is_app = f"{folder}/models.py" in files or f"{folder}/apps.py" in files or f"{folder}/models" in folders
            if is_app and not folder.endswith("/models"):
                return self._labels.get(folder) or folder.rpartition("/")[2]
        return PurePosixPath(model.path).parent.name or self._code.inventory.name

    def _table_name(self, model: Class) -> str:
        model = next(filter(self._has_table, self._classes.lineage(model)), model)  # a proxy has its parent's
        if given := self._option(model, "db_table"):
            return self._classes.text(model, given) or model.name
        return f"{self._label(model)}_{model.name.lower()}"

    def _read_model(self, model: Class) -> None:
        table = Table(self._table_name(model), model.at, model.at, SOURCE)
        self._schema.tables.append(table)
        if (given := self._option(model, "db_table")) and not self._classes.text(model, given):
            self._schema.unresolved.append(Unresolved(model.at, f"the table of {model.name} is named at run time"))
        lineage = self._classes.lineage(model)
        parent = next(filter(self._has_table, lineage[1:]), None)
        elsewhere = self._classes.lineage(parent) if parent else []
        for base in [] if parent else self._classes.outside_bases(model):
            self._inherit(table, base)
        owners = [one for one in lineage if one.bases and one not in elsewhere]  # a plain mixin gives no fields
        for field in inherited(owners):
            self._read_field(table, model, field)
        if not any(column.primary for column in table.columns.values()):
            key = Column("id", "automatic", model.at, primary=True)
            if parent:
                name = f"{parent.name.lower()}_ptr_id"
                key = Column(name, "OneToOneField", model.at, primary=True, references=self._table_name(parent))
            table.columns = {key.name: key} | table.columns

    def _inherit(self, table: Table, base: str) -> None:
        if (known := _BASES.get(base.rpartition(".")[2])) is not None:
            table.add(Column(pair.partition(":")[0], pair.partition(":")[2], table.at) for pair in known.split())
        elif base.endswith(("Model", "Node", "Page", "User", "Base")):
            why = f"{table.name} may get more columns from {base}, which is not in this repo"
            self._schema.unresolved.append(Unresolved(table.at, why))

    def _kind(self, field: Field) -> str:
        """The class of a model's field, or that of Django's which it extends. Empty for any other attribute."""
        if field.value.kind != Kind.CALL or field.value.name in _NO_COLUMN:
            return ""
        own = None if field.value.owner == "models" else self._classes.follow(field, field.value.text)
        names = [*(self._classes.outside_bases(own) if own else ()), field.value.name]
        return next((name for name in names if name.endswith(("Field", "Key"))), "")

    def _read_field(self, table: Table, model: Class, field: Field) -> None:
        kind, call = self._kind(field), field.value
        if kind.endswith("ManyToManyField"):
            target, name = self._target(model, field)
            table.relations.append(Relation(field.name, Cardinality.MANY_TO_MANY, target, field.at))
            if not call.get("through"):
                joined = Table(call.get("db_table").string or f"{table.name}_{field.name}", field.at, None, SOURCE)
                joined.add(_join_columns((table.name, model.name), (target, name), field.at))
                self._schema.tables.append(joined)
        elif call.name == "CompositePrimaryKey":
            table.set_primary(name for item in call.items for name in (item.text, f"{item.text}_id"))
        elif kind:
            is_key = kind.endswith(_KEYS)
            name = call.get("db_column").string or field.name + "_id" * is_key
            column = Column(name, call.name, field.at, call.get("null").is_true)
            column.primary = call.get("primary_key", "parent_link").is_true
            column.unique = call.get("unique").is_true or kind.endswith("OneToOneField")
            column.references = self._target(model, field)[0] if is_key else ""
            table.add([column])

    def _target(self, model: Class, field: Field) -> tuple[str, str]:
        """The table that a field leads to, and the name of its model."""
        given = field.value.get("to", 0)
        binding = self._code.names.follow(field.path, given)
        if binding and binding.value:
            given = binding.value
        written = given.text
        if given.name in ("AUTH_USER_MODEL", "get_user_model"):
            chosen = self._code.matches.of("data/python", "user model")
            written = chosen[0].get("value").string or written if chosen else "auth.User"
        label, _, name = written.rpartition(".")
        if written == "self":
            found: Class | None = model
        elif given.kind == Kind.NAME and written == given.text:
            found = self._classes.follow(field, written)
        else:
            found = self._registry.get((label or self._label(model), name.lower()))
        return (self._table_name(found), found.name) if found else (_BUILT_IN.get(name, written), name)


def _join_columns(left: tuple[str, str], right: tuple[str, str], at: Place) -> Iterator[Column]:
    yield Column("id", "automatic", at, primary=True)
    for (table, model), side in ((left, "from_"), (right, "to_")):
        yield Column(f"{side * (left[1] == right[1])}{model.lower()}_id", "ForeignKey", at, False, references=table)
