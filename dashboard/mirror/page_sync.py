"""The poller's pages feed: a bank's tree, and the text of the pages whose time, name or question moved."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from django.db import connection as database
from django.db import transaction
from django.utils import timezone

from dashboard.hindsight import errors
from dashboard.hindsight.types import Page
from dashboard.mirror import backoff, page_cache, poller, tree_cache
from dashboard.mirror.models import Feed, PageCopy, Poll
from dashboard.mirror.tree import Tree
from dashboard.server.connection import Connection

#: Page reads in flight in this process, whoever asked for them.
AT_ONCE = 2
BATCH = 25
PAGE_SECONDS = 15
#: After one of these, the bank's other pages are not asked for.
_FATAL = (*backoff.SERVER_ERRORS, errors.Timeout)

_readers = ThreadPoolExecutor(AT_ONCE, thread_name_prefix="sync")
_bank_locks = [threading.Lock() for _ in range(64)]


class SyncStatus(NamedTuple):
    banks: int
    revisions: int
    #: The banks that are behind or failing.
    troubled: int


def status(connection: Connection) -> SyncStatus:
    """Read at every keystroke. Through the ORM it would take a fifth of the answer's time."""
    with database.cursor() as cursor:
        cursor.execute(
            "SELECT COUNT(*), SUM(revision), SUM(CASE WHEN changes > changes_synced OR error <> '' THEN 1 END) "
            f"FROM {Poll._meta.db_table} WHERE server = %s AND feed = %s",
            [connection.key, Feed.PAGES.value],
        )
        return SyncStatus(*(int(value or 0) for value in cursor.fetchone()))


def read(connection: Connection, poll: Poll, this: poller.Pass) -> poller.ReadResult | None:
    bank = poll.bank
    with _bank_locks[hash(bank) % len(_bank_locks)]:
        generation, began = tree_cache.generation(connection, bank), time.monotonic()
        try:
            tree = tree_cache.get(connection, bank, this.max_age)
        except errors.NotFound:
            return None
        if tree.error:
            raise errors.HindsightError(tree.error)
        cost = time.monotonic() - began
        # A new tree counts as a change, which this read covers. A write of ours that crossed it is not covered.
        changes = poller.polls(connection, Feed.PAGES).filter(bank=bank).values_list("changes", flat=True).first()
        if changes and tree_cache.generation(connection, bank) == generation:
            poll.changes = changes
        outdated, failure = _outdated(connection, tree), None
        for start in range(0, len(outdated), BATCH):
            failure = _fetch(connection, bank, outdated[start : start + BATCH], this) or failure
            this.on_step(this)
    if failure:
        raise failure
    this.pages += len(tree.pages)
    return poller.ReadResult(active=bool(outdated and poll.synced_at), cost=cost)


def catch_up(connection: Connection, tree: Tree, seconds: float) -> tuple[int, str]:
    """For a screen that cannot wait for the poller. Returns how many pages it could not read in time, and any error."""
    outdated, deadline = _outdated(connection, tree), time.monotonic() + seconds
    unread, failure = len(outdated), ""
    for page_id in outdated:
        if (left := deadline - time.monotonic()) <= 0:
            break
        try:
            page_cache.get(connection, tree.bank, page_id, max_age=0, seconds=left)
            unread -= 1
        except errors.HindsightError as error:
            failure = failure or str(error)
    return unread, failure


def _outdated(connection: Connection, tree: Tree) -> list[str]:
    if not tree.pages:
        return []
    rows = PageCopy.objects.on(connection, tree.bank)
    stored = set(rows.values_list("page_id", "stamp", "name", "question"))
    return [node.id for node in tree.pages if (node.id, node.updated_at, node.name, node.question) not in stored]


def _fetch(connection: Connection, bank: str, page_ids: list[str], this: poller.Pass) -> errors.HindsightError | None:
    """Stores the pages that can be read, and returns why one could not."""
    client = connection.client.within(PAGE_SECONDS)
    generation, began = tree_cache.generation(connection, bank), timezone.now()
    failures: list[errors.HindsightError] = []

    def read_page(page_id: str) -> Page | None:
        if any(isinstance(failure, _FATAL) for failure in failures):
            return None
        try:
            return client.knowledge.page(bank, page_id)
        except errors.NotFound:
            return None  # Deleted since the tree was read.
        except errors.HindsightError as error:
            failures.append(error)
            return None

    pages = [page for page in _readers.map(read_page, page_ids) if page]
    with transaction.atomic():
        # What was read before a write of ours, or before somebody else's read, must not replace the newer text.
        if tree_cache.generation(connection, bank) == generation:
            rows = PageCopy.objects.on(connection, bank).filter(page_id__in=page_ids)
            checked = dict(rows.values_list("page_id", "checked_at"))
            page_cache.store_first(connection, bank, [page for page in pages if page.id not in checked])
            for page in pages:
                if checked.get(page.id, began) < began:
                    page_cache.store(connection, bank, page)
            this.fetched += len(pages)
    for failure in failures:
        if isinstance(failure, _FATAL):
            raise failure
    return next(iter(failures), None)
