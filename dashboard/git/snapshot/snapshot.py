"""The files and history of one commit, as masked UTF-8 text."""

import hashlib
import os
import re
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Self

from dashboard.git.repository import as_text, locate
from dashboard.git.snapshot import order, wiki_files
from dashboard.git.snapshot.coverage import Coverage, Reason, gaps
from dashboard.git.snapshot.errors import NotInSnapshot, SnapshotError, UnknownCommit, UnknownFolder
from dashboard.git.snapshot.listing import list_commit
from dashboard.git.snapshot.listing_cache import cached_listing
from dashboard.git.snapshot.log import SHORT_HASH, Commit, decodes, read_log
from dashboard.git.snapshot.masking import mask_bytes
from dashboard.git.snapshot.object_store import ObjectStore
from dashboard.git.snapshot.selection import Limits, exclusion_test, select, within
from dashboard.text import decode

_HASH = re.compile(r"[0-9a-fA-F]{4,64}")


class Snapshot:
    """The readable files of one commit, and the history that leads to it. Threads may share one. Close it when done.

    With a `folder`, it holds only the files under that and the commits that touch them. Paths start at the repo's root.
    """

    def __init__(
        self,
        path: str | Path,
        *,
        commit: str | None = None,
        folder: str = "",
        merges: bool = True,
        exclude: Iterable[str] = (),
        limits: Limits | None = None,
        cache_dir: Path | None = None,
    ) -> None:
        self.repo = locate(path)
        self.folder = folder
        self.merges = merges and not folder
        self.limits = limits or Limits()
        self.exclude = tuple(exclude)
        self.excludes = exclusion_test(self.exclude)
        self._store = ObjectStore(self.repo.common_dir, sha256=len(self.repo.head) == 64)
        try:
            wanted = commit or self.repo.head
            self.commit = self._resolve(wanted)
            if not self.commit:
                raise UnknownCommit(f"{self.repo.name} has no commit {wanted}.")
            if cache_dir:
                listing = cached_listing(self._store, self.commit, self.repo, cache_dir)
            else:
                listing = list_commit(self._store, self.commit)
            #: Names such as pnpm-lock.yaml, which say how the workspace around the folder is run.
            self.names_above = _names_above(listing.files, folder) if folder else set()
            if folder:
                listing = within(listing, folder)
                if not (listing.files or listing.unreadable):
                    where = f"{self.repo.name} has no folder “{as_text(folder)}” in commit {self.commit[:SHORT_HASH]}"
                    raise UnknownFolder(f"{where}. Give a committed folder's path from the top of the repo.")
            self.files, self.left_out = select(listing, self.excludes, self.limits)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    @property
    def cache_name(self) -> str:
        """Differs between views of a repo that are in use side by side, so that none evicts another's work."""
        part = "" if self.merges else f"-{hashlib.sha256(os.fsencode(self.folder)).hexdigest()[:12]}"
        return self.repo.cache_name + part

    def covers(self, path: str) -> bool:
        """Whether a path, which need not exist, is under the folder and not excluded."""
        return (not self.folder or path.startswith(f"{self.folder}/")) and not self.excludes(path)

    def read(self, path: str) -> str:
        """A file's text, with secrets masked and "\\n" line endings."""
        return self.read_bytes(path).decode(errors="replace")

    def lines(self, path: str) -> list[str]:
        """A file's lines as an editor counts them: a form feed, unlike in `str.splitlines`, ends none."""
        text = self.read(path)
        return text.removesuffix("\n").split("\n") if text else []

    def read_bytes(self, path: str) -> bytes:
        file = self.files.get(path)
        if file is None:
            reason = self.left_out.get(path)
            raise NotInSnapshot(f"{path} was left out: {reason}." if reason else f"{path} is not in this commit.")
        found = self._store.read(file.blob)
        text = _as_text(found[1], path) if found else None
        if text is None:
            raise NotInSnapshot(f"{path} was left out: {Reason.BINARY if found else Reason.ABSENT}.")
        return text

    def read_many(self, paths: Sequence[str], limit: int | None = None) -> Generator[tuple[str, bytes], None, None]:
        """`read_bytes` for many files, or their first `limit` bytes. Those that turn out binary are passed over."""
        with closing(self._store.read_many(self.files[path].blob for path in paths)) as blobs:
            for path, blob in zip(paths, blobs, strict=True):
                if blob is not None and (text := _as_text(blob[:limit], path)) is not None:
                    yield path, text

    def undecodable(self, paths: Sequence[str]) -> list[str]:
        """Those of these text files that are not UTF-8, UTF-16 or UTF-32, and so are read with U+FFFD in places."""
        with closing(self._store.read_many(self.files[path].blob for path in paths)) as blobs:
            pairs = zip(paths, blobs, strict=True)
            return [path for path, blob in pairs if blob and not decodes(blob) and _decoded(blob)]

    def without_text(self, paths: Sequence[str]) -> list[str]:
        """Those of these files that have no line to cite: they are empty, or turn out to be binary."""
        with closing(self._store.read_many(self.files[path].blob for path in paths)) as blobs:
            pairs = zip(paths, blobs, strict=True)
            return [path for path, blob in pairs if not blob or _decoded(blob) in (None, "")]

    def export(self, folder: Path, check: Callable[[], object] = lambda: None) -> int:
        """Write the masked text files into an empty folder, none executable, and count them. `check` raises to stop."""
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise SnapshotError(f"{folder} is not empty, so the snapshot cannot be exported there.")
        written = 0
        for path, data in self.read_many(list(self.files)):
            check()
            target = folder / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
            written += 1
        return written

    def log(
        self, *, path: str = "", limit: int | None = None, since: str | None = None
    ) -> Generator[Commit, None, None]:
        """History, newest first, after the commit `since`. A commit that touched no covered path is left out."""
        args = [f"--max-count={limit}"] if limit is not None else []
        args += [] if self.merges else ["--no-merges"]
        if self.folder:
            # Without --full-history git drops side branches, and which ones depends on where the walk starts.
            args += ["--full-history"]
            path = path or self.folder
        args += [self.commit, *([f"^{self._resolve(since)}"] if since else []), "--", *([path] if path else [])]
        return self._commits(*args)

    def find_commit(self, name: str) -> Commit | None:
        """The commit with this full or short hash, if it is in the snapshot's history."""
        if not self.descends_from(name):
            return None
        with closing(self._commits("--max-count=1", self._resolve(name), "--")) as commits:
            return next(commits, None)

    def descends_from(self, name: str) -> bool:
        commit = self._resolve(name)
        return bool(commit) and not self._store.run("rev-list", "--max-count=1", commit, f"^{self.commit}", "--")

    def is_linear_since(self, commit: str) -> bool:
        """Whether no merge came after this commit."""
        return not self._store.run("rev-list", "--merges", "--max-count=1", self.commit, f"^{commit}", "--")

    def ranks(self) -> dict[str, order.Rank]:
        return order.ranks(self._store, self.commit)

    def renamed_since(self, commit: str) -> dict[str, str]:
        """The new path by the old one, for each file that git finds to be renamed, also with edits."""
        args = ("diff-tree", "-r", "-z", "--name-status", "-M", "--diff-filter=R", self._resolve(commit), self.commit)
        # git gives up with 128 in a partial clone that lacks the contents to compare.
        fields = self._store.run(*args, accept=(0, 128)).decode(errors="replace").split("\0")
        return {old: new for old, new in zip(fields[1::3], fields[2::3], strict=False) if new in self.files}

    def added_since(self, commit: str) -> list[str]:
        """The files that `commit` did not have. One with the content or the name of a file that is gone only moved."""
        args = ("diff-tree", "-r", "-z", "--name-status", "-M100%", "--diff-filter=AD", self._resolve(commit))
        fields = self._store.run(*args, self.commit).decode(errors="replace").split("\0")
        changes = list(zip(fields[::2], fields[1::2], strict=False))
        gone = {path.rpartition("/")[2] for status, path in changes if status == "D"}
        return [path for _, path in changes if path in self.files and path.rpartition("/")[2] not in gone]

    def coverage(self) -> Coverage:
        shallow = "This is a shallow clone, so older history was not read. git fetch --unshallow brings it in."
        return Coverage(
            files_total=len(self.files) + len(self.left_out),
            files_included=len(self.files),
            bytes_included=sum(file.size for file in self.files.values()),
            not_read=gaps(self.left_out),
            notes=(shallow,) if self.repo.shallow else (),
        )

    def _commits(self, *args: str) -> Generator[Commit, None, None]:
        with closing(read_log(self._store, *args)) as commits:
            for commit in commits:
                paths = wiki_files.other_paths(self._store, commit, self.commit)
                paths = tuple(filter(self.covers, paths)) if self.exclude or self.folder else paths
                # A merge or an empty commit names no path, so it may be about any folder.
                if paths or not (commit.paths or self.folder):
                    yield commit._replace(paths=paths)

    def _resolve(self, name: str) -> str:
        found = self._store.read(f"{name}^{{commit}}") if _HASH.fullmatch(name) else None
        return found[0] if found else ""


def _names_above(paths: Iterable[str], folder: str) -> set[str]:
    split = (path.rpartition("/") for path in paths)
    return {name for parent, _, name in split if not parent or folder.startswith(f"{parent}/")}


def _as_text(data: bytes, path: str) -> bytes | None:
    """A file as masked UTF-8, or None if it is binary."""
    if (text := _decoded(data)) is None:
        return None
    data = text.encode().replace(b"\r\n", b"\n")
    # A stray CR ends no line for git or a forge, so it must not move the lines below it.
    if b"\r" in data and data.count(b"\r") > data.count(b"\n"):
        data = data.replace(b"\r", b"\n")
    return mask_bytes(data, path)


def _decoded(data: bytes) -> str | None:
    text = decode(data, "replace")
    return None if "\0" in text or (b"\0" in data[:2] and not _is_plain_text(text)) else text


def _is_plain_text(text: str) -> bool:
    """A leading NUL makes any bytes decode as UTF-16 or UTF-32, so those of a binary file must be told from text."""
    text = text.removesuffix("\ufffd")  # `read_many` may have cut the last character
    return "\ufffd" not in text and "".join(text.split()).isprintable() and (text.isascii() or "\n" in text)
