"""The URLs of a bank's pages and folders, and a page's text with its links resolved."""

from functools import cache
from urllib.parse import quote

from django.urls import reverse

from dashboard import hooks, markdown
from dashboard.hindsight.knowledge import Node
from dashboard.mirror.tree import Tree
from dashboard.server.connection import Connection

#: The ids and names of a bank's deleted pages and folders.
deleted_names: hooks.Hook[[Connection, str], tuple[str, str]] = hooks.Hook()


class Links:
    """Resolves the bank's URL once, which matters in a list of hundreds."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.bank_url = reverse("pages:bank", args=[tree.bank])
        self.table_url = f"{self.bank_url}pages/"

    def url(self, node: Node) -> str:
        return f"{self.bank_url}{node.kind}s/{quote(node.id, safe='')}/"

    def page_link(self, node_id: str) -> tuple[str, str] | None:
        """For `markdown.render`."""
        node = self._tree.nodes.get(node_id)
        return (node.name, self.url(node)) if node else None


def render_page(connection: Connection, tree: Tree, node: Node, text: str) -> markdown.Rendered:
    """A text as it reads on this page."""
    linkers = hooks.code_links.collect(connection, tree.bank, node.id)

    def code_link(code: str) -> str | None:
        return next(filter(None, (linker(code) for linker in linkers)), None)

    links, deleted = Links(tree), cache(lambda: dict(deleted_names.collect(connection, tree.bank)))

    def page_link(node_id: str) -> tuple[str, str] | None:
        return links.page_link(node_id) or ((deleted()[node_id], "") if node_id in deleted() else None)

    return markdown.render(text, title=node.name, page_link=page_link, code_link=code_link if linkers else None)
