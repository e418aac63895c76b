"""Choosing the files of a commit that a snapshot holds."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from explorer.snapshot.coverage import Reason
from explorer.snapshot.errors import BadExclusion
from explorer.snapshot.filters import NameFilter, is_manifest, is_unsafe
from explorer.snapshot.git import ObjectStore

_DATA_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".svg", ".lock", ".snap", ".po", ".xml", ".html", ".txt", ".map")


@dataclass(frozen=True)
class Limits:
    max_files: int = 50_000
    max_bytes: int = 500_000_000
    max_file_bytes: int = 1_500_000


class File(NamedTuple):
    path: str
    blob: str
    size: int


def exclusion_test(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Whether a path is one that the user excluded. Patterns are written as in .gitignore."""
    lines = [pattern.strip().removeprefix("./") for pattern in patterns if pattern.strip()]
    if not lines:
        return lambda path: False
    try:
        return GitIgnoreSpec.from_lines(lines).match_file
    except ValueError as error:
        raise BadExclusion(f"A path to exclude is not a valid .gitignore pattern: {error}") from None


def select(
    store: ObjectStore, commit: str, excludes: Callable[[str], bool], limits: Limits
) -> tuple[dict[str, File], dict[str, Reason]]:
    """The files to keep, and why each of the others is left out."""
    with ThreadPoolExecutor(1) as pool:
        # git takes about as long over the ignore rules as over the sizes, so it does both at once.
        asked = pool.submit(_ignored, store, commit)
        files, left_out = _list_tree(store, commit)
        names = NameFilter(list(files))
        reasons = [Reason.EXCLUDED if excludes(path) else names.reason(path) for path in files]
        ignored = asked.result()
    kept = []
    for (path, file), reason in zip(files.items(), reasons, strict=True):
        if reason:
            left_out[path] = reason
        elif path in ignored:
            left_out[path] = Reason.IGNORED
        elif file.size > limits.max_file_bytes:
            left_out[path] = Reason.TOO_LARGE
        else:
            kept.append(file)
    left_out.update(_over_the_caps(kept, limits))
    return {file.path: file for file in kept if file.path not in left_out}, left_out


def _list_tree(store: ObjectStore, commit: str) -> tuple[dict[str, File], dict[str, Reason]]:
    files, left_out = {}, {}
    listing = store.run("ls-tree", "-r", "-l", "-z", commit).decode(errors="surrogateescape")
    for entry in listing.split("\0")[:-1]:
        details, _, path = entry.partition("\t")
        mode, kind, blob, size = details.split()
        if is_unsafe(path):
            left_out[repr(path.encode(errors="surrogateescape"))[2:-1]] = Reason.BAD_NAME
        elif kind == "commit":
            left_out[path] = Reason.SUBMODULE
        elif mode == "120000":
            left_out[path] = Reason.SYMLINK
        elif not size.isdigit():
            left_out[path] = Reason.ABSENT
        else:
            files[path] = File(path, blob, int(size))
    return files, left_out


def _ignored(store: ObjectStore, commit: str) -> set[str]:
    """Files that were committed although the commit's own .gitignore files match them."""
    listing = store.run("ls-tree", "-r", "-z", "--name-only", commit).decode(errors="surrogateescape")
    files = [path for path in listing.split("\0")[:-1] if not is_unsafe(path)]
    rules = [path for path in files if f"/{path}".endswith("/.gitignore")]
    if not rules:
        return set()
    for path in rules:
        found = store.read(f"{commit}:{path}")
        if found and len(found[1]) < 1_000_000:
            with suppress(OSError):  # a folder's name may be one that this system refuses
                (store.scratch / path).parent.mkdir(parents=True, exist_ok=True)
                (store.scratch / path).write_bytes(found[1])
    # "./" keeps a name that starts with a colon from being read as pathspec magic.
    paths = "".join(f"./{path}\0" for path in files).encode()
    output = store.run("check-ignore", "--no-index", "--stdin", "-z", stdin=paths, accept=(0, 1))
    return {os.fsdecode(path).removeprefix("./") for path in output.split(b"\0")}


def _over_the_caps(files: list[File], limits: Limits) -> dict[str, Reason]:
    if len(files) <= limits.max_files and sum(file.size for file in files) <= limits.max_bytes:
        return {}
    turns: Counter[str] = Counter()

    def priority(file: File) -> tuple[int, int, int]:
        """Manifests and READMEs first, so that every package is named. Then the folders take turns."""
        folder, _, name = file.path.lower().rpartition("/")
        if is_manifest(name) or name.startswith("readme"):
            return 0, int(bool(folder) and not is_manifest(name)), folder.count("/")
        turns[folder] += 1
        return 2 if "test" in folder or name.endswith(_DATA_SUFFIXES) else 1, turns[folder], folder.count("/")

    over = {}
    count = size = 0
    for file in sorted(files, key=priority):
        if count >= limits.max_files:
            over[file.path] = Reason.FILE_CAP
        elif size + file.size > limits.max_bytes:
            over[file.path] = Reason.BYTE_CAP
        else:
            count, size = count + 1, size + file.size
    return over
