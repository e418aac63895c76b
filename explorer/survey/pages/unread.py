"""Saying which files a page would have drawn on, had they been read."""

from collections.abc import Iterable

from dashboard.git.snapshot import Reason
from explorer.survey.code.inventory import Inventory
from explorer.survey.docs import encodings
from explorer.survey.pages.markup import code, listed


def not_read(inventory: Inventory, paths: Iterable[str]) -> str:
    """A sentence about those that were left out or do not decode. What the user excluded is not named."""
    named = []
    for path in paths:
        reason = inventory.snapshot.left_out.get(path)
        if reason is None and inventory.snapshot.files[path].size > 4 and not inventory.text(path):
            reason = Reason.BINARY
        if reason is None and encodings.is_undecodable(inventory, path):
            named.append(f"{code(path)} (not valid UTF-8)")
        elif reason and reason is not Reason.EXCLUDED:
            named.append(f"{code(path)} ({reason})")
    return f"Not read in full: {listed(named, 8)}." if named else ""
