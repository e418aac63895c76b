"""Keeping dashboards that share no database, and so no lock, from saving one page at once.

A staged copy names its page in its id, and is in the tree from before a save's last check until after its import. A
save goes on only once it sees no copy of its page but its own, so of two saves at least one sees the other.
"""

import time
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from dashboard.hindsight.types import Node
from dashboard.mirror import packing
from dashboard.mirror.tree_cache import STAGED_PREFIX
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from pages.editing import validation
from pages.editing.models import Replacement

#: An older copy was left by a dashboard that died.
MAX_AGE = timedelta(minutes=3)
WAIT_SECONDS = 30


class Busy(Problem):
    status = 409

    def __init__(self) -> None:
        super().__init__("Another dashboard is saving this page, so nothing was written. Try again in a moment.")


def staged_id(page_id: str, token: str = "") -> str:
    return f"{STAGED_PREFIX}{packing.digest(page_id)}-{token}"


def staged_name(name: str, token: str) -> str:
    ending = f" (being saved, {token[:6]})"
    return name[: validation.MAX_NAME - len(ending)] + ending


def take_turn(connection: Connection, bank: str, entries: Sequence[Replacement]) -> dict[str, Node]:
    """The tree, once no rival has staged these pages. The save that staged later gives way, by raising Busy."""
    ours = {staged_id(entry.page_id, entry.token.hex) for entry in entries}
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        nodes = connection.client.knowledge.tree(bank)
        # By the server's clock, which dates the rivals too.
        own = min((_turn(node) for node in nodes if node.id in ours), default=(timezone.now(), ""))
        rivals = _of_pages(_copies(connection, bank, nodes, own[0]), [entry.page_id for entry in entries])
        if not rivals:
            return {node.id: node for node in nodes}
        if min(map(_turn, rivals)) < own or time.monotonic() > deadline:
            raise Busy
        time.sleep(0.5)


def check_gone(connection: Connection, bank: str, page_ids: Collection[str]) -> None:
    """For pages that were not found: raises Busy if that was only the moment in which a rival swapped them."""
    nodes = connection.client.knowledge.tree(bank)
    are_back = {node.id for node in nodes if node.kind == "page"}.issuperset(page_ids)
    if are_back or _of_pages(_copies(connection, bank, nodes, timezone.now()), page_ids):
        raise Busy


def check_name(connection: Connection, bank: str, nodes: Iterable[Node], parent_id: str | None, name: str) -> None:
    """Raises Busy if the name is free only because a rival is swapping the page that has it."""
    for copy in _copies(connection, bank, nodes, timezone.now()):
        would_be = staged_name(name, _token(copy))
        if copy.parent_id == parent_id and validation.name_key(copy.name) == validation.name_key(would_be):
            raise Busy


def _copies(connection: Connection, bank: str, nodes: Iterable[Node], now: datetime) -> list[Node]:
    """The staged copies that are recent and not ours."""
    recent = [node for node in nodes if node.id.startswith(STAGED_PREFIX) and now - _turn(node)[0] < MAX_AGE]
    if not recent:
        return []
    ours = {token.hex for token in Replacement.objects.on(connection, bank).values_list("token", flat=True)}
    return [node for node in recent if _token(node) not in ours]


def _of_pages(copies: Iterable[Node], page_ids: Iterable[str]) -> list[Node]:
    beginnings = tuple(map(staged_id, page_ids))
    return [copy for copy in copies if copy.id.startswith(beginnings)]


def _token(copy: Node) -> str:
    return copy.id.rpartition("-")[2]


def _turn(copy: Node) -> tuple[datetime, str]:
    return copy.updated_at or timezone.now(), copy.id
