"""The files whose text does not decode. They are named, since what they say cannot be quoted."""

from dashboard.git.snapshot.filters import is_manifest
from dashboard.text import count
from explorer.survey.cache import SurveyCache
from explorer.survey.code.inventory import Inventory
from explorer.survey.docs import prose, texts
from explorer.survey.pages.markup import listed

MAX_NAMED = 20


def notes(inventory: Inventory, cache: SurveyCache) -> list[str]:
    """A sentence that names the documents, manifests and source files that do not decode, if there are any."""
    files = inventory.snapshot.files
    paths = [path for path in inventory.roles if texts.is_document(path) or is_manifest(path)]
    paths = list(dict.fromkeys([*sorted(paths, key=lambda path: path.count("/")), *inventory.sources]))
    known = cache.get("undecodable") or {}
    new = set(inventory.snapshot.undecodable([path for path in paths if files[path].blob not in known]))
    found = dict.fromkeys(path for path in paths if path in new or known.get(files[path].blob))
    cache.put("undecodable", {files[path].blob: path in found for path in paths})
    if not found:
        return []
    where = f"{count(len(found), 'file')} is not valid UTF-8"
    return [f"Some text in {where}, and is not quoted: {listed(found, MAX_NAMED)}."]


def is_undecodable(inventory: Inventory, path: str) -> bool:
    return prose.UNDECODED in inventory.text(path) and bool(inventory.snapshot.undecodable([path]))
