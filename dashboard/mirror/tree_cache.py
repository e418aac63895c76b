"""Reading a bank's tree. It is the server's slowest call, so one request fetches it and everybody shares the copy."""

import threading
import time
from collections import OrderedDict
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

from django.utils import timezone

from dashboard.hindsight import Client, bank_id_problem, errors
from dashboard.hindsight.knowledge import Node
from dashboard.jobs import leases
from dashboard.mirror import packing
from dashboard.mirror.models import Feed, PageCopy, Poll, TreeCopy, new_revision
from dashboard.mirror.tree import Tree
from dashboard.server.connection import Connection

MAX_AGE_SECONDS = 10
#: While another request fetches, a copy up to this much older than was asked for is better than waiting.
GRACE_SECONDS = 10
#: After a failure the copy is shown without asking again, so that a struggling server is left in peace.
RETRY_SECONDS = 3
#: How long to wait for the server when there is a copy to fall back on, and when there is none.
TIMEOUT_SECONDS = 8
FIRST_TIMEOUT_SECONDS = 30
MAX_NODES_IN_MEMORY = 12_000
#: Begins the id of the copy that exists for a moment while a page's text is replaced. It is not shown.
STAGED_PREFIX = "kp-staged-"

_parsed: OrderedDict[tuple[str, str], Tree] = OrderedDict()
_lock = threading.Lock()


def get(connection: Connection, bank: str, max_age: float = MAX_AGE_SECONDS) -> Tree:
    """The tree, at most `max_age` seconds old. If the server fails, the last copy with its `error` set.

    A `max_age` of 0 is for callers that are about to write: it gives the server's tree as of this call, or raises.
    """
    if problem := bank_id_problem(bank, new=False):
        raise errors.Rejected(problem)
    oldest = timezone.now() - timedelta(seconds=max_age)
    while True:
        row = _row(connection, bank)
        if tree := _good_enough(row, oldest, or_failed=max_age > 0):
            return tree
        with leases.hold(f"tree {connection.key} {bank}", 3 * FIRST_TIMEOUT_SECONDS) as ours:
            if ours:
                tree = _good_enough(_row(connection, bank), oldest, or_failed=max_age > 0)
                return tree or _fetch(connection, bank, fall_back=max_age > 0)
        if max_age and (tree := _meanwhile(row, oldest)):
            return tree
        if timezone.now() - oldest > timedelta(seconds=max_age + FIRST_TIMEOUT_SECONDS + 5):
            raise errors.Timeout(f"Hindsight has not given the tree of “{bank}” in {FIRST_TIMEOUT_SECONDS} seconds.")
        time.sleep(0.05)


def cached(connection: Connection, bank: str) -> Tree | None:
    """Our copy, however old, without a call to the server."""
    row = _row(connection, bank)
    return _load(row) if row else None


def page_counts(connection: Connection) -> dict[str, int]:
    """For the banks whose tree we have."""
    return dict(TreeCopy.objects.on(connection).exclude(fetched_at=None).values_list("bank", "page_count"))


def generation(connection: Connection, bank: str) -> int:
    return TreeCopy.objects.on(connection, bank).values_list("generation", flat=True).first() or 0


def forget(connection: Connection, bank: str) -> None:
    """Drop our copies of a bank that is gone."""
    for model in (TreeCopy, PageCopy, Poll):
        model.objects.on(connection, bank).delete()


def note_new_revision(connection: Connection, bank: str) -> None:
    """Tells the search index, in every process, that our copies of this bank changed."""
    if not Poll.objects.on(connection, bank).filter(feed=Feed.PAGES).update(revision=new_revision()):
        Poll.objects.get_or_create(server=connection.key, bank=bank, feed=Feed.PAGES)


def _row(connection: Connection, bank: str) -> TreeCopy | None:
    return TreeCopy.objects.on(connection, bank).defer("packed").first()


def _is_current(row: TreeCopy, oldest: datetime) -> bool:
    return row.fetched_at is not None and row.fetched_at >= oldest and row.fetched_generation == row.generation


