"""Resolving "Folder/Page" to the nodes of a bank's tree, and planning the folders that are missing. No calls."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from itertools import count, takewhile

from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveFolder, Node
from dashboard.mirror.tree import folders_above
from pages.editing.validation import name_key

SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".mkdn", ".mkd")


def split(path: str) -> list[str]:
    return path.strip("/").split("/")


def id_for_path(prefix: str, bank: str, path: Iterable[str], attempt: int = 0) -> str:
    """For a node that a seeding or an import makes."""
    return new_id(prefix, "seed", bank, *map(name_key, path), str(attempt))


def id_for_file(prefix: str, bank: str, path: Iterable[str], attempt: int = 0) -> str:
    """For an imported page that is not named after its file. By this id, the file's path still leads to it."""
    return new_id(prefix, "file", bank, *map(name_key, path), str(attempt))


class PathResolver:
    """Matches names in any letter case. The server allows several folders at one path, and all are searched."""

    def __init__(self, nodes: Iterable[Node], bank: str = "") -> None:
        """With `bank`, an imported page is also found by the path of its file."""
        self._bank = bank
        #: What the server has. Planned folders are not among them.
        self.nodes = {node.id: node for node in nodes}
        self._with_planned = dict(self.nodes)
        self._by_name: dict[tuple[str, str | None, str], list[Node]] = defaultdict(list)
        for node in self.nodes.values():
            self._by_name[node.kind, node.parent_id, name_key(node.name)].append(node)
        #: For a folder that `folder` found by name: every folder at its path.
        self._same_path: dict[str | None, list[str]] = {}

    def path_of(self, node: Node) -> str:
        return "/".join(each.name for each in [*folders_above(node, self.nodes), node])

    def find(self, kind: str, path: str) -> list[Node]:
        """The nodes with this id or exact path, or else those with this path in another letter case or from this file.

        Whole paths are compared, since a name may hold a slash.
        """
        paths = [(node, self.path_of(node)) for node in self.nodes.values() if node.kind == kind]
        exact = [node for node, own in paths if path in (node.id, own)]
        similar = [node for node, own in paths if _path_key(own) == _path_key(path)]
        imported = self._id_of_file(path)
        return exact or similar + [node for node, _ in paths if node.id == imported and node not in similar]

    def child(self, kind: str, parent_id: str | None, name: str) -> Node | None:
        """The first node of this name in a folder that `folder` gave, or with None at the top level."""
        return next(iter(self._children(kind, parent_id, name)), None)

    def folder(self, parent_id: str | None, name: str, own_id: str) -> str:
        """The id of the folder of this name. Without one it is `own_id`, and the folder is planned.

        If the server has `own_id`, that is the same folder, since renamed or moved. So a caller that derives the id
        from the path finds its folder again, and two runs at once make only one.
        """
        if found := self._children("folder", parent_id, name):
            self._same_path[found[0].id] = [node.id for node in found]
            return found[0].id
        self._with_planned.setdefault(own_id, Node(own_id, "folder", name, parent_id))
        return own_id

    def folders_to_import(self, folder_ids: Iterable[str | None]) -> list[ArchiveFolder]:
        """These folders and all above them, parents first. Those that exist save the client a read of the tree."""
        innermost = [self._with_planned[each] for each in folder_ids if each]
        needed = {each.id: each for node in innermost for each in [*folders_above(node, self._with_planned), node]}
        return [ArchiveFolder(node.id, node.name, node.parent_id) for node in needed.values()]

    def _id_of_file(self, path: str) -> str | None:
        """Of the page that was last made from it. With its suffix, it may also be one that has the file's name."""
        stem, suffix = posixpath.splitext(path)
        has_suffix = suffix.lower() in SUFFIXES
        parts = split(stem if has_suffix else path)
        ids = (id_for_file("kp", self._bank, parts, attempt) for attempt in count())
        named = id_for_path("kp", self._bank, parts) if has_suffix else None
        return [named, *takewhile(self.nodes.__contains__, ids)][-1]

    def _children(self, kind: str, parent_id: str | None, name: str) -> list[Node]:
        parents = self._same_path.get(parent_id, [parent_id])
        return [node for parent in parents for node in self._by_name.get((kind, parent, name_key(name)), [])]


def _path_key(path: str) -> list[str]:
    return [name_key(name) for name in split(path)]
