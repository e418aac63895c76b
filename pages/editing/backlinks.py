"""The pages that link to a page or into a folder, from our copies of their text."""

import re

from dashboard import markdown
from dashboard.hindsight.types import Node
from dashboard.mirror.models import PageCopy
from dashboard.mirror.tree import Tree
from dashboard.server.connection import Connection

_ADDRESS = re.compile(r"/(?:pages|folders)/([^/\s]+)(?=/)")


def linking_to(connection: Connection, tree: Tree, node: Node) -> list[Node]:
    """Links from inside a folder do not count."""
    targets = {each.id for each in [node, *tree.descendants(node.id)]}
    copies = PageCopy.objects.on(connection, tree.bank)
    if len(targets) == 1:
        copies = copies.filter(body__contains=node.id)
    linking = {
        source
        for source, body in copies.values_list("page_id", "body").iterator()
        if any(target in body for target in targets)
        and targets.intersection([*markdown.page_references(body), *_ADDRESS.findall(body)])
    }
    return [page for page in tree.pages if page.id in linking and page.id not in targets]
