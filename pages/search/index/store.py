"""The index's folders, which the processes of one machine share.

A writer holds a file lock, and ends by writing a manifest: the checksum of every file, and what the index holds of each
bank. A folder that does not match its manifest is emptied, since all of it can be made again from the database.
"""

import json
import logging
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tantivy
from filelock import FileLock, Timeout

from pages.search.index import analysis, entries

logger = logging.getLogger(__name__)

MANIFEST = "seal.json"
#: The least that tantivy accepts. The writer exists only while something is being written.
WRITER_BYTES = 15_000_000

Stats = dict[str, tuple[int, int]]


@dataclass(frozen=True)
class Snapshot:
    """The index as it was at one commit."""

    searcher: tantivy.Searcher
    statements: tantivy.Searcher
    banks: dict[str, Any]


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        #: That of the pages, which has the manifest, and that of their statements.
        self._folders = folder, folder.with_suffix(".statements")
        self._indexes = [_index(None), _index(None)]
        self._snapshot = self._empty = Snapshot(self._indexes[0].searcher(), self._indexes[1].searcher(), {})
        self._stats: Stats | None = None
        self._checksums: dict[tuple[str, int, int], int] = {}

    def snapshot(self) -> Snapshot:
        """The latest commit, or the one before while a writer is at work.

        The files are looked at every time: reading a mapped file that was cut short would kill the process.
        """
        known, stats = self._stats, self._stat_files()
        if stats != known:
            try:
                with self._lock(timeout=0):
                    self._open()
            except Timeout:
                if any(stats.get(name, was) != was for name, was in (known or {}).items() if ".json" not in name):
                    return self._empty
        return self._snapshot

    @contextmanager
    def locked(self) -> Iterator[Snapshot]:
        """Wait for the right to write."""
        with self._lock(timeout=-1):
            if self._stat_files() != self._stats:
                self._open()
            yield self._snapshot

    def write(self, remove: list[tantivy.Query], add: Iterator[tantivy.Document], banks: dict[str, Any]) -> None:
        """Only while `locked`. `banks` is read last, so that whatever makes the documents can still add to it."""
        first = next(add, None)
        if remove or first:
            with ExitStack() as stack:
                pages, statements = (stack.enter_context(_writing(index, remove)) for index in self._indexes)
                while first:
                    (statements if entries.is_statement(first) else pages).add_document(first)
                    first = next(add, None)
        self._write_manifest(banks)

    def unmap(self) -> None:
        """Opens the files anew: the parts that searches have read count as this process's memory until then."""
        with suppress(Timeout), self._lock(timeout=0):
            self._open()

    def discard(self) -> None:
        with self._lock(timeout=-1):
            self._reset()

    def _lock(self, timeout: float) -> FileLock:
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.folder.with_suffix(".lock"), timeout=timeout, poll_interval=0.01)

    def _stat_files(self) -> Stats:
        stats = {}
        for folder in self._folders:
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as files:
                for file in files:
                    if not file.name.startswith("."):
                        with suppress(FileNotFoundError):
                            stats[f"{folder.name}/{file.name}"] = ((stat := file.stat()).st_size, stat.st_mtime_ns)
        return stats

    def _open(self) -> None:
        stats = self._stat_files()
        try:
            manifest = json.loads((self.folder / MANIFEST).read_bytes())
            found = self._checksum_files(stats)
            if manifest["format"] != entries.FORMAT or any(
                found.get(name) != crc for name, crc in manifest["files"].items()
            ):
                raise ValueError("its files are not the ones that were written")
            self._snapshot, self._stats = self._load(dict(manifest["notes"])), stats
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            if stats:
                logger.warning("The search index in %s is being rebuilt: %s", self.folder, error)
            self._reset()

    def _reset(self) -> None:
        self._snapshot = self._empty
        for folder in self._folders:
            shutil.rmtree(folder, ignore_errors=True)
            if folder.is_file():
                folder.unlink()
            folder.mkdir(exist_ok=True)
        self._load({})
        self._write_manifest({})

    def _write_manifest(self, banks: dict[str, Any]) -> None:
        draft = self.folder / f".{MANIFEST}"
        draft.write_text(
            json.dumps({"format": entries.FORMAT, "files": self._checksum_files(self._stat_files()), "notes": banks})
        )
        draft.replace(self.folder / MANIFEST)
        self._snapshot, self._stats = self._load(banks), self._stat_files()

    def _load(self, banks: dict[str, Any]) -> Snapshot:
        pages, statements = self._indexes = [*map(_index, self._folders)]
        return Snapshot(pages.searcher(), statements.searcher(), banks)

    def _checksum_files(self, stats: Stats) -> dict[str, int]:
        """Reads only the files that are new or were touched."""
        files = [(name, *stat) for name, stat in stats.items() if not name.endswith(MANIFEST)]
        known = {file: crc for file, crc in self._checksums.items() if not file[0].endswith("meta.json")}
        self._checksums = {file: known.get(file) or _checksum(self.folder.parent / file[0]) for file in files}
        return {file[0]: crc for file, crc in self._checksums.items()}


@contextmanager
def _writing(index: tantivy.Index, remove: list[tantivy.Query]) -> Iterator[tantivy.IndexWriter]:
    writer = index.writer(WRITER_BYTES, 1)
    try:
        for query in remove:
            writer.delete_documents_by_query(query)
        yield writer
        writer.commit()
    finally:
        writer.wait_merging_threads()


def _checksum(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(2**16):
            crc = zlib.crc32(block, crc)
    return crc


def _index(folder: Path | None) -> tantivy.Index:
    index = tantivy.Index(entries.SCHEMA, str(folder) if folder else None)
    index.config_reader("manual")
    index.register_tokenizer("words", analysis.analyzer(stemming=False))
    index.register_tokenizer("stems", analysis.analyzer(stemming=True))
    return index
