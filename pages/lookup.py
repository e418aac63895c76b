"""Finding the page or folder that a URL names."""

from django.http import Http404

from dashboard.hindsight import errors
from dashboard.hindsight.knowledge import Node
from dashboard.mirror import tree_cache
from dashboard.mirror.tree import Tree
from dashboard.server import connection


def node_or_404(
    bank: str, node_id: str, kind: str = "", max_age: float = tree_cache.MAX_AGE_SECONDS
) -> tuple[Tree, Node]:
    """The node with its tree. An empty `kind` takes a page or a folder."""
    server = connection.current()
    tree = tree_cache.get(server, bank, max_age)
    if node_id not in tree.nodes:
        if tree.error:
            raise errors.Unreachable(tree.error)
        # An agent may have made it a moment ago and handed out the link.
        tree = tree_cache.get(server, bank, max_age=0)
    node = tree.nodes.get(node_id)
    if node is None or kind not in ("", node.kind):
        what = kind or "page or folder"
        raise Http404(f"The bank “{bank}” has no such {what}. It may have been deleted, and may be in the trash.")
    return tree, node
