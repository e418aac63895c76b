"""Markdown files in a folder on the disk. No link inside it is followed."""

import os
from contextlib import suppress
from pathlib import Path

from dashboard.problems import Problem
from pages.seeding.formats import limits
from pages.seeding.formats.markdown_files import (
    MANIFEST,
    Manifest,
    MarkdownFiles,
    digest,
    is_hidden,
    is_wanted,
    note_skipped,
)
from pages.seeding.formats.source import shorten


def read(root: Path) -> MarkdownFiles:
    files = MarkdownFiles(root.resolve().name or str(root))
    skipped = []
    pending = [root]
    seen = size = 0
    while pending:
        for entry in sorted(pending.pop().iterdir()):
            path = entry.relative_to(root).as_posix()
            limits.check_entries(seen := seen + 1, files.name)
            if is_hidden(path):
                continue
            if not entry.is_symlink() and (entry.is_dir() or is_wanted(path)) and not os.access(entry, os.R_OK):
                files.unreadable.append(f"{shorten(path, 200)}: you have no permission to read it.")
            elif entry.is_dir() and not entry.is_symlink():
                pending.append(entry)
            elif is_wanted(path) and entry.is_file() and not entry.is_symlink():
                limits.check_size(size := size + entry.stat().st_size, files.name)
                files.contents[path] = entry.read_bytes()
            else:
                skipped.append(path)
    note_skipped(files, skipped)
    return files


def write(root: Path, files: MarkdownFiles, *, force: bool = False) -> dict[str, list[str]]:
    """Brings the folder up to date. Only what an earlier export wrote, and nobody changed, is replaced or removed."""
    if root.exists() and not root.is_dir():
        raise Problem(f"{root} is a file. Name a folder, or a file that ends in .zip.")
    before = Manifest.read(_content(root, MANIFEST))
    after = Manifest.read(files.contents[MANIFEST])
    if before.bank not in ("", after.bank) and not force:
        raise Problem(f"{root} holds an export of the bank “{before.bank}”. Choose another folder, or add --force.")
    for directory in after.folders:
        if _path_inside(root, directory).exists() and not (root / directory).is_dir():
            raise Problem(f"{root / directory} is a file, where the export needs a folder.")
    found = {
        path: digest(content) for path in {*before.files, *after.files} if (content := _content(root, path)) is not None
    }
    stale = [path for path in after.files if found.get(path) != after.files[path]]
    if (edited := [path for path in stale if path in found and found[path] != before.files.get(path)]) and not force:
        more = f" and {len(edited) - 1} more" if len(edited) > 1 else ""
        raise Problem(
            f"Nothing was written: {edited[0]}{more} in {root} would lose text that no export put there. "
            "Import it first, choose another folder, or add --force."
        )
    gone = [path for path in before.files if path not in after.files and found.get(path) == before.files[path]]
    # Removed first: where letter case does not count, a renamed page's old file is also its new one.
    for path in gone:
        (root / path).unlink()
    for directory in sorted(before.folders.keys() - after.folders.keys(), reverse=True):
        with suppress(OSError):
            _path_inside(root, directory).rmdir()
    for directory in ["", *after.folders]:
        (root / directory).mkdir(parents=True, exist_ok=True)
    written = [path for path in after.files if path in stale or not (root / path).exists()]
    for path in [*written, MANIFEST]:
        replace(root / path, files.contents[path])
    return {"written": written, "unchanged": sorted(after.files.keys() - written), "removed": gone}


def replace(file: Path, content: bytes) -> None:
    """All or nothing, even on a full disk."""
    partial = file.with_name(f".{file.name[:50]}.{os.getpid()}.part")
    try:
        with partial.open("xb") as output:
            output.write(content)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def _path_inside(root: Path, path: str) -> Path:
    place = root
    for part in path.split("/"):
        if (place := place / part).is_symlink():
            raise Problem(f"{place} is a symbolic link, and an export writes only inside its folder.")
    return place


def _content(root: Path, path: str) -> bytes | None:
    place = _path_inside(root, path)
    if place.exists() and not place.is_file():
        raise Problem(f"{place} is in the way: the export needs a file there.")
    return place.read_bytes() if place.exists() else None
