"""Keeps this machine's index in step with the trees and page copies in the database."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import tantivy
from django.conf import settings

from dashboard import allocator, markdown
from dashboard.hindsight.types import Node
from dashboard.mirror import poller, tree_cache
from dashboard.mirror.models import Feed, PageCopy
from dashboard.mirror.page_sync import SyncStatus
from dashboard.mirror.tree import Tree
from dashboard.server.connection import Connection
from pages.search.index import entries, statements
from pages.search.index.background import BackgroundTask
from pages.search.index.store import Snapshot, Store
from pages.search.query.matching import one_of

#: A commit follows the bank that brings it to this many pages, so that a rebuild shows its first hits early.
PAGES_PER_COMMIT = 500
TEXTS_IN_MEMORY = 20


class IndexedBank(NamedTuple):
    """What the index holds of one bank."""

    revision: int
    pages: int
    with_text: int


class PendingPages(NamedTuple):
    tree: Tree
    #: The pages to add, by their versions.
    pages: dict[int, Node]


class Index:
    def __init__(self, connection: Connection) -> None:
        self.store = Store(settings.DATA_DIR / "search" / f"{entries.number(connection.key):x}")
        self.connection = connection
        self.indexing, self.syncing = BackgroundTask(), BackgroundTask()

    def current(self, wanted: SyncStatus, seconds: float) -> tuple[Snapshot, bool]:
        """The index once it has caught up with the database, or as it is after `seconds`; and which of the two."""
        snapshot = self.store.snapshot()
        if (len(snapshot.banks), sum(entry[0] for entry in snapshot.banks.values())) == (
            wanted.banks,
            wanted.revisions,
        ):
            return snapshot, True
        finished = self.indexing.run(self.update, seconds)
        if finished and self.indexing.error:
            raise self.indexing.error
        return self.store.snapshot(), finished

    def update(self, *, full: bool = False) -> None:
        """With `full`, compare every page, even in the banks that have not reported a change."""
        try:
            self._update(full)
        except ValueError as error:
            # All of tantivy's errors are ValueErrors.
            if "No space left" in str(error):
                raise OSError(28, "No space left on device") from error
            self.store.discard()
            self._update(full)
        allocator.trim()

    def _update(self, full: bool) -> None:
        with self.store.locked() as snapshot:
            # Read before the pages, so that a change made meanwhile shows as one at the next look.
            revisions = dict(poller.polls(self.connection, Feed.PAGES).values_list("bank", "revision"))
            indexed: dict[str, Any] = {bank: entry for bank, entry in snapshot.banks.items() if bank in revisions}
            gone = [bank for bank in snapshot.banks if bank not in revisions]
            stale = [bank for bank in revisions if full or indexed.get(bank, [None])[0] != revisions[bank]]
            remove = [one_of("bank", gone)] if gone else []
            changes: list[PendingPages] = []
            for bank in stale:
                indexed[bank] = self._compare(snapshot.searcher, bank, revisions[bank], remove, changes)
                if sum(len(change.pages) for change in changes) >= PAGES_PER_COMMIT:
                    self.store.write(remove, self._documents(changes), dict(indexed))
                    remove, changes = [], []
            if stale or gone:
                self.store.write(remove, self._documents(changes), indexed)

    def _compare(
        self,
        searcher: tantivy.Searcher,
        bank: str,
        revision: int,
        remove: list[tantivy.Query],
        changes: list[PendingPages],
    ) -> IndexedBank:
        tree = tree_cache.cached(self.connection, bank) or Tree(bank, [])
        copies = PageCopy.objects.on(self.connection, bank).values_list("page_id", "digest")
        digests = dict(copies) if tree.pages else {}
        wanted = {
            entries.number(
                *(bank, node.id, node.name, node.question, node.tags, _seconds(node)),
                *(_folders(tree, node), digests.get(node.id)),
            ): node
            for node in tree.pages
        }
        in_bank = one_of("bank", [bank])
        count: int = searcher.search(in_bank, 1).count  # type: ignore[attr-defined]
        addresses = [address for _, address in searcher.search(in_bank, count).hits] if count else []
        have = set(searcher.fast_field_values("version", addresses))
        if outdated := have - wanted.keys():
            remove.append(one_of("version", [*outdated]))
        if missing := {version: node for version, node in wanted.items() if version not in have}:
            changes.append(PendingPages(tree, missing))
        return IndexedBank(revision, len(tree.pages), sum(node.id in digests for node in tree.pages))

    def _documents(self, changes: list[PendingPages]) -> Iterator[tantivy.Document]:
        for tree, pages in changes:
            copies = PageCopy.objects.on(self.connection, tree.bank)
            waiting = iter(pages.items())
            while batch := list(islice(waiting, TEXTS_IN_MEMORY)):
                bodies = dict(copies.filter(page_id__in=[node.id for _, node in batch]).values_list("page_id", "body"))
                for version, node in batch:
                    yield from page_documents(tree, node, bodies.get(node.id, ""), version)


def _folders(tree: Tree, node: Node) -> list[str]:
    return [folder.name[:256] for folder in tree.ancestors(node.id)]


def _seconds(node: Node) -> float:
    return node.updated_at.timestamp() if node.updated_at else 0


def page_documents(tree: Tree, node: Node, body: str, version: int) -> list[tantivy.Document]:
    """The page, and its statements."""

    def page_name(page_id: str) -> str:
        return tree.nodes[page_id].name if page_id in tree.nodes else "a missing page"

    parts = markdown.sections(body)
    # The reader leaves out an opening heading that repeats the page's name.
    if parts and entries.plain(parts[0].title).casefold() == node.name.strip().casefold():
        parts[0] = replace(parts[0], anchor="", title="")
    sections = [(part.anchor, entries.plain(part.title), entries.plain(part.text, page_name)) for part in parts]
    sections.append(("", "", entries.plain(node.question)))
    page = entries.IndexedPage(tree.bank, node.id, node.name, _folders(tree, node), _seconds(node), sections)
    made = [*statements.documents(page, parts, node.tags, version, page_name)]
    return [entries.document(page, node.tags, version, cites=bool(made)), *made]


_indexes: dict[str, Index] = {}
_lock = threading.Lock()


def index_of(connection: Connection) -> Index:
    with _lock:
        if connection.key not in _indexes:
            _indexes[connection.key] = Index(connection)
        _indexes[connection.key].connection = connection
        return _indexes[connection.key]
