"""An order of commits that later commits never change.

git's own depends on where its walk starts: with equal or skewed dates, a merge can reorder the commits below it.
"""

from dashboard.git.snapshot.log import SHORT_HASH
from dashboard.git.snapshot.object_store import ObjectStore

#: The latest commit date among a commit and its ancestors, its distance from the first commit, and its short hash.
Rank = tuple[int, int, str]


def ranks(store: ObjectStore, tip: str) -> dict[str, Rank]:
    """By short hash, for all of the history. A commit ranks above its ancestors, and otherwise the later one does."""
    found: dict[str, Rank] = {}
    with store.streaming("rev-list", "--timestamp", "--parents", "--topo-order", "--reverse", tip, "--") as output:
        for line in output:
            written, commit, *parents = line.decode().split()
            time, depth, short = int(written), 0, commit[:SHORT_HASH]
            for parent in parents:
                below = found[parent[:SHORT_HASH]]
                time, depth = max(time, below[0]), max(depth, below[1] + 1)
            found[short] = time, depth, short
    return found
