"""Markdown files in a ZIP archive. Nothing is ever unpacked to the disk."""

import io
import re
import stat
import zipfile
import zlib
from typing import IO

from pages.seeding.formats import limits
from pages.seeding.formats.markdown_files import MANIFEST, Manifest, MarkdownFiles, is_hidden, is_wanted, note_skipped
from pages.seeding.formats.source import InvalidTemplate, shorten

_UTF_8_NAME = 0x800


def pack(files: MarkdownFiles) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for directory in Manifest.read(files.contents[MANIFEST]).folders:
            archive.mkdir(directory, 0o755)
        for path, content in files.contents.items():
            archive.writestr(path, content)
    return packed.getvalue()


def unpack(file: IO[bytes], name: str) -> MarkdownFiles:
    limits.check_size(file.seek(0, io.SEEK_END), name)
    try:
        with zipfile.ZipFile(file) as archive:
            return _read(archive, name)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError, NotImplementedError):
        raise InvalidTemplate(name, ["It is not a ZIP archive, or it is damaged or cut off."]) from None


def _read(archive: zipfile.ZipFile, name: str) -> MarkdownFiles:
    limits.check_entries(len(archive.infolist()), name)
    entries: dict[str, zipfile.ZipInfo] = {}
    for entry in archive.infolist():
        path = _path(entry, name)
        if path.endswith("/") or not path or is_hidden(path):
            continue
        if path in entries:
            raise InvalidTemplate(name, [f"It holds {shorten(path)} twice."])
        entries[path] = entry
    files = MarkdownFiles(name)
    # Zipping a folder puts the folder itself in the archive.
    tops = {path.partition("/")[0] + "/" * ("/" in path) for path in entries}
    if len(tops) == 1 and (top := tops.pop()).endswith("/"):
        entries = {path.removeprefix(top): entry for path, entry in entries.items()}
        files.notes += [] if MANIFEST in entries else [f"The archive's only folder, {top}, is taken as the top level."]
    wanted = {path: e for path, e in entries.items() if is_wanted(path) and not stat.S_ISLNK(e.external_attr >> 16)}
    note_skipped(files, [path for path in entries if path not in wanted])
    for path in [path for path in wanted if path != path.encode(errors="replace").decode()]:
        files.unreadable.append(
            f"{shorten(path, 200)}: its name is not UTF-8. Unpack the archive, and import the folder."
        )
        del wanted[path]
    # The reader never gives more than an entry declares.
    limits.check_size(sum(entry.file_size for entry in wanted.values()), f"Unpacked, {name}")
    for path, entry in wanted.items():
        if entry.flag_bits & 1:
            raise InvalidTemplate(name, ["It is protected by a password. Zip the folder again without one."])
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InvalidTemplate(
                name, ["It uses an unusual compression. Zip the folder again with the default, deflate."]
            )
        with archive.open(entry) as content:
            files.contents[path] = content.read(entry.file_size + 1)
    return files


def _path(entry: zipfile.ZipInfo, name: str) -> str:
    path = entry.filename
    if not entry.flag_bits & _UTF_8_NAME:
        # macOS and Info-ZIP write UTF-8 without saying so. Any other code page cannot be told from the next.
        path = path.encode("cp437").decode(errors="surrogateescape")
    path = path.replace("\\", "/")
    if path.startswith("/") or re.match(r"[A-Za-z]:/", path) or ".." in path.split("/"):
        raise InvalidTemplate(name, [f"The path {shorten(path)} leads out of the folder."])
    return "/".join(part for part in path.split("/") if part not in ("", ".")) + "/" * path.endswith("/")
