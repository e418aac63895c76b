"""A Mermaid diagram of the main tables and the keys between them."""

from collections import Counter

from explorer.survey.pages.diagram import flowchart
from explorer.survey.reference.data.tables import Cardinality, Table

MAX_TABLES = 10


def table_diagram(tables: list[Table]) -> str:
    """Of the first tables that are tied to another, or "" where none is."""
    arrows = {(table.name, target): weight for table in tables for target, weight in _ties(table).items()}
    own = dict.fromkeys(table.name for table in tables)
    tied = Counter(name for pair in arrows for name in pair)
    outside = [name for name, times in tied.most_common(1) if name not in own]  # as a framework's table of users
    return flowchart([name for name in (*outside, *own) if name in tied][:MAX_TABLES], arrows)


def _ties(table: Table) -> dict[str, float]:
    """Of two tables that refer to each other, the one whose key is required belongs to the other."""
    ties = {one.target: 1.0 for one in table.relations if one.cardinality is Cardinality.MANY_TO_MANY}
    for target in table.targets:
        keys = [one for one in table.columns.values() if one.references == target or _is_named_for(one.name, target)]
        ties[target] = 3 if any(not key.nullable for key in keys) else 2
    ties.pop(table.name, None)
    return ties


def _is_named_for(column: str, table: str) -> bool:
    return column.endswith("_id") and table.startswith(column.removesuffix("_id"))
