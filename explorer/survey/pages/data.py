"""Data model: the tables, the weightiest first, with their columns and relations."""

from collections import Counter, defaultdict

from explorer.survey.pages import topics
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cite_place
from explorer.survey.pages.markup import code, listed, text
from explorer.survey.pages.table_diagram import table_diagram
from explorer.survey.reference.data.tables import Column, Table

MAX_FACTS = 12


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    schema = analysis.schema
    if not schema.tables:
        return []
    page = PageBuilder(analysis.inventory.name, topics.DATA)
    users: dict[str, list[str]] = defaultdict(list)
    for table in schema.tables:
        for target in table.targets:
            users[target].append(table.name)
    tables = _ranked(schema.tables, users)
    sources = [source for source, _ in Counter(table.source for table in tables).most_common()]
    page.paragraph(
        f"The database schema of {text(page.repo)}: the columns, keys and relations of "
        f"{listed((code(table.name) for table in tables), 8)}. The tables are read from its {listed(sources)}."
    )
    if diagram := table_diagram(tables):
        page.paragraph(
            "The main tables. An arrow leads to a table that another refers to; ties that a path implies are left out."
        )
        page.paragraph(diagram)
    for table in tables:
        _describe(page, table, users[table.name])
    for table in [table for table in tables if table.columns][:MAX_FACTS]:
        model = f" (model {code(table.model.name)})" if table.model else ""
        columns = listed(map(code, table.columns), 25)
        page.fact(f"the table {code(table.name)}{model} has the columns {columns}. {cite_place(table.at)}", 0.5)
    page.unresolved(schema.unresolved)
    return [page]


def _ranked(tables: list[Table], users: dict[str, list[str]]) -> list[Table]:
    """First those that others lean on and that hold much. A table that only joins two comes late."""

    def weight(table: Table) -> float:
        own = sum(not column.references and not column.primary for column in table.columns.values())
        ties = 2 * len(users[table.name]) + len(table.targets) + len(table.relations)
        return ties + min(own, 20) / 3 + 2 * bool(table.model) if own else 0

    return sorted(tables, key=lambda table: (-weight(table), table.name))


def _describe(page: PageBuilder, table: Table, users: list[str]) -> None:
    page.heading(code(table.name))
    said = [f"Model {code(table.model.name)} {cite_place(table.model)}."] if table.model else []
    if table.at != table.model:
        said.append(f"Declared at {cite_place(table.at)}.")
    if others := sorted(set(users) - {table.name}):
        said.append(f"Referred to by {listed(map(code, others), 12)}.")
    page.paragraph(" ".join(said))
    rows = (
        [code(column.name), code(column.type), _key(column), _null(column), cite_place(column.at)]
        for column in table.columns.values()
    )
    page.table(["Column", "Type", "Key", "Null", "Where"], rows)
    for name, cardinality, target, at in table.relations:
        page.bullet(f"{code(name)}: {cardinality} {code(target)} {cite_place(at)}")


def _key(column: Column) -> str:
    own = "primary" if column.primary else "unique" if column.unique else ""
    return ", ".join(filter(None, [own, column.references and f"→ {code(column.references)}"]))


def _null(column: Column) -> str:
    return "no" if column.primary else {True: "yes", False: "no", None: ""}[column.nullable]
