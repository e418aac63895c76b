"""JPA's entities, in Java and Kotlin."""

import re
from collections.abc import Iterator
from itertools import chain

from explorer.survey.reference.code import Code, Unresolved
from explorer.survey.reference.data.classes import Class, Classes, Field, stated
from explorer.survey.reference.data.tables import ANNOTATIONS, Column, Relation, Schema, Table
from explorer.survey.rules.matches import Expression

SOURCE = "JPA entities"
MAX_EMBEDDING = 3
_SPRING_BOOT = re.compile(r"springframework\.boot|spring-boot")
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z][a-z\d])")


def read(code: Code) -> Schema:
    return _Reader(code).read()


class _Reader:
    def __init__(self, code: Code) -> None:
        self._classes = Classes(code, "data/java", "data/kotlin")
        self._schema = Schema()
        entities = [one for one in self._classes.all if one.annotation("Entity")]
        imported = (one.target for source in code.inventory.sources.values() for one in source.outline.imports)
        required = (one.name for package in code.inventory.packages for one in package.requires)
        self._is_snake_case = bool(entities) and any(map(_SPRING_BOOT.search, chain(required, imported)))
        self._tables: dict[Class, Table] = {}
        for model in sorted(entities, key=lambda model: len(self._classes.lineage(model))):  # parents first
            self._place(model)

    def read(self) -> Schema:
        fields = {model: self._stored(model) for model in self._tables}
        for model, table in self._tables.items():
            if (parents := self._parents(model)) and _strategy(parents[-1]) == "JOINED":
                above = self._tables[parents[0]]
                name = self._given(model, model.annotation("PrimaryKeyJoinColumn")) or above.key
                table.add([Column(name, "", model.at, primary=True, references=above.name)])
            table.add(column for field in fields[model] for column in self._columns(field, 0))
        for model, table in self._tables.items():
            for field in fields[model]:
                self._relate(model, table, field)
        return self._schema

    def _physical(self, name: str) -> str:
        """Spring Boot writes every name in snake case."""
        name = name.strip('"`')
        return _HUMP.sub("_", name).lower() if self._is_snake_case else name

    def _given(self, user: Class | Field, annotation: Expression) -> str:
        return self._physical(self._classes.text(user, annotation.get("name")) or "")

    def _parents(self, model: Class) -> list[Class]:
        return [one for one in self._classes.lineage(model)[1:] if one in self._tables]

    def _place(self, model: Class) -> None:
        parents = self._parents(model)
        if parents and _strategy(parents[-1]) == "SINGLE_TABLE":
            self._tables[model] = self._tables[parents[-1]]
            return
        name = self._given(model, model.annotation("Table"))
        if model.annotation("Table").get("name") and not name:
            self._schema.unresolved.append(Unresolved(model.at, f"the name of the table of {model.name} was not found"))
        name = name or self._given(model, model.annotation("Entity")) or self._physical(model.name)
        self._tables[model] = Table(name, model.at, model.at, SOURCE, defers=True)
        self._schema.tables.append(self._tables[model])

    def _stored(self, model: Class) -> list[Field]:
        """Its own fields and those of its mapped superclasses, or their getters where the annotations are on those."""
        owners, parents = [model], self._parents(model)
        for one in self._classes.lineage(model)[1:]:
            if one in parents and _strategy(parents[-1]) != "TABLE_PER_CLASS":
                break
            owners += [one] if one.annotation("MappedSuperclass", "Entity") else []
        getters = [getter for one in owners[::-1] for getter in one.getters]
        fields = [field for one in owners[::-1] for field in one.fields.values()]
        chosen = getters if any(getter.annotation("Id", "EmbeddedId") for getter in getters) else fields
        return [one for one in chosen if not one.match.get("unstored") and not one.annotation("Transient", "Formula")]

    def _columns(self, field: Field, depth: int) -> Iterator[Column]:
        if field.annotation(*ANNOTATIONS, "ElementCollection"):
            return
        is_key = bool(field.annotation("Id", "EmbeddedId"))
        embedded = next((one for one in self._classes.named(_element(field)) if one.annotation("Embeddable")), None)
        if embedded:
            calls = (call for one in field.annotations for call in one.walk() if call.name == "AttributeOverride")
            overrides = {call.get("name").text: self._given(field, call.get("column")) for call in calls}
            for inner in self._stored(embedded) if depth < MAX_EMBEDDING else ():
                for column in self._columns(inner, depth + 1):
                    column.name, column.primary = overrides.get(inner.name) or column.name, is_key
                    yield column
        elif field.annotation("Embedded", "EmbeddedId"):
            self._schema.unresolved.append(Unresolved(field.at, f"the columns of {field.type} are not in this repo"))
        else:
            call = field.annotation("Column")
            name = self._given(field, call) or self._physical(_property(field))
            yield Column(name, field.type, field.at, stated(call.get("nullable")), is_key, call.get("unique").is_true)

    def _relate(self, model: Class, table: Table, field: Field) -> None:
        call, join, name = field.annotation(*ANNOTATIONS), field.annotation("JoinColumn"), _property(field)
        if field.annotation("ElementCollection"):
            self._collect(model, table, field)
        found = self._classes.find(field, _element(field), self._tables) if call else None
        if not call:
            return
        target = self._tables[found] if found else Table(_element(field), field.at)
        is_owner, through = not call.get("mappedBy"), field.annotation("JoinTable")
        if call.name.endswith("One") and is_owner and not through:
            shared = table.key if field.annotation("PrimaryKeyJoinColumn") else ""
            key = self._given(field, join) or shared or self._physical(f"{name}_{target.key}")
            nullable = stated(join.get("nullable") or call.get("optional"))
            made = Column(key, field.type, field.at, nullable, bool(field.annotation("Id", "MapsId")))
            if (shares := field.annotation("MapsId")) and not shares.items:
                table.columns.pop(table.key, None)
            table.columns.setdefault(key, made).references = target.name
            return
        table.relations.append(Relation(name, ANNOTATIONS[call.name], target.name, field.at))
        if is_owner and (key := self._given(field, join)) and not through:
            target.columns.setdefault(key, Column(key, "", field.at)).references = table.name
        elif is_owner and found and not join:
            self._join(model, found, field)

    def _join(self, model: Class, other: Class, field: Field) -> None:
        table, target, through = self._tables[model], self._tables[other], field.annotation("JoinTable")
        usual = f"{table.name}_{_property(field) if self._is_snake_case else target.name}"
        joined = Table(self._given(field, through) or self._physical(usual), field.at, source=SOURCE, defers=True)
        back = (one for one in other.fields.values() if one.annotation("ManyToMany").get("mappedBy").text == field.name)
        sides = (table, "joinColumns", next(back, model).name), (target, "inverseJoinColumns", _property(field))
        for side, option, stem in sides:
            names = [self._given(field, one) for one in through.get(option).each]
            names = list(filter(None, names)) or [self._physical(f"{stem}_{side.key}")]
            joined.add(Column(name, "", field.at, references=side.name) for name in names)
        self._schema.tables.append(joined)

    def _collect(self, model: Class, table: Table, field: Field) -> None:
        """The table of an `@ElementCollection`."""
        call = field.annotation("CollectionTable")
        name = self._given(field, call) or self._physical(f"{model.name}_{_property(field)}")
        keys = [self._given(field, one) for one in call.get("joinColumns").each]
        key = next(filter(None, keys), self._physical(f"{model.name}_{table.key}"))
        values = Field(field.match, [one for one in field.annotations if one.name != "ElementCollection"])
        made = Table(name, field.at, source=SOURCE, defers=True)
        made.add([Column(key, "", field.at, references=table.name), *self._columns(values, 0)])
        self._schema.tables.append(made)


def _strategy(root: Class) -> str:
    return root.annotation("Inheritance").get("strategy").name or "SINGLE_TABLE"


def _property(field: Field) -> str:
    if field.match.kind == "field":
        return field.name
    name = re.sub("^(?:get|is)", "", field.name)
    return name[0].lower() + name[1:]


def _element(field: Field) -> str:
    """`Pet` of `List<Pet>`."""
    return "".join(re.findall(r"\w+", field.type)[-1:])
