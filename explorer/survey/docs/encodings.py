"""The files whose text does not decode. They are named, since what they say cannot be quoted."""

from dashboard.git.snapshot.filters import is_manifest
from dashboard.text import count
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role
from explorer.survey.docs import prose, texts
from explorer.survey.pages.markup import listed

MAX_NAMED = 20


def notes(inventory: Inventory) -> list[str]:
    """A sentence that names the documents, manifests and source files that do not decode, if there are any."""
    own = (path for path, role in inventory.roles.items() if role not in (Role.TEST, Role.VENDORED))
    paths = [path for path in own if texts.is_document(path) or is_manifest(path)]
    doubtful = (path for path, source in inventory.sources.items() if source.outline.replaced)
    paths = list(dict.fromkeys([*sorted(paths, key=lambda path: path.count("/")), *doubtful]))
    found = inventory.select("undecodable", paths, inventory.snapshot.undecodable)
    if not found:
        return []
    where = f"{count(len(found), 'file')} is not valid UTF-8"
    return [f"Some text in {where}, and is not quoted: {listed(found, MAX_NAMED)}."]


def is_undecodable(inventory: Inventory, path: str) -> bool:
    return prose.UNDECODED in inventory.text(path) and bool(inventory.snapshot.undecodable([path]))
