"""All the tables of a repo. One that both a model and the migrations describe appears once."""

from explorer.survey.reference.code import Code
from explorer.survey.reference.data import django, drizzle, jpa, migrations, prisma, records, sqlalchemy, typeorm
from explorer.survey.reference.data.classes import Classes
from explorer.survey.reference.data.tables import Schema, Table, folded

#: What migration tools keep about themselves.
_BOOKKEEPING = ("schema_migrations", "ar_internal_metadata", "sqlite_sequence", "flyway_schema_history")


def read(code: Code) -> Schema:
    python = Classes(code, "data/python")
    declared = [django.read(code, python), sqlalchemy.read(code, python)]
    declared += [orm.read(code) for orm in (prisma, drizzle, typeorm, jpa)]
    migrated = _migrated(code)
    records.attach(code, {table.name: table for table in migrated.tables})
    tables = _merged([table for schema in declared for table in schema.tables], migrated.tables)
    return Schema(tables, [left for schema in (*declared, migrated) for left in schema.unresolved])


def _migrated(code: Code) -> Schema:
    schema, settled = Schema(), set(_BOOKKEEPING)
    for database in migrations.read(code):
        tables = [table for name, table in database.tables.items() if table.columns and name not in settled]
        for column in (column for table in tables for column in table.columns.values()):
            column.references = database.present_name(column.references)
        schema.tables += tables
        schema.unresolved += database.unresolved() if tables else []
        settled |= {*database.tables, *database.dropped}
    return schema


def _merged(declared: list[Table], migrated: list[Table]) -> list[Table]:
    """A model says what the code uses today, and a migration, which may lag, how the names are spelled."""
    left = {folded(table.name): table for table in migrated}
    tables: dict[str, Table] = {}
    spelling = {}
    for table in sorted(declared, key=lambda table: table.model is None):
        if table.name in tables:
            continue
        tables[table.name] = table
        if twin := left.pop(folded(table.name), None):
            spelling[table.name] = twin.name
            _reconcile(table, twin)
    for table in tables.values():
        table.name = spelling.get(table.name, table.name)
        table.relations = [one._replace(target=spelling.get(one.target, one.target)) for one in table.relations]
        for column in table.columns.values():
            column.references = spelling.get(column.references, column.references)
    taken = {table.name for table in tables.values()}
    return [*tables.values(), *(one for one in migrated if one.name not in taken)]


def _reconcile(table: Table, twin: Table) -> None:
    own = {folded(name): column for name, column in table.columns.items()}
    for name, made in twin.columns.items():
        if column := own.get(folded(name)):
            column.name = name
            column.references = made.references = made.references or column.references
    table.columns = {column.name: column for column in own.values()}
    if table.defers and twin.columns:
        table.at, table.source, table.columns = twin.at, twin.source, twin.columns
