"""Whole banks, out to a transfer archive and back."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, TypeVar
from urllib.parse import quote

from . import errors
from .addresses import API, bank_id_problem, bank_path
from .operations import Operation
from .replies import Record
from .resource import Resource

MAX_MANIFEST_BYTES = 2**20
MAX_ENTRY_BYTES = 256 * 2**20
T = TypeVar("T")
_DAMAGED = (zipfile.BadZipFile, zlib.error, ValueError, RuntimeError, EOFError)


@dataclass(frozen=True, slots=True)
class BackupManifest:
    bank: str
    whole_bank: bool  # With settings and directives, not only documents and pages.
    documents: int
    facts: int
    pages: int


class Backups(Resource):
    def save(
        self, bank: str, into: IO[bytes], *, on_poll: Callable[[Operation], object] | None = None
    ) -> BackupManifest:
        """Writes an archive of as much as this version of the server can export."""
        if operation_id := self.start(bank):
            self._client.operations.complete(bank, operation_id, timeout=3600, on_poll=on_poll)
        return self.download(bank, operation_id, into)

    def start(self, bank: str) -> str | None:
        """Has the server pack the archive, and returns the operation's id. None where it packs only on download."""
        if not self._client.abilities().export:
            raise errors.Unsupported(
                "The server has exporting switched off. Set HINDSIGHT_API_ENABLE_DOCUMENT_EXPORT_API=true there."
            )
        self._client.banks.require(bank)
        if not self._client.abilities().queued_export:
            return None
        if self._client.abilities().whole_bank_transfer:
            reply = self._call("POST", bank_path(bank, "transfer", "export"))
        else:
            extras = {"include_observations": True, "include_knowledge_base": True}
            reply = self._call("POST", bank_path(bank, "document-transfer", "export"), params=extras)
        return reply.need("operation_id", str)

    def download(self, bank: str, operation_id: str | None, into: IO[bytes]) -> BackupManifest:
        if operation_id is None:
            path = bank_path(bank, "document-transfer")
            self._transport.send("GET", path, into, params={"include_observations": True}, slow=True)
            return read_manifest(into)
        done = self._client.operations.get(bank, operation_id)
        if done.status != "completed" or not done.kind.startswith("export"):
            raise errors.Conflict("That operation is not a finished backup.")
        # The key, not the download URL: that may name another host, which must not get the token.
        key = Record(done.result).need("storage_key", str)
        self._transport.send("GET", f"{API}/files/download/{quote(key)}", into, slow=True)
        return read_manifest(into)

    def restore(self, archive: IO[bytes], target: str, *, via: str) -> str:
        """Queues the restoring of a whole-bank archive as a new bank, and returns the operation's id.

        The operation is kept in `via`, a bank that exists.
        """
        if problem := bank_id_problem(target):
            raise errors.Rejected(problem)
        if self._client.banks.exists(target):
            raise errors.Conflict(f"The bank “{target}” exists already. Restore under another id.")
        path = bank_path(via, "transfer", "import")
        return self._client.archive.upload(path, archive, mode="restore", target_bank_id=target)

    def merge(self, archive: IO[bytes], bank: str) -> str:
        """Queues adding the archive's documents and pages to a bank, keeping those that it has."""
        return self._client.archive.merge(bank, archive, "skip")


def read_manifest(archive: IO[bytes]) -> BackupManifest:
    """What an archive says it holds. Raises Rejected for any other file."""
    try:
        with zipfile.ZipFile(archive) as opened, opened.open("manifest.json") as entry:
            manifest = Record(json.loads(entry.read(MAX_MANIFEST_BYTES)))
        return BackupManifest(
            bank=manifest.need("source_bank_id", str),
            whole_bank=manifest.text("archive_type") == "bank",
            documents=manifest.count("document_count"),
            facts=manifest.count("fact_count"),
            pages=manifest.count("knowledge_page_count"),
        )
    except (*_DAMAGED, KeyError, errors.NotHindsight):
        raise errors.Rejected(
            "That is not a Hindsight backup: it should be a complete ZIP file with a manifest.json in it."
        ) from None


def read_entries(archive: IO[bytes], prefix: str, parse: Callable[[bytes], T]) -> Iterator[T]:
    """The JSON entries whose names begin so. Raises Rejected for one that is too large, or that `parse` refuses."""
    with zipfile.ZipFile(archive) as opened:
        for entry in opened.infolist():
            if not (entry.filename.startswith(prefix) and entry.filename.endswith(".json")):
                continue
            if entry.file_size > MAX_ENTRY_BYTES:
                raise errors.Rejected(f"The backup's {entry.filename} has more than {MAX_ENTRY_BYTES >> 20} MB.")
            try:
                with opened.open(entry) as content:
                    yield parse(content.read(MAX_ENTRY_BYTES))
            except _DAMAGED:
                raise errors.Rejected(f"The backup is damaged: its {entry.filename} cannot be read.") from None


def read_entry(archive: IO[bytes], name: str, parse: Callable[[bytes], T]) -> T | None:
    return next(iter([*read_entries(archive, name, parse)]), None)


def replace_entries(archive: IO[bytes], entries: Mapping[str, str]) -> None:
    """In place. Old entries only leave the archive's index, which saves packing all the others again."""
    with zipfile.ZipFile(archive, "a", zipfile.ZIP_DEFLATED) as opened:
        for name, content in entries.items():
            if old := opened.NameToInfo.pop(name, None):
                opened.filelist.remove(old)
            opened.writestr(name, content)
