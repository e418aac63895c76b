"""Which place in a bank is a repo's, or one package's.

Several plugins keep all repos in one bank, and the five names fit only once.
"""

import re
from collections.abc import Collection, Iterator
from itertools import count

from dashboard.server.connection import Connection
from explorer.git.kinship import Sighting
from explorer.models import Exploration, Placement


def find(connection: Connection, exploration: Exploration, node_ids: Collection[str]) -> Placement:
    """The repo's place, made if need be. `node_ids` are those in the bank's tree now."""
    if placement := existing(connection, exploration):
        return _remember(placement, exploration)
    others = []
    for placement in Placement.objects.on(connection, exploration.bank):
        if any(page_id in node_ids for page_id in placement.pages.values_list("page_id", flat=True)):
            others.append(placement)
        else:
            placement.delete()
    taken = {placement.label.casefold() for placement in others}
    label = next(label for label in _labels(exploration.name, exploration.path) if label.casefold() not in taken)
    at_top = not any(other.at_top for other in others)
    new = Placement(server=connection.key, bank=exploration.bank, path=exploration.path, label=label, at_top=at_top)
    return _remember(new, exploration)


def existing(connection: Connection, exploration: Exploration, bank: str = "") -> Placement | None:
    """The place that the exploration's repo and path already have in its bank, or in the one given."""
    repo = sighting(exploration)
    placed = Placement.objects.on(connection, bank or exploration.bank).filter(path=exploration.path).order_by("pk")
    exact_first = sorted(placed, key=lambda placement: placement.identity != exploration.identity)
    return next((placement for placement in exact_first if repo.is_same_repo(sighting(placement))), None)


def sighting(row: Exploration | Placement) -> Sighting:
    name = row.name if isinstance(row, Exploration) else _repo_name(row)
    return Sighting(row.source, row.identity, name, row.remote, row.commit)


def _remember(placement: Placement, exploration: Exploration) -> Placement:
    for name in ("identity", "source", "remote", "commit", "options"):
        setattr(placement, name, getattr(exploration, name))
    placement.pushed = [*placement.pushed, *[exploration.commit] * (not exploration.unpushed)]
    placement.save()
    return placement


def _labels(name: str, path: str) -> Iterator[str]:
    """A label names a folder and documents, so it holds no slash."""
    longest = name
    for suffix in _suffixes(path):
        yield (longest := name + suffix)
    yield from (f"{longest} ({number})" for number in count(2))


def _suffixes(path: str) -> list[str]:
    """For packages/api, "-api" and then "-packages-api"."""
    return [f"-{'-'.join(path.split('/')[-depth:])}" for depth in (1, 2)] if path else [""]


def _repo_name(placement: Placement) -> str:
    label = re.sub(r" \(\d+\)$", "", placement.label)
    suffix = max((each for each in _suffixes(placement.path) if label.endswith(each)), key=len, default="")
    return label.removesuffix(suffix)
