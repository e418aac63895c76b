"""Checks on names, depth and text. The server accepts bad input here, or answers it with a 500."""

import re
import unicodedata
from collections.abc import Iterable

from dashboard.hindsight.knowledge import MAX_PAGE_NAME
from dashboard.hindsight.types import Node
from dashboard.problems import Problem
from dashboard.text import decode, printable

MAX_NAME = MAX_PAGE_NAME
#: Levels, counting the node itself. At about 250 the server can no longer send the tree at all.
MAX_DEPTH = 32
MAX_TEXT = 500_000

#: What PostgreSQL refuses. Text may hold other control characters, so `printable` is too strict for it.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
#: Letters and symbols to Unicode, yet they draw nothing: the Hangul fillers and the empty Braille cell.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800"


def clean_name(name: str) -> str:
    """The name of a page or folder as it will be stored. Raises Problem if it cannot be one."""
    name = unicodedata.normalize("NFC", name).strip()
    if not name:
        raise Problem("A name cannot be empty.")
    if len(name) > MAX_NAME:
        raise Problem(f"A name can be at most {MAX_NAME} characters long; “{name[:30]}…” has {len(name):,}.")
    if one_line(name) != name:
        raise Problem(f"A name must be one line without control characters; {name[:60]!r} is not.")
    return name


def typed_name(name: str) -> str:
    """`clean_name` for a form, where it must also be visible. One that is stored already can still be restored."""
    name = clean_name(name)
    if all(letter in _BLANKS or letter.isspace() or unicodedata.category(letter) in ("Cf", "Mn") for letter in name):
        raise Problem("A name cannot hold only invisible characters.")
    return name


def one_line(text: str) -> str:
    """With spaces for control characters and for Unicode's line and paragraph separators."""
    return printable(text).replace("\u2028", " ").replace("\u2029", " ")


def name_key(name: str) -> str:
    """Equal for two names that cannot share a folder."""
    return unicodedata.normalize("NFC", name).strip().lower()


def check_depth(depth: int, name: str) -> None:
    """`depth` is 1 for a node at the top of the tree."""
    if depth > MAX_DEPTH:
        raise Problem(f"“{name}” would be {depth} levels deep. A tree can have at most {MAX_DEPTH}.")


def check_text(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise Problem(f"A page can hold at most {MAX_TEXT:,} characters; this text has {len(text):,}.")
    if found := UNSTORABLE.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise Problem(f"Line {line} holds a character that cannot be stored (U+{ord(found[0]):04X}). Is this text?")


def clean_text(text: str) -> str:
    """Text from a form or a file, without a byte order mark and with plain line ends."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    check_text(text)
    return text


def undecodable_line(error: UnicodeDecodeError) -> int:
    """The number of the line at which `decode` failed."""
    return decode(error.object[: error.start], "replace").count("\n") + 1


def free_name(name: str, siblings: Iterable[Node], suffix: str = "restored") -> str:
    """The name, or if a sibling has it, the first of "Name (restored)", "Name (restored 2)", … that is free."""
    taken = {name_key(node.name) for node in siblings}
    candidate, number = name, 0
    while name_key(candidate) in taken:
        number += 1
        ending = f" ({suffix})" if number == 1 else f" ({suffix} {number})"
        candidate = name[: MAX_NAME - len(ending)] + ending
    return candidate
