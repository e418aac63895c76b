"""Giving published pages the names that the survey now has for them. They keep their ids, and so their history."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from dashboard.hindsight.types import Node
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from explorer.models import ExploredPage
from explorer.survey import SurveyPage
from pages.editing import tree_edits


def rename(
    connection: Connection,
    bank: str,
    pages: Iterable[SurveyPage],
    records: Mapping[str, ExploredPage],
    nodes: dict[str, Node],
) -> None:
    """Updates `nodes`. A name that a person chose stays, and so does one whose successor is taken."""
    for page in pages:
        record = records.get(page.key)
        node = nodes.get(record.page_id) if record else None
        if not (record and node) or record.name == page.name:
            continue
        if node.name != page.name and node.name == (record.name or page.default_name):
            with suppress(Problem):
                node = nodes[node.id] = tree_edits.place(connection, bank, node.id, name=page.name)
        if node.name == page.name:
            record.name = page.name
            record.save(update_fields=["name"])
