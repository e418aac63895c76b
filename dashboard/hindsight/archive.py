"""Writes page text and facts through the transfer archive: the only route that does, and it needs no model.

The server reports success even when it skipped a page, because the id or the name was taken. So nothing here counts
as written until it has been read back.
"""

import io
from collections.abc import Callable, Sequence
from typing import IO, Literal

from . import errors
from .addresses import bank_path
from .archive_format import ArchiveDocument, ArchiveFolder, ArchivePage, new_id, pack
from .models import built_text
from .operations import Operation
from .resource import Resource

__all__ = ["Archive", "new_id"]

OnConflict = Literal["skip", "replace", "new-id"]


class Archive(Resource):
    def write(
        self,
        bank: str,
        *,
        folders: Sequence[ArchiveFolder] = (),
        pages: Sequence[ArchivePage] = (),
        documents: Sequence[ArchiveDocument] = (),
        on_conflict: OnConflict = "replace",
        timeout: float = 600,
        on_poll: Callable[[Operation], object] | None = None,
    ) -> Operation:
        """Submits, waits and confirms. It only adds pages: to replace one, delete it first."""
        operation_id = self.submit(bank, folders=folders, pages=pages, documents=documents, on_conflict=on_conflict)
        operation = self._client.operations.complete(bank, operation_id, timeout=timeout, on_poll=on_poll)
        self.confirm(bank, pages)
        return operation

    def submit(
        self,
        bank: str,
        *,
        folders: Sequence[ArchiveFolder] = (),
        pages: Sequence[ArchivePage] = (),
        documents: Sequence[ArchiveDocument] = (),
        on_conflict: OnConflict = "replace",
    ) -> str:
        """Queues the import, creating the bank if need be, and returns the operation's id.

        `on_conflict` is about documents. They are imported before the pages, so send pages that are wanted soon in
        an archive of their own. Naming a parent that already exists among `folders` saves a read of the tree.
        """
        self.require(pages=bool(pages))
        if folders and not pages:
            raise errors.Rejected("Hindsight imports folders only together with a page.")
        packed = pack(bank, [*self._parents(bank, folders, pages), *folders], pages, documents)
        return self.merge(bank, io.BytesIO(packed), on_conflict)

    def merge(self, bank: str, archive: IO[bytes], on_conflict: OnConflict) -> str:
        """Queues adding a packed archive's documents and pages to a bank, whose settings and directives stay."""
        if self._client.abilities().whole_bank_transfer:
            path = bank_path(bank, "transfer", "import")
            return self.upload(path, archive, mode="merge", document_conflict=on_conflict)
        return self.upload(bank_path(bank, "document-transfer"), archive, on_conflict=on_conflict)

    def upload(self, path: str, archive: IO[bytes], **params: str) -> str:
        """Sends an archive to one of the import routes, and returns the operation's id."""
        self.require(pages=False)
        archive.seek(0)
        files = {"file": ("transfer.zip", archive, "application/zip")}
        return self._call("POST", path, params=params, files=files, slow=True).need("operation_id", str)

    def confirm(self, bank: str, pages: Sequence[ArchivePage]) -> None:
        """Raises WriteNotConfirmed unless each page reads back under its id with its text."""
        for page in pages:
            try:
                found = self._client.knowledge.page(bank, page.id)
            except errors.NotFound:
                raise errors.WriteNotConfirmed(
                    f"Hindsight reported success, but the page “{page.name}” is not there. "
                    "Another page in that folder may have the same name."
                ) from None
            if (found.name, found.body) != (page.name, built_text(page.body)):
                raise errors.WriteNotConfirmed(
                    f"Hindsight reported success, but the page “{page.name}” does not hold what was sent."
                )

    def require(self, *, pages: bool = True) -> None:
        """Raises Unsupported, with the reason, where this server cannot import."""
        abilities = self._client.abilities()
        if not abilities.import_documents:
            raise errors.Unsupported(
                "The server has importing switched off. Set HINDSIGHT_API_ENABLE_DOCUMENT_IMPORT_API=true there."
            )
        if pages and not abilities.import_text:
            raise errors.Unsupported(
                f"Hindsight {abilities.version} has no way to write a page's text. That needs 0.10 or later."
            )

    def _parents(
        self, bank: str, folders: Sequence[ArchiveFolder], pages: Sequence[ArchivePage]
    ) -> list[ArchiveFolder]:
        """Existing folders that the new nodes go into: the server puts a node at the root unless they come too."""
        wanted = {page.parent_id for page in pages} | {folder.parent_id for folder in folders}
        wanted -= {None, *(folder.id for folder in folders)}
        if not wanted:
            return []
        tree = self._client.knowledge.tree(bank)
        found = [ArchiveFolder(node.id, node.name) for node in tree if node.id in wanted and node.kind == "folder"]
        if len(found) < len(wanted):
            raise errors.NotFound("The folder that the page belongs in no longer exists.", status=404)
        return found
