"""A bank's folders and pages at one moment."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Self

from dashboard.hindsight.knowledge import Node
from dashboard.mirror import reading_order


def folders_above(node: Node, nodes: Mapping[str, Node]) -> list[Node]:
    """Outermost first."""
    found: list[Node] = []
    while node.parent_id and node.parent_id in nodes and len(found) < len(nodes):
        found.append(node := nodes[node.parent_id])
    return found[::-1]


class Tree:
    """Shared between threads, so treat it and its nodes as read-only."""

    def __init__(self, bank: str, nodes: Iterable[Node], digest: str = "") -> None:
        self.bank = bank
        self.digest = digest
        self.fetched_at: datetime | None = None
        #: Set when this is the last copy of a tree that the server cannot give just now.
        self.error = ""
        self.nodes = {node.id: node for node in nodes}
        children = defaultdict(list)
        for node in sorted(self.nodes.values(), key=reading_order.key):
            children[node.parent_id if node.parent_id in self.nodes else None].append(node)
        self._children = dict(children)
        #: In reading order, as the sidebar lists them.
        self.pages = [node for node in self.descendants(None) if node.kind == "page"]
        self._places = {node.id: at for at, node in enumerate(self.pages)}

    def as_of(self, fetched_at: datetime | None, error: str = "") -> Self:
        tree = copy.copy(self)
        tree.fetched_at, tree.error = fetched_at, error
        return tree

    def children(self, node_id: str | None) -> list[Node]:
        """In reading order. None is the root."""
        return self._children.get(node_id, [])

    def descendants(self, node_id: str | None) -> list[Node]:
        """Everything under a node, each folder before its contents."""
        found, pending = [], self.children(node_id)[::-1]
        while pending:
            found.append(node := pending.pop())
            pending += self.children(node.id)[::-1]
        return found

    def neighbours(self, page_id: str) -> tuple[Node | None, Node | None]:
        """The pages before and after one, in reading order."""
        if (at := self._places.get(page_id)) is None:
            return None, None
        return self.pages[at - 1] if at else None, self.pages[at + 1] if at + 1 < len(self.pages) else None

    def pages_by_model(self) -> dict[str | None, Node]:
        """The server names a page by the id of its mental model, as in citations."""
        return {page.model_id: page for page in self.pages}

    def ancestors(self, node_id: str) -> list[Node]:
        return folders_above(self.nodes[node_id], self.nodes)

    def path(self, node_id: str) -> str:
        return "/".join(node.name for node in [*self.ancestors(node_id), self.nodes[node_id]])
