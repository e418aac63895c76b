"""What the bank screens are told of a bank's pages, so that they can say which need attention."""

from collections.abc import Iterable
from typing import Any

from django.dispatch import receiver

from dashboard.banks import hooks
from dashboard.hindsight.types import Node
from dashboard.mirror import bank_list, tree_cache
from dashboard.server.connection import Connection
from pages import signals
from pages.models import PageCopy


@hooks.nodes.register
def nodes(connection: Connection, bank: str) -> Iterable[Node]:
    return tree_cache.get(connection, bank).nodes.values()


@hooks.held_pages.register
def held_pages(connection: Connection, bank: str) -> Iterable[tuple[Node, bool]]:
    tree = tree_cache.held(connection, bank)
    if tree is None or not tree.pages:
        return ()
    blank = PageCopy.objects.filter(server=connection.key, bank=bank, body="")
    empty = set(blank.values_list("page_id", "stamp"))
    return [(node, (node.id, node.updated_at) in empty) for node in tree.pages]


@receiver(signals.tree_changed)
def _tree_changed(connection: Connection, bank: str, **_: Any) -> None:
    bank_list.visit_soon(connection, bank)