def _good_enough(row: TreeCopy | None, oldest: datetime, *, or_failed: bool) -> Tree | None:
    if row is None:
        return None
    if _is_current(row, oldest):
        return _load(row)
    if or_failed and row.failed_at and timezone.now() - row.failed_at < timedelta(seconds=RETRY_SECONDS):
        return _load(row, row.error)
    return None


def _meanwhile(row: TreeCopy | None, oldest: datetime) -> Tree | None:
    if row and (row.failed_at or _is_current(row, oldest - timedelta(seconds=GRACE_SECONDS))):
        return _load(row, row.error)
    return None


def _load(row: TreeCopy, error: str = "") -> Tree | None:
    if row.fetched_at is None:
        return None
    with _lock:
        if (tree := _parsed.get((row.bank, row.digest))) is None:
            stored = TreeCopy.objects.filter(pk=row.pk).values_list("digest", "packed").first()
            if stored is None:
                return None
            tree = _parsed[row.bank, stored[0]] = Tree(row.bank, packing.unpack(bytes(stored[1])), stored[0])
            for key in [key for key in _parsed if key[0] == row.bank and key[1] != tree.digest]:
                del _parsed[key]
            while len(_parsed) > 1 and sum(len(kept.nodes) + 20 for kept in _parsed.values()) > MAX_NODES_IN_MEMORY:
                _parsed.popitem(last=False)
        _parsed.move_to_end((row.bank, tree.digest))
    return tree.as_of(row.fetched_at, error)


def _fetch(connection: Connection, bank: str, *, fall_back: bool) -> Tree:
    row, _ = TreeCopy.objects.defer("packed").get_or_create(server=connection.key, bank=bank)
    fall_back = fall_back and row.fetched_at is not None
    began = timezone.now()
    try:
        nodes = _ask(connection.client.within(TIMEOUT_SECONDS if fall_back else FIRST_TIMEOUT_SECONDS), bank)
    except errors.HindsightError as error:
        if row.fetched_at is None:
            TreeCopy.objects.on(connection, bank).delete()
        TreeCopy.objects.on(connection, bank).update(error=str(error), failed_at=timezone.now())
        if fall_back and (last := _load(row, str(error))):
            return last
        raise
    if nodes is None:
        forget(connection, bank)
        raise errors.NotFound(f"There is no bank “{bank}” on this server.", status=404)
    nodes = [node for node in nodes if not node.id.startswith(STAGED_PREFIX)]
    # A page without a question has nothing to catch up on.
    nodes = [replace(node, is_stale=False) if node.is_stale and not node.own_question else node for node in nodes]
    packed, digest = packing.pack(nodes)
    state = {"fetched_at": began, "fetched_generation": row.generation, "error": "", "failed_at": None}
    tree = Tree(bank, nodes, digest).as_of(began)
    if digest == row.digest:
        TreeCopy.objects.on(connection, bank).update(**state)
    else:
        TreeCopy.objects.on(connection, bank).update(**state, digest=digest, packed=packed, page_count=len(tree.pages))
        _drop_vanished(connection, tree, began)
        polls = Poll.objects.on(connection, bank)
        polls.filter(feed=Feed.PAGES).mark_changed()
        # What needs attention in a bank is judged from its pages too.
        polls.filter(feed=Feed.OPERATIONS).update(busy=True, due_at=began)
        note_new_revision(connection, bank)
    return tree


def _ask(client: Client, bank: str) -> list[Node] | None:
    """None if there is no such bank. A 404 alone does not prove that, and our copies are at stake."""
    try:
        return client.knowledge.tree(bank)
    except errors.NotFound:
        if client.banks.exists(bank):
            raise
        return None


def _drop_vanished(connection: Connection, tree: Tree, began: datetime) -> None:
    # A copy stored since the fetch began may be of a page that is newer than this tree.
    copies = PageCopy.objects.on(connection, tree.bank).filter(checked_at__lt=began)
    gone = iter([page_id for page_id in copies.values_list("page_id", flat=True) if page_id not in tree.nodes])
    while batch := list(islice(gone, 500)):
        copies.filter(page_id__in=batch).delete()
