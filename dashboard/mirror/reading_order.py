"""The order of the pages and folders that share a folder. Hindsight keeps none, so it follows from their names."""

import re

from dashboard.hindsight.knowledge import Node

_OVERVIEWS = ("Overview", "Start here", "Home", "README", "Introduction", "Index")
_MAIN = (
    "Component map",
    "Architecture",
    "Core concepts",
    "Conventions and patterns",
    "Key decisions and rationale",
    "Initiatives and enhancements",
)
_REFERENCE = (
    "How it works",
    "Where to change things",
    "API",
    "Data model",
    "Configuration",
    "Commands and jobs",
    "Documentation",
    "File guide",
)
_DETAILS = ("Components", "Concepts", "Conventions", "Decisions", "Initiatives", "File guides")
#: What the survey had left over, which makes sense only after the pages beside it.
_LEFTOVERS = ("Other decisions", "Other files")

#: A name of None stands for every name that is not listed.
_ORDER = [
    *(("page", name) for name in (*_OVERVIEWS, *_MAIN, *_REFERENCE)),
    ("folder", "Reference"),
    ("folder", None),
    ("page", None),
    *(("folder", name) for name in _DETAILS),
    *(("page", name) for name in _LEFTOVERS),
]
_RANKS = {(kind, name and name.casefold()): rank for rank, (kind, name) in enumerate(_ORDER)}
_NUMBER = re.compile("[0-9]+")


def key(node: Node) -> tuple[int, str, str]:
    """Within a rank by name, with "Step 2" before "Step 10"."""
    name = node.name.strip().casefold()
    rank = _RANKS.get((node.kind, name), _RANKS[node.kind, None])
    return rank, _NUMBER.sub(lambda number: number[0].zfill(12), name), node.id
