"""A file's bytes as text, within the size limit, or an error that names the line."""

from dashboard.text import decode as decode_text
from pages.editing import validation
from pages.seeding.formats import limits
from pages.seeding.formats.source import InvalidTemplate, invalid_at_line


def decode(content: bytes, name: str) -> str:
    limits.check_size(len(content), name)
    if content.startswith(b"PK\x03\x04"):
        raise InvalidTemplate(name, ["It is a ZIP archive. Import it as pages, or choose a JSON or YAML file."])
    try:
        return normalize(decode_text(content))
    except UnicodeDecodeError as error:
        message = f"this is not {error.encoding.upper()} text. Save the file as UTF-8."
        raise invalid_at_line(name, validation.undecodable_line(error), message) from None


def normalize(text: str) -> str:
    """Without byte-order marks or the end-of-file mark of DOS, and with Unix line ends."""
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
