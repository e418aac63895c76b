"""A Mermaid diagram of the main tables and the keys between them."""

from explorer.survey.pages.diagram import flowchart
from explorer.survey.reference.data.tables import Table


def table_diagram(tables: list[Table]) -> str:
    arrows = {(table.name, target): 1.0 for table in tables for target in table.targets if target != table.name}
    return flowchart([table.name for table in tables], arrows)
