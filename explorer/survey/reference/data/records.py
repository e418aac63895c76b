"""The models of Rails and Laravel. They declare no columns, so each is tied to a table that a migration makes."""

from collections.abc import Mapping

from inflection import camelize, pluralize, singularize, underscore

from explorer.survey.reference.code import Code
from explorer.survey.reference.data.classes import Class, Classes, Field, inherited
from explorer.survey.reference.data.tables import Cardinality, Relation, Table

_ROOTS = ("ApplicationRecord", "Base", "Model", "Eloquent", "EloquentModel", "Authenticatable", "Pivot", "MorphPivot")
_CARDINALITIES = {
    method: cardinality
    for cardinality, methods in {
        Cardinality.BELONGS_TO: "belongs_to",
        Cardinality.HAS_ONE: "has_one morph_one has_one_through",
        Cardinality.HAS_MANY: "has_many morph_many has_many_through",
        Cardinality.MANY_TO_MANY: "has_and_belongs_to_many belongs_to_many morph_to_many morphed_by_many",
    }.items()
    for method in methods.split()
}


def attach(code: Code, tables: Mapping[str, Table]) -> None:
    classes = Classes(code, "data/active-record", "data/eloquent")
    models = {one: table for one in classes.all if (table := _table(classes, one, tables))}
    for model in sorted(models, key=lambda model: len(classes.lineage(model))):  # parents first
        table = models[model]
        if table.model is None:
            table.model = model.at
            relations = (_relation(classes, field, models) for field in inherited(classes.lineage(model)))
            table.relations = list(filter(None, relations))


def _table(classes: Classes, model: Class, tables: Mapping[str, Table]) -> Table | None:
    if not model.bases or model.match.get("abstract") or model.value("abstract_class").is_true:
        return None
    lineage = classes.lineage(model)
    if not any(base.name in _ROOTS for one in lineage for base in one.bases):
        return None
    for one in lineage:
        if given := classes.text(one, one.value("table") or one.value("table_name")):
            return tables.get(given)
    for one in lineage[::-1] if model.path.endswith(".rb") else [model]:  # in Rails, heirs share a table
        dotted = ".".join([*one.match.scope, one.match.get("name").text])
        names = [pluralize(underscore(name)) for name in (dotted.replace(".", "_"), one.name)]
        if found := next(filter(None, map(tables.get, names)), None):
            return found
    return None


def _relation(classes: Classes, field: Field, models: Mapping[Class, Table]) -> Relation | None:
    call = field.value.chain[0]
    cardinality = _CARDINALITIES.get(underscore(call.name))
    if not cardinality or call.get("polymorphic"):
        return None
    if field.path.endswith(".rb"):
        written = call.get("class_name", "source_type").text or camelize(
            singularize(call.get("source").text or field.name)
        )
    else:
        written = call.get("related", 0).text.removesuffix(".class")
    target = classes.find(field, written.replace("::", ".").replace("\\", "."), models)
    return Relation(field.name, cardinality, models[target].name, field.at) if target else None
