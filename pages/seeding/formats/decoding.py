"""A file's bytes as text, however an editor saved them."""

import codecs
import re

from pages.seeding.formats import limits
from pages.seeding.formats.source import Invalid, broken

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def decode(content: bytes, name: str) -> str:
    limits.check_size(len(content), name)
    if content.startswith(b"PK\x03\x04"):
        raise Invalid(name, ["It is a ZIP archive. Import it as pages, or choose a JSON or YAML file."])
    encoding = _encoding(content)
    try:
        return tidy(content.decode(encoding))
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        raise broken(name, line, f"this is not {encoding.upper()} text. Save the file as UTF-8.") from None


def tidy(text: str) -> str:
    """Without byte-order marks or the end-of-file mark of DOS, and with Unix line ends."""
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    if re.match(rb"(?:[^\0]\0){2}", content):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(?:\0[^\0]){2}", content) else "utf-8"
