"""Names for files and folders that Linux, macOS and Windows all take."""

import re
import unicodedata
from itertools import count

from pages.seeding.formats.links import file_key

MAX_BYTES = 100
_RESERVED = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)|(__macosx|node_modules)$", re.I)


def safe(name: str) -> str:
    name = unicodedata.normalize("NFC", name)
    name = "".join(c if c.isprintable() and c not in '<>:"/\\|?*' else "-" for c in name)
    name = name.encode()[:MAX_BYTES].decode(errors="ignore").lstrip(". -").rstrip(". ") or "untitled"
    return f"_{name}" if _RESERVED.match(name) else name


def unused(folder: str, name: str, suffix: str, taken: set[str]) -> str:
    """A path that differs from those in `taken` in more than letter case. It is added to them."""
    stem = f"{folder}/{safe(name)}".lstrip("/")
    paths = (f"{stem}{suffix}" if number == 1 else f"{stem} ({number}){suffix}" for number in count(1))
    path = next(path for path in paths if file_key(path) not in taken)
    taken.add(file_key(path))
    return path
