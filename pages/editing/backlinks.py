"""The pages that link to a page, from our copies of their text."""

from dashboard import markdown
from dashboard.hindsight.types import Node
from dashboard.mirror.models import PageCopy
from dashboard.mirror.tree import Tree
from dashboard.server.connection import Connection


def linking_to(connection: Connection, tree: Tree, page_id: str) -> list[Node]:
    mentioning = PageCopy.objects.on(connection, tree.bank).filter(body__contains=page_id)
    linking = {
        source
        for source, body in mentioning.values_list("page_id", "body").iterator()
        if page_id in markdown.page_references(body) or f"/pages/{page_id}/" in body
    }
    return [node for node in tree.pages if node.id in linking and node.id != page_id]
