"""The files of a commit, and those that their names or git's ignore rules rule out."""

import os
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from dashboard.git.errors import GitError
from dashboard.git.snapshot import wiki_files
from dashboard.git.snapshot.coverage import Reason
from dashboard.git.snapshot.filters import NameFilter, is_env_example, is_manifest, is_unsafe
from dashboard.git.snapshot.object_store import ObjectStore

#: Past this many changed paths, listing everything is as quick.
MAX_CHANGES = 500


class TreeFile(NamedTuple):
    path: str
    blob: str
    size: int


class FileListing(NamedTuple):
    commit: str
    files: dict[str, TreeFile]
    unreadable: dict[str, Reason]  # entries that are not among `files`
    unwanted: dict[str, Reason]  # those of `files` that never enter a snapshot


def list_commit(store: ObjectStore, commit: str, earlier: FileListing | None = None) -> FileListing:
    """With the listing of another commit, only the paths that differ are looked at."""
    if earlier and (updated := _update(store, commit, earlier)):
        return updated
    with ThreadPoolExecutor(1) as pool:
        # git takes about as long over the ignore rules as over the sizes, so it does both at once.
        asked = pool.submit(_ignored, store, commit)
        files, unreadable = _list_tree(store, commit)
        named = _ruled_out_by_name(files, files)
        ignored = dict.fromkeys(asked.result() & files.keys(), Reason.IGNORED)
    return FileListing(commit, files, unreadable, ignored | named)


def _update(store: ObjectStore, commit: str, earlier: FileListing) -> FileListing | None:
    """None where a change may alter the verdict on other files."""
    try:
        difference = store.run("diff-tree", "-r", "-z", "--no-renames", "--name-only", earlier.commit, commit)
    except GitError:  # The earlier commit was rewritten and is gone.
        return None
    changed = set(difference.decode(errors="surrogateescape").split("\0")[:-1])
    changed |= {path for path, reason in earlier.unreadable.items() if reason is Reason.ABSENT}
    if len(changed) > MAX_CHANGES or any(is_unsafe(path) or f"/{path}".endswith("/.gitignore") for path in changed):
        return None
    found, unreadable = _list_tree(store, commit, *changed) if changed else ({}, {})
    added, removed = found.keys() - earlier.files.keys(), (changed & earlier.files.keys()) - found.keys()
    if any(is_manifest(path) or path.endswith("/__init__.py") for path in added | removed):
        return None
    files = {path: file for path, file in earlier.files.items() if path not in removed} | found
    unwanted = {path: reason for path, reason in earlier.unwanted.items() if path not in removed}
    if added:
        files = dict(sorted(files.items()))
        unwanted |= dict.fromkeys(_ignored(store, commit, added), Reason.IGNORED) | _ruled_out_by_name(added, files)
    unreadable |= {path: reason for path, reason in earlier.unreadable.items() if path not in changed}
    return FileListing(commit, files, dict(sorted(unreadable.items())), unwanted)


def _ruled_out_by_name(paths: Collection[str], files: Collection[str]) -> dict[str, Reason]:
    names = NameFilter(list(files))
    return {path: reason for path in paths if (reason := names.reason(path))}


def _list_tree(store: ObjectStore, commit: str, *paths: str) -> tuple[dict[str, TreeFile], dict[str, Reason]]:
    files, left_out = {}, {}
    listing = store.run("--literal-pathspecs", "ls-tree", "-r", "-l", "-z", commit, "--", *paths)
    for entry in listing.decode(errors="surrogateescape").split("\0")[:-1]:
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
        elif not wiki_files.is_stored(store, path, blob):
            files[path] = TreeFile(path, blob, int(size))
    return files, dict(sorted(left_out.items()))


def _ignored(store: ObjectStore, commit: str, among: Collection[str] | None = None) -> set[str]:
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
    paths = "".join(f"./{path}\0" for path in (files if among is None else among)).encode()
    output = store.run("check-ignore", "--no-index", "--stdin", "-z", stdin=paths, accept=(0, 1))
    ignored = (os.fsdecode(path).removeprefix("./") for path in output.split(b"\0"))
    return {path for path in ignored if not is_env_example(path)}  # many a .gitignore has `.env*`
