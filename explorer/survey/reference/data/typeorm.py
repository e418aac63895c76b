"""TypeORM's entities."""

from collections.abc import Iterator

from inflection import camelize, underscore

from explorer.survey.reference.code import Code, Unresolved
from explorer.survey.reference.data.classes import Class, Classes, Field, inherited
from explorer.survey.reference.data.tables import ANNOTATIONS, Column, Relation, Schema, Table
from explorer.survey.rules.matches import NOTHING, Expression, Kind

RULE, SOURCE = "data/typeorm", "TypeORM entities"
MAX_EMBEDDING = 3


def read(code: Code) -> Schema:
    return _Reader(code).read()


class _Reader:
    def __init__(self, code: Code) -> None:
        self._classes = Classes(code, RULE)
        self._results = {(one.path, one.start): one.get("value").text for one in code.matches.of(RULE, "arrow")}
        self._is_snake_case = bool(code.matches.of(RULE, "snake case"))
        self._schema = Schema()
        self._tables = {one: self._table(one) for one in self._classes.all if one.annotation("Entity")}

    def read(self) -> Schema:
        fields = {model: inherited(self._classes.lineage(model)) for model in self._tables}
        for child in (one for one in self._classes.all if one.annotation("ChildEntity")):
            if root := next((one for one in self._classes.lineage(child) if one in fields), None):
                fields[root] += child.fields.values()
        for model, table in self._tables.items():
            table.add(column for field in fields[model] for column in self._columns(field, "", 0))
        for model, table in self._tables.items():
            for field in fields[model]:
                self._relate(table, field)
        self._schema.tables += self._tables.values()
        return self._schema

    def _table(self, model: Class) -> Table:
        given = model.annotation("Entity").get("name", 0)
        name = self._classes.text(model, given) if given and given.kind != Kind.LIST else underscore(model.name)
        if not name:
            self._schema.unresolved.append(Unresolved(model.at, f"the table of {model.name} is named at run time"))
        return Table(name or model.name, model.at, model.at, SOURCE)

    def _name(self, *words: str) -> str:
        """As the naming strategy joins them."""
        first, *rest = filter(None, words)
        joined = first + "".join(map(camelize, rest))
        return underscore(joined) if self._is_snake_case else joined

    def _target(self, field: Field, given: Expression) -> str:
        return given.string or self._results.get((field.path, given.start), "")

    def _columns(self, field: Field, prefix: str, depth: int) -> Iterator[Column]:
        calls = (one for one in field.annotations if one.name.endswith("Column"))
        call = next((one for one in calls if one.name not in ("JoinColumn", "VirtualColumn")), NOTHING)
        if call.get(0).kind == Kind.FUNCTION:
            embedded = self._classes.find(field, self._target(field, call.get(0)))
            given = call.get("prefix")
            prefix = "" if given.is_false or given.string == "" else self._name(prefix, given.string or field.name)
            for inner in embedded.fields.values() if embedded and depth < MAX_EMBEDDING else ():
                yield from self._columns(inner, prefix, depth + 1)
        elif call:
            name = self._classes.text(field, call.get("name")) or self._name(prefix, field.name)
            written = call.get("type").string or (call.name != "PrimaryGeneratedColumn" and call.get(0).string)
            column = Column(name, written or field.type.removesuffix(" | null"), field.at)
            is_plain = call.name == "Column" and all(one.kind != Kind.NAME for one in call.items)
            is_nullable = call.get("nullable").is_true or call.name == "DeleteDateColumn"
            column.nullable = is_nullable if is_nullable or is_plain else None
            column.primary = call.name.startswith("Primary") or call.get("primary").is_true
            column.unique = call.get("unique").is_true
            yield column

    def _relate(self, table: Table, field: Field) -> None:
        call, join = field.annotation(*ANNOTATIONS), field.annotation("JoinColumn")
        found = self._classes.find(field, self._target(field, call.get(0)), self._tables) if call else None
        if not found:
            return
        target = self._tables[found]
        if call.name == "ManyToOne" or (call.name == "OneToOne" and join):
            options = join.get(0).items if join.get(0).get(0).kind == Kind.LIST else [join]
            for name in (one.get("name").string or self._name(field.name, target.key) for one in options):
                made = Column(name, call.name, field.at, not call.get("nullable").is_false)
                table.columns.setdefault(name, made).references = target.name
            return
        table.relations.append(Relation(field.name, ANNOTATIONS[call.name], target.name, field.at))
        if join := field.annotation("JoinTable"):
            name = join.get("name").string or underscore(f"{table.name}_{field.name}_{target.name}")
            joined = Table(name, field.at, source=SOURCE)
            for number, (side, option) in enumerate([(table, "joinColumn"), (target, "inverseJoinColumn")], 1):
                usual = self._name(camelize(side.name, False), side.key) + f"_{number}" * (table is target)
                name = join.get(option).get("name").string or join.get(f"{option}s").get("name").string or usual
                joined.add([Column(name, call.name, field.at, primary=True, references=side.name)])
            self._schema.tables.append(joined)
