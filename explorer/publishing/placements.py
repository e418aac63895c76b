"""Which place in a bank is a repo's. Several plugins keep all repos in one bank, and the five names fit only once."""

import os
from collections.abc import Collection
from contextlib import suppress

from dashboard.git import urls
from dashboard.git.snapshot import Snapshot, SnapshotError
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from explorer.citations import forges
from explorer.git import sources
from explorer.models import Exploration, Placement


def find(connection: Connection, exploration: Exploration, node_ids: Collection[str]) -> Placement:
    """The repo's place, made if need be. `node_ids` are those in the bank's tree now."""
    others = []
    for placement in Placement.objects.on(connection, exploration.bank).order_by("pk"):
        if _is_same_repo(placement, exploration):
            return _remember(placement, exploration)
        if any(page_id in node_ids for page_id in placement.pages.values_list("page_id", flat=True)):
            others.append(placement)
        else:
            placement.delete()
    taken = {placement.label.casefold() for placement in others}
    labels = (exploration.name, *(f"{exploration.name} ({number})" for number in range(2, len(taken) + 3)))
    label = next(label for label in labels if label.casefold() not in taken)
    at_top = not any(other.at_top for other in others)
    return _remember(Placement(server=connection.key, bank=exploration.bank, label=label, at_top=at_top), exploration)


def _remember(placement: Placement, exploration: Exploration) -> Placement:
    for name in ("identity", "source", "remote", "commit", "options"):
        setattr(placement, name, getattr(exploration, name))
    placement.pushed = [*placement.pushed, *[exploration.commit] * (not exploration.unpushed)]
    placement.save()
    return placement


def _is_same_repo(placement: Placement, exploration: Exploration) -> bool:
    """Also when it is another clone, or the folder has moved."""
    home = forges.forge_home(placement.remote)
    if placement.identity == exploration.identity or (home and home == forges.forge_home(exploration.remote)):
        return True
    is_gone = not urls.looks_remote(placement.source) and not os.path.exists(sources.folder_of(placement.source))
    if placement.label != exploration.name and not is_gone:
        return False
    with suppress(SnapshotError, Problem), Snapshot(sources.folder_of(exploration.source)) as snapshot:
        return snapshot.descends_from(placement.commit)
    return False
