"""Files that a user adds to a bank. Text is decoded here; the server converts the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import IO

from django.core.files.uploadedfile import UploadedFile

from dashboard import text
from dashboard.problems import Problem

# The first two are the server's own defaults.
MAX_FILES = 10
MAX_BYTES = 100 * 2**20
MAX_TEXT_BYTES = 5 * 2**20
HELP = (
    f"Up to {MAX_FILES} files and {MAX_BYTES >> 20} MB: PDF, Word, PowerPoint, Excel, HTML, "
    f"or plain text of any kind (up to {MAX_TEXT_BYTES >> 20} MB each)."
)
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CONVERTED = {".pdf": b"%PDF-", ".docx": _ZIP, ".pptx": _ZIP, ".xlsx": _ZIP, ".xls": _OLE, ".html": b"", ".htm": b""}
_BINARY_SIGNS = frozenset(map(chr, range(32))) - set("\t\n\r\f\v\b\x1b")


@dataclass
class Upload:
    texts: dict[str, str] = field(default_factory=dict)  # By file name.
    to_convert: list[tuple[str, IO[bytes]]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.texts) + len(self.to_convert)


def read(files: Sequence[UploadedFile]) -> Upload:
    """Raises Problem for the first file that cannot be added, so that none is sent."""
    if len(files) > MAX_FILES:
        raise Problem(f"That is {len(files)} files. Add at most {MAX_FILES} at a time.")
    if (size := sum(file.size or 0 for file in files)) > MAX_BYTES:
        raise Problem(f"That is {size / 2**20:.1f} MB. Add at most {MAX_BYTES >> 20} MB at a time.")
    upload = Upload()
    for file in files:
        name = file.name or "file"
        suffix = PurePath(name).suffix.lower()
        if name in upload.texts or name in dict(upload.to_convert):
            raise Problem(f"Two of the files are called “{name}”. Rename one.")
        if not file.size:
            raise Problem(f"“{name}” is empty.")
        if suffix in _CONVERTED:
            if _CONVERTED[suffix] not in file.read(1024):
                raise Problem(f"“{name}” is not really a {suffix} file, or is damaged or locked with a password.")
            file.seek(0)
            upload.to_convert.append((name, file))
        else:
            upload.texts[name] = decode(name, file.read(MAX_TEXT_BYTES + 1))
    return upload


def decode(name: str, content: bytes) -> str:
    if not _BINARY_SIGNS.isdisjoint(text.decode(content[:4096], "ignore")):
        raise Problem(f"“{name}” is not a kind of file that can be added. {HELP}")
    if len(content) > MAX_TEXT_BYTES:
        raise Problem(f"“{name}” holds more than {MAX_TEXT_BYTES >> 20} MB of text. Split it.")
    try:
        decoded = text.decode(content)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Problem(f"“{name}” is not in UTF-8 or UTF-16 (see line {line}). Save it as UTF-8.") from None
    if "\0" in decoded or not decoded.strip():
        raise Problem(f"“{name}” holds a NUL character." if "\0" in decoded else f"“{name}” is empty.")
    return decoded.replace("\r\n", "\n").replace("\r", "\n")
