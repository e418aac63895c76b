"""Matches a template's folders and pages to a bank's, and picks the ids of those to create.

A new node's id follows from its bank and path. So two runs at once, even from two machines, create the same node, and
one that was since renamed or moved is still recognised.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, product

from dashboard.hindsight.types import Node
from pages.editing.validation import name_key
from pages.editing.writing.paths import PathResolver, id_for_file, id_for_path
from pages.seeding.bank_contents import ExistingContents
from pages.seeding.formats.template import Template, TemplatePage, TreePath, default_question


@dataclass(frozen=True)
class ResolvedNode:
    id: str
    model_id: str
    parent_id: str | None
    #: None for one that does not exist yet.
    node: Node | None = None


def place(
    bank: str, template: Template, contents: ExistingContents
) -> tuple[dict[TreePath, ResolvedNode], dict[TreePath, ResolvedNode]]:
    """The folders and the pages, by their paths in the template."""
    resolver = PathResolver(contents.nodes)
    by_id = resolver.nodes

    def seeded(prefix: str, path: TreePath, attempt: int = 0) -> str:
        return id_for_path(prefix, bank, path, attempt)

    folder_ids: dict[TreePath, str] = {}
    folders = {}
    for path in template.folders:
        parent_id = folder_ids.get(path[:-1])
        folder_ids[path] = folder_id = resolver.folder(parent_id, path[-1], seeded("kf", path))
        folders[path] = ResolvedNode(folder_id, "", parent_id, by_id.get(folder_id))

    behind_pages = {node.model_id for node in contents.nodes}

    def is_free(model_id: str, page: TemplatePage) -> bool:
        """An import stores models before their pages, so one without a page may be from a running import."""
        if (model := contents.models.get(model_id)) is None:
            return True
        return model_id not in behind_pages and model.question == (page.question or default_question(page.name))

    def named(page: TemplatePage, name: str) -> Node | None:
        return resolver.child("page", folder_ids.get(page.path[:-1]), name)

    def new_ids(page: TemplatePage, attempt: int) -> tuple[str, str]:
        if name_key(page.file) in ("", name_key(page.name)):
            return seeded("kp", page.path, attempt), seeded("mm", page.path, attempt)
        return id_for_file("kp", bank, _file_path(page), attempt), id_for_file("mm", bank, _file_path(page), attempt)

    # The surest first. The last two find a page that was imported under its file's name.
    ways: list[Callable[[TemplatePage], Node | None]] = [
        lambda page: named(page, page.name),
        lambda page: by_id.get(page.id),
        lambda page: by_id.get(id_for_file("kp", bank, _file_path(page))),
        lambda page: by_id.get(seeded("kp", page.path)),
        lambda page: by_id.get(seeded("kp", _file_path(page))),
        lambda page: named(page, page.file or page.name),
    ]
    matches: dict[TreePath, Node] = {}
    claimed: set[str] = set()
    for way, page in product(ways, template.pages):
        if page.path not in matches and (node := way(page)) and node.model_id and node.id not in claimed:
            matches[page.path] = node
            claimed.add(node.id)
    taken = set(by_id)
    pages = {}
    for page in template.pages:
        if match := matches.get(page.path):
            pages[page.path] = ResolvedNode(match.id, match.model_id or "", match.parent_id, match)
            continue
        ids = (new_ids(page, attempt) for attempt in count())
        page_id, model_id = next(pair for pair in ids if pair[0] not in taken and is_free(pair[1], page))
        taken.add(page_id)
        pages[page.path] = ResolvedNode(page_id, model_id, folder_ids.get(page.path[:-1]))
    return folders, pages


def _file_path(page: TemplatePage) -> TreePath:
    return (*page.path[:-1], page.file or page.name)
