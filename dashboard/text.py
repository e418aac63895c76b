"""Small jobs on text that every app needs: decoding, cleaning, plurals, spans of time and money. No Django."""

import json
import re

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_CONTROLS_BUT_LAYOUT = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_UNITS = [(365 * 86400, "year"), (60 * 86400, ""), (86400, "day"), (3600, "hour"), (60, "minute"), (1, "second")]


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Anything else raises UnicodeDecodeError."""
    return data.decode(json.detect_encoding(data), errors)


def printable(text: str, replacement: str = " ", *, multiline: bool = False) -> str:
    """Replaces control characters, and the lone surrogates that no database takes. `multiline` keeps LF and tab."""
    return (_CONTROLS_BUT_LAYOUT if multiline else _CONTROLS).sub(replacement, text)


def count(number: int, noun: str, plural: str = "") -> str:
    """Such as "1 page", "1,200 pages" or, with its plural given, "2 memories"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def span(seconds: float) -> str:
    """A time of a second or more in its largest unit, such as "3 hours"."""
    size, unit = next((size, unit) for size, unit in _UNITS if seconds >= size)
    return count(int(seconds // (size if unit else 30 * 86400)), unit or "month")


def dollars(amount: float) -> str:
    """To the cent, and below ten cents to a hundredth of one."""
    return f"${amount:,.2f}" if amount >= 0.1 else f"${amount:.4f}".removesuffix("00")
