"""Pages of a repo's manual that are titled after one module or type, as in "cache - Keeping results"."""

import re

from explorer.survey.cache import SurveyCache
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role
from explorer.survey.docs import prose, texts
from explorer.survey.docs.texts import Quote

MAX_PAGES = 400
_TITLE = re.compile(r"`([\w.]{2,80})`(?: ?[:–—]| -+) +(.{4,120})")


def manual(inventory: Inventory, cache: SurveyCache) -> dict[str, Quote]:
    """By name: the rest of the title, and the page's first sentences."""
    paths = [path for path, role in inventory.roles.items() if role is Role.DOCS and texts.is_document(path)]
    keys = {path: f"title {inventory.snapshot.files[path].blob}" for path in paths[:MAX_PAGES]}
    entries = {path: cache.get(key) for path, key in keys.items()}
    for path, data in inventory.snapshot.read_many([path for path in keys if entries[path] is None], limit=1500):
        entries[path] = _entry(texts.blocks(data.decode(errors="replace")))
        cache.put(keys[path], entries[path])
    return {entry[0]: Quote(entry[1], path, entry[2], entry[3]) for path, entry in entries.items() if entry}


def _entry(document: list[texts.Block]) -> list[str | int]:
    title = _TITLE.fullmatch(document[0].plain) if document and document[0].kind == "heading" else None
    if title is None:
        return []
    opening = [block for block in document[1:2] if block.kind == "paragraph"]
    text = " ".join([f"{title[2].rstrip('.')}.", *(prose.lead(block.plain, 90) for block in opening)])
    return [title[1].rpartition(".")[2], text, document[0].start, [document[0], *opening][-1].end]
