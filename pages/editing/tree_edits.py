"""Making, renaming and moving pages and folders. Each is checked against the tree as the server has it now."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import EllipsisType

from dashboard.hindsight import errors
from dashboard.hindsight.types import Node
from dashboard.mirror import tree_cache
from dashboard.mirror.changes import invalidate
from dashboard.mirror.tree import Tree
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from pages.editing import validation, writing
from pages.editing.page_settings import PageSettings


@contextmanager
def changing(connection: Connection, bank: str) -> Iterator[Tree]:
    with writing.locked(connection, bank):
        tree = tree_cache.get(connection, bank, max_age=0)
        try:
            yield tree
        finally:
            # Also after an error: a request whose answer was lost may have taken effect.
            invalidate(connection, bank)


def find(tree: Tree, node_id: str) -> Node:
    if node_id not in tree.nodes:
        raise errors.NotFound("That page or folder no longer exists. It may be in the trash.", status=404)
    return tree.nodes[node_id]


def create_folder(connection: Connection, bank: str, name: str, parent_id: str | None) -> Node:
    name = validation.typed_name(name)
    with changing(connection, bank) as tree:
        check_place(tree, "folder", name, parent_id)
        return connection.client.knowledge.create_folder(bank, name, parent_id)


def create_built_page(
    connection: Connection, bank: str, name: str, parent_id: str | None, options: PageSettings
) -> tuple[str, str | None]:
    """A page for the server to write. Returns its id and that of its first build, where the server has a model."""
    name = validation.typed_name(name)
    with changing(connection, bank) as tree:
        check_place(tree, "page", name, parent_id)
        created = connection.client.knowledge.create_page(
            bank,
            name,
            options.question,
            parent_id=parent_id,
            tags=options.tags,
            max_tokens=options.size,
            trigger=options.trigger(),
        )
    return created.id, created.operation_id


def create_written_page(
    connection: Connection,
    bank: str,
    name: str,
    parent_id: str | None,
    options: PageSettings,
    text: str = "",
    user: str = "",
) -> str:
    """A page that a person writes. Nothing is built, so it costs nothing."""
    name, text = validation.typed_name(name), validation.clean_text(text)
    check_place(tree_cache.get(connection, bank, max_age=0), "page", name, parent_id)
    page = options.new_page(name, parent_id, text)
    writing.create(connection, bank, [page], author=writing.Author.PERSON, user=user)
    return page.id


def place(
    connection: Connection,
    bank: str,
    node_id: str,
    *,
    name: str | None = None,
    parent_id: str | EllipsisType | None = ...,
) -> Node:
    """Rename a node, move it, or both. Only what differs is sent."""
    with changing(connection, bank) as tree:
        node = find(tree, node_id)
        name = node.name if name in (None, node.name) else validation.typed_name(name or "")
        target = node.parent_id if parent_id is ... else parent_id
        if (name, target) == (node.name, node.parent_id):
            return node
        check_place(tree, node.kind, name, target, moving=node)
        if name != node.name and node.question != node.own_question:
            # The old name would pass for a question.
            connection.client.models.update(bank, node.model_id or "", question="")
        return connection.client.knowledge.update(
            bank,
            node.id,
            name=None if name == node.name else name,
            parent_id=... if target == node.parent_id else target,
        )


def check_place(tree: Tree, kind: str, name: str, parent_id: str | None, moving: Node | None = None) -> None:
    depth = 1
    if parent_id is not None:
        if parent_id not in tree.nodes or tree.nodes[parent_id].kind != "folder":
            raise Problem("That folder no longer exists. Choose another.")
        above = [*tree.ancestors(parent_id), tree.nodes[parent_id]]
        if moving and any(folder.id == moving.id for folder in above):
            raise Problem(f"“{moving.name}” cannot be moved into itself.")
        depth += len(above)
    if moving is None:
        validation.check_depth(depth, name)
    elif parent_id != moving.parent_id:
        deepest = max([moving, *tree.descendants(moving.id)], key=lambda node: len(tree.ancestors(node.id)))
        validation.check_depth(depth + len(tree.ancestors(deepest.id)) - len(tree.ancestors(moving.id)), deepest.name)
    for sibling in tree.children(parent_id):
        if (
            sibling.kind == kind
            and sibling != moving
            and validation.name_key(sibling.name) == validation.name_key(name)
        ):
            where = "at the top level" if parent_id is None else f"in “{tree.nodes[parent_id].name}”"
            raise Problem(f"There is already a {kind} called “{sibling.name}” {where}.")
