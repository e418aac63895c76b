"""Choosing the files of a commit that a snapshot holds."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pathspec import GitIgnoreSpec

from dashboard.git.snapshot.coverage import Reason
from dashboard.git.snapshot.errors import BadExclusion
from dashboard.git.snapshot.filters import is_manifest
from dashboard.git.snapshot.listing import FileListing, TreeFile

_DATA_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".svg", ".lock", ".snap", ".po", ".xml", ".html", ".txt", ".map")


@dataclass(frozen=True)
class Limits:
    max_files: int = 50_000
    max_bytes: int = 500_000_000
    max_file_bytes: int = 1_500_000


def exclusion_test(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Whether a path is one that the user excluded. Patterns are written as in .gitignore."""
    lines = [pattern.strip().removeprefix("./") for pattern in patterns if pattern.strip()]
    if not lines:
        return lambda path: False
    try:
        return GitIgnoreSpec.from_lines(lines).match_file
    except ValueError as error:
        raise BadExclusion(f"A path to exclude is not a valid .gitignore pattern: {error}") from None


def within(listing: FileListing, folder: str) -> FileListing:
    """The part of a listing that is under a folder, which then counts as the top for a `secrets/` of its own."""
    start = f"{folder}/"
    files = {path: file for path, file in listing.files.items() if path.startswith(start)}
    unreadable = {path: reason for path, reason in listing.unreadable.items() if path.startswith(start)}
    secrets = {path: Reason.SECRET for path in files if path.removeprefix(start).lower().startswith("secrets/")}
    return FileListing(listing.commit, files, unreadable, listing.unwanted | secrets)


def select(
    listing: FileListing, excludes: Callable[[str], bool], limits: Limits
) -> tuple[dict[str, TreeFile], dict[str, Reason]]:
    """The files to keep, and why each of the others is left out."""
    kept, left_out = [], dict(listing.unreadable)
    for path, file in listing.files.items():
        if reason := Reason.EXCLUDED if excludes(path) else listing.unwanted.get(path):
            left_out[path] = reason
        elif file.size > limits.max_file_bytes:
            left_out[path] = Reason.TOO_LARGE
        else:
            kept.append(file)
    left_out.update(_over_the_caps(kept, limits))
    return {file.path: file for file in kept if file.path not in left_out}, left_out


def _over_the_caps(files: list[TreeFile], limits: Limits) -> dict[str, Reason]:
    if len(files) <= limits.max_files and sum(file.size for file in files) <= limits.max_bytes:
        return {}
    turns: Counter[str] = Counter()

    def priority(file: TreeFile) -> tuple[int, int, int]:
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
