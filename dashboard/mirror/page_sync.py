"""Brings our copies of a bank's tree and pages up to date. Only pages whose time, name or question moved are read."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from dashboard.banks.models import BankState
from dashboard.hindsight import bank_id_problem, errors
from dashboard.hindsight.types import Page
from dashboard.mirror import bank_list, page_cache, tree_cache
from dashboard.mirror.tree import Tree
from dashboard.server.connection import Connection
from pages.models import PageCopy
from pages.search.models import BankSync

#: Page reads in flight in this process, whoever asked for them.
AT_ONCE = 2
BATCH = 25
PAGE_SECONDS = 15
REST_SECONDS = 8
#: A tree rests for this many times as long as it took to get, so that no big one keeps the server busy.
REST_FACTOR = 100
MAX_REST_SECONDS = 300
RETRY_SECONDS = 30
#: Errors that the next bank would meet too.
SERVER_ERRORS = (errors.Unreachable, errors.Unauthorized, errors.Overloaded)

_readers = ThreadPoolExecutor(AT_ONCE, thread_name_prefix="sync")
_bank_locks = [threading.Lock() for _ in range(64)]


@dataclass
class Report:
    banks: int = 0
    pages: int = 0
    fetched: int = 0
    failed: dict[str, str] = field(default_factory=dict)
    gone: list[str] = field(default_factory=list)


def states(connection: Connection) -> QuerySet[BankSync]:
    return BankSync.objects.filter(server=connection.key)


def list_banks(connection: Connection) -> list[str]:
    """Asks the server for its banks, and returns their ids."""
    bank_list.refresh(connection)
    return adopt_banks(connection)


def adopt_banks(connection: Connection) -> list[str]:
    """Notes which banks are new, written to or missing in the dashboard's latest list, and returns all their ids."""
    now = timezone.now()
    known = dict(states(connection).values_list("bank", "last_write_at"))
    rows = BankState.objects.filter(server=connection.key, gone=False).values_list("bank", "last_write_at")
    listed = {bank: written for bank, written in rows if not bank_id_problem(bank, new=False)}
    new = (
        BankSync(server=connection.key, bank=bank, last_write_at=written, active_at=written, due_at=now)
        for bank, written in listed.items()
        if bank not in known
    )
    BankSync.objects.bulk_create(new, batch_size=200, ignore_conflicts=True)
    for bank, written in listed.items():
        if known.pop(bank, written) != written:
            states(connection).filter(bank=bank).update(last_write_at=written, active_at=now)
    # Asked for by name, since a list that is old or was cut short must not cost a bank its pages.
    sync(connection, known)
    return list(listed)


def sync(
    connection: Connection, banks: Iterable[str], *, max_age: float = 0, on_step: Callable[[Report], object] = id
) -> Report:
    """A bank that fails is reported and the others go on. `on_step` is called often, and may raise to stop."""
    report = Report()
    for bank in banks:
        began = time.monotonic()
        try:
            with _bank_locks[hash(bank) % len(_bank_locks)]:
                _sync_bank(connection, bank, max_age, report, on_step)
        except errors.NotFound:
            states(connection).filter(bank=bank).delete()
            report.gone.append(bank)
        except errors.HindsightError as error:
            whole_server = isinstance(error, SERVER_ERRORS)
            rest = _rest(time.monotonic() - began, REST_SECONDS if whole_server else RETRY_SECONDS)
            states(connection).filter(bank=bank).update(error=str(error), due_at=timezone.now() + rest)
            if whole_server:
                raise
            report.failed[bank] = str(error)
        on_step(report)
    return report


def _rest(took: float, at_least: float) -> timedelta:
    return timedelta(seconds=min(max(took * REST_FACTOR, at_least), MAX_REST_SECONDS))


def _sync_bank(
    connection: Connection, bank: str, max_age: float, report: Report, on_step: Callable[[Report], object]
) -> None:
    row = states(connection).filter(bank=bank)
    generation, began = tree_cache.generation(connection, bank), time.monotonic()
    tree = tree_cache.get(connection, bank, max_age)
    if tree.error:
        raise errors.HindsightError(tree.error)
    rest = _rest(time.monotonic() - began, REST_SECONDS)
    state, _ = BankSync.objects.get_or_create(server=connection.key, bank=bank)
    outdated = _outdated(connection, tree)
    failure = None
    for start in range(0, len(outdated), BATCH):
        failure = _fetch(connection, bank, outdated[start : start + BATCH], report) or failure
        on_step(report)
    if failure:
        raise failure
    now = timezone.now()
    row.update(
        # A write of ours that crossed this sync leaves the bank behind.
        changes_synced=state.changes if tree_cache.generation(connection, bank) == generation else state.changes_synced,
        active_at=now if outdated and state.synced_at else state.active_at,
        synced_at=now,
        due_at=now + rest,
        error="",
    )
    report.banks += 1
    report.pages += len(tree.pages)


def _outdated(connection: Connection, tree: Tree) -> list[str]:
    if not tree.pages:
        return []
    rows = PageCopy.objects.filter(server=connection.key, bank=tree.bank)
    held = set(rows.values_list("page_id", "stamp", "name", "question"))
    return [node.id for node in tree.pages if (node.id, node.updated_at, node.name, node.question) not in held]


def _fetch(connection: Connection, bank: str, page_ids: list[str], report: Report) -> errors.HindsightError | None:
    """Stores the pages that can be read, and returns why one could not."""
    client = connection.client.within(PAGE_SECONDS)
    generation, began = tree_cache.generation(connection, bank), timezone.now()
    failures: list[errors.HindsightError] = []

    def read(page_id: str) -> Page | None:
        if any(isinstance(failure, (*SERVER_ERRORS, errors.Timeout)) for failure in failures):
            return None
        try:
            return client.knowledge.page(bank, page_id)
        except errors.NotFound:
            return None  # Deleted since the tree was read.
        except errors.HindsightError as error:
            failures.append(error)
            return None

    pages = [page for page in _readers.map(read, page_ids) if page]
    with transaction.atomic():
        # What was read before a write of ours, or before somebody else's read, must not replace the newer text.
        if tree_cache.generation(connection, bank) == generation:
            rows = PageCopy.objects.filter(server=connection.key, bank=bank, page_id__in=page_ids)
            checked = dict(rows.values_list("page_id", "checked_at"))
            page_cache.store_first(connection, bank, [page for page in pages if page.id not in checked])
            for page in pages:
                if checked.get(page.id, began) < began:
                    page_cache.store(connection, bank, page)
            report.fetched += len(pages)
    for failure in failures:
        if isinstance(failure, (*SERVER_ERRORS, errors.Timeout)):
            raise failure
    return next(iter(failures), None)
