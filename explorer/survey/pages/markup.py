"""Writing Markdown in which a repo's own text stays text."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from explorer.citations import syntax

_SPAN = re.compile(r"(?<!`)(`{1,2})(?!`)([^`]{1,300})\1(?!`)")
_ACTIVE = re.compile(r"\*|`|\\|~~|<[\w/!?]|\[\[|&#?\w+;|_(?<![^\W_]_)|_(?![^\W_])")
_SCHEME_END = re.compile(r"(?i)\\.|(`++).*?\1|(?:(?<=http)|(?<=https)|(?<=mailto)):")  # outside escapes and code
_STRESSED = re.compile(r"(\*\*?)[A-Za-z]+\1[.,;:]?")
_BLOCK_START = re.compile(r"#{1,6}(?: |$)|[>|]|\[[^\]]*\]:|[-+=*_](?: |$|[-=]+)|~~~")
_LIST_NUMBER = re.compile(r"^(\d{1,9})([.)])(?= |$)")
_CONTROL = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_UNDECODED = re.compile(r"(?<!\w)\w*+\ufffd(?:\S*\ufffd)?\w*")


def code(value: str) -> str:
    """Inline code. What would be mistaken for a citation is left as plain text."""
    value = " ".join(_legible(value).split())
    if syntax.parse(value):
        return re.sub(r"([*`\\<\[\]&~]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", value)
    return _span(value) if value else ""


def cite(path: str, start: int = 1, end: int = 0) -> str:
    return _span(str(syntax.LineRange(path, start, max(start, end))))


def cite_commit(short: str) -> str:
    return _span(short)


def text(value: str) -> str:
    """Someone else's words on one line, safe even at the start of a block."""
    line = _inline(value)
    return f"\\{line}" if _BLOCK_START.match(line) else _LIST_NUMBER.sub(r"\1\\\2", line)


def unlinked(value: str) -> str:
    """As `text`, and an address in it is no link."""
    return _SCHEME_END.sub(lambda found: "\\:" if found[0] == ":" else found[0], text(value))


def quoted(value: str) -> str:
    return f"“{_inline(value)}”"


def mention(page_name: str) -> str:
    """The name of another page, in the form that `link_pages` turns into a link."""
    return "*“" + re.sub(r"([*_`\\<\[\]&])", r"\\\1", page_name) + "”*"


def fence(source: str, language: str = "") -> str:
    ticks = "`" * max(3, _longest_run(source) + 1)
    return f"{ticks}{language}\n{_legible(source)}\n{ticks}"


def listed(items: Iterable[str], limit: int | None = None) -> str:
    """A phrase such as "a, b and c", or past the limit "a, b and 4 more"."""
    names = list(items)
    if limit is not None and len(names) > limit + 1:
        names = [*names[:limit], f"{len(names) - limit} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def day(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).date().isoformat()


def _legible(value: str) -> str:
    """Prose that did not decode is left out where it is read. Here it is the odd word, as in a signature."""
    value = _CONTROL.sub("", value)
    return _UNDECODED.sub("…", value) if "\ufffd" in value else value


def _inline(value: str) -> str:
    """A word that Markdown would act on is set as code rather than escaped.

    Agents read the source of a page, and would copy the backslashes along with a value.
    """
    value = " ".join(_legible(value).split())
    pieces, position = [], 0
    for match in _SPAN.finditer(value):
        pieces += [_words(value[position : match.start()]), code(match[2])]
        position = match.end()
    pieces.append(_words(value[position:]))
    line = ""
    for piece in pieces:
        line += f" {piece}" if line.endswith("`") and piece.startswith("`") else piece
    return line


def _words(value: str) -> str:
    value = value.replace("](", "] (")  # no longer a link or an image
    if not _ACTIVE.search(value):
        return value
    return " ".join(_word(word) for word in value.split(" "))


def _word(word: str) -> str:
    if word in ("*", "_") or not _ACTIVE.search(word) or _STRESSED.fullmatch(word):
        return word
    bare = word.rstrip(".,;")
    return code(bare) + word[len(bare) :]


def _span(value: str) -> str:
    if "`" not in value:
        return f"`{value}`"
    ticks = "`" * (_longest_run(value) + 1)
    return f"{ticks} {value} {ticks}"


def _longest_run(value: str) -> int:
    return max(map(len, re.findall(r"`+", value)), default=0)
