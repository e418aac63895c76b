"""Secrets that a name gives away: `password = …`, `--token …`, `| Password | … |` or "the API key is …"."""

import re
import string
from collections.abc import Iterator
from enum import Enum, auto

from dashboard.git.snapshot.masking.names import Holds, holds, words_of
from dashboard.git.snapshot.masking.values import IDENTIFIER, RANDOM, Span, is_harmless, is_mixed

_QUOTE = rb"""\\?["'`]"""
_GAP = rb"[ \t]{0,40}"
#: What may stand between a name and its value.
_LINKS = {
    # The value is a field of its own, as in Kubernetes, Terraform and XML.
    "field": rb"""(?:,?\s{1,60}+| \{[^{}]{0,300}?\s)["']?(?:value|default)["']?""" + _GAP + rb"[:=]" + _GAP,
    "assigned": rb"(?:\??: ?&?[\w.]{3,20}| string)?"
    + (_GAP + rb"(?::-|[:?]=|=>|=(?!=)|:(?!:))(?:\*\*|__)?" + _GAP)
    + rb"""(?:(?:[(\\]\s{0,60}|\n\s{1,60}|(?:\[\]byte|secretstr|string::from)\()(?=[bru]?["']))?""",
    "fallback": rb"""(?:\)? (?:or|\|\||\?\?|\?:) |(?<=["']),\s{0,40}(?:default ?= ?)?)(?=["'])""",
    "argument": rb"""\((?=["'])""",
    "element": rb">(?=[^\s<]{1,500}</)",
    "cell": _GAP + rb"\|[ \t]{1,40}(?=[^\s|]{1,500}" + _GAP + rb"\|)",
    "stated": rb"(?: for [\w -]{1,30}?)? (?:is now|is|was|to):? (?:\*\*)?",
    "fenced": rb":?\s{1,4}```\w{0,10}\n(?=\S{1,500}\n```)",
    "spaced": rb"[ \t]{1,40}",
}
_NAMED = [
    re.compile(
        word
        + rb"""[\w-]{0,30}+(?P<end>)(?:\\?["'`\]*]){0,3}+"""
        + b"(?:%s)" % b"|".join(b"(?P<%s>%s)" % (name.encode(), link) for name, link in _LINKS.items())
        + (rb"""(?:[bnru@]?(?:"")?(?P<quote>%s)(?P<quoted>[^\n"'`]{4,500}?)(?P=quote)""" % _QUOTE)
        + rb"""|(?P<bare>[^\s"'`,;&<>(){}\[\]\\]{4,500}+)(?![({\[]|<(?!/)))"""
    )
    for word in (b"pass", b"pw", b"psk", b"secret", b"token", b"key", b"credential", b"salt", b"auth(?!or|ent)")
]
_NAME_CHARACTERS = (string.ascii_letters + string.digits + "_-").encode()
_KIND_OF_KEY = re.compile(rb"(?i)\b(?:api|access|secret|private|auth|license|signing|wi-?fi) \Z")
_ENDS_LINE = re.compile(rb"""["'*]{0,2}[ \t]*+(?:$|\n|#|\\\n)""")
_HEADS_TABLE = re.compile(rb"[^\n]{0,500}+\n\|? ?:?--")
_COMMENT_OR_STRING = re.compile(rb"""^\s*(?:\*|--)|["'#]|//""")
_IN_TEXT = re.compile(rb"""(?:["'#]|//).*[\s;?&"']-{0,2}[\w.]*\Z""")
_IN_LIST = re.compile(rb"""(?:,|(?<!\w)\[) ?["']\Z""")
_SETTER = re.compile(rb"""(?i)(?:\.set|\.put|header|property)\(["'][\w.]*\Z""")
_ROUTE = re.compile(rb"""["']/[\w/:.()-]*+\Z""")  # as in `get "/reset_password" => "users#reset"`
_TRANSLATION = re.compile(
    r"(?:^|/)(?:locales?|i18n|l10n|langs?|translations?)/|\.(?:po|xlf|arb|strings|resx)$|messages_"
)


class _Text(Enum):
    CODE = auto()  # a bare word is a variable
    SETTINGS = auto()  # a bare word is a value
    PROSE = auto()  # a bare word is a value if nothing follows it
    TRANSLATION = auto()  # a value is a label, whatever its name


_KINDS = {
    _Text.TRANSLATION: _TRANSLATION,
    _Text.SETTINGS: re.compile(
        r"\.(?:ya?ml|ini|cfg|cnf|conf|properties|example|sample|dist|sh|bash|service|tfvars)$|(?:docker|make)file[^/]*$"
    ),
    _Text.PROSE: re.compile(r"\.(?:md|mdx|markdown|rst|txt|adoc)$|^$|(?:^|/)readme$"),
}


def find(data: bytes, lower: bytes, path: str) -> Iterator[Span]:
    text = next((kind for kind, pattern in _KINDS.items() if pattern.search(path.lower())), _Text.CODE)
    for pattern in _NAMED:
        position = 0
        while match := pattern.search(lower, position):
            position = match.end("end")  # What looked like a value may be the next name.
            before, name = _name_of(match, data)
            if (kind := holds(name)) is None:
                continue
            start, end = match.span("quoted" if match["quote"] else "bare")
            if not match["quote"] and text == _Text.PROSE:
                end = start + len(data[start:end].rstrip(b".*"))
            if _Pair(match, text, before, name, data[start:end]).is_secret(kind):
                yield start, end


def _name_of(match: re.Match[bytes], data: bytes) -> tuple[bytes, bytes]:
    """The line before the name, and the whole name. A pattern finds only its end."""
    line = data[max(match.start() - 100, 0) : match.end("end")].rpartition(b"\n")[2]
    at = len(line.rstrip(_NAME_CHARACTERS))
    if kind := _KIND_OF_KEY.search(line, max(at - 9, 0), at):
        at = kind.start()
    return line[:at], line[at:]


class _Pair:
    """A name with what follows it, which may as well be code, prose or a placeholder."""

    def __init__(self, match: re.Match[bytes], text: _Text, before: bytes, name: bytes, value: bytes) -> None:
        self._match, self._text, self._before, self._name, self._value = match, text, before, name, value
        self._link = next(link for link in _LINKS if match[link] is not None)

    def is_secret(self, kind: Holds) -> bool:
        if is_harmless(self._value):
            return False
        if RANDOM.search(self._value) and b" " not in self._value and not IDENTIFIER.fullmatch(self._value):
            return self._name.lower() not in (b"key", b"keys")
        if self._text == _Text.TRANSLATION or self._is_label() or _ROUTE.search(self._before):
            return False
        if kind == Holds.MAYBE:
            is_token = self._name.lower().endswith((b"token", b"_auth")) and self._is_given()
            is_constant = self._match["quote"] and self._link == "assigned"  # as a lexer has them
            is_variable = self._name.isupper() and not self._value.isdigit() and not is_constant
            return is_token and (is_mixed(self._value) or (is_variable and self._is_literal()))
        if b" " in self._value:
            is_phrase = kind == Holds.PASSWORD and (self._name.isupper() or b"phrase" in self._name.lower())
            return is_phrase and self._link in ("assigned", "stated") and self._value.islower()
        if self._is_given() and self._is_literal():
            return True
        return len(self._value) >= 6 and is_mixed(self._value) and not self._may_be_variable(kind)

    def _may_be_variable(self, kind: Holds) -> bool:
        """Whether a bare word with a digit may be a name, as it is in code outside comments and strings."""
        if self._text == _Text.CODE and self._link == "assigned" and not _COMMENT_OR_STRING.search(self._before):
            return bool(re.fullmatch(rb"[a-z_]\w*", self._value))
        return bool(IDENTIFIER.fullmatch(self._value)) and (kind == Holds.SECRET or self._link == "spaced")

    def _is_label(self) -> bool:
        """Whether the value repeats the name, as that of a field, a variable or a message does."""
        name, value = words_of(self._name), words_of(self._value)
        is_set = self._match["quote"] and self._link != "fallback"  # elsewhere, `password2` is a field or a variable
        if not value or re.search(rb"\d" if is_set else rb"\d.", self._value):
            return False
        return name[-1] in value and (set(value) <= set(name) or (name[-1] != "secret" and not self._name.isupper()))

    def _is_given(self) -> bool:
        """Whether the syntax gives the value to the name. In a sentence or a list they only stand side by side."""
        match self._link:
            case "fallback":
                is_variable = self._name.isupper() and not _IN_LIST.search(self._before)
                return is_variable or bool(_SETTER.search(self._before))
            case "argument":
                return self._name.lower().startswith((b"set", b"with", b"pass"))
            case "stated":
                return bool(self._match["quote"]) and holds(self._name) == Holds.PASSWORD
            case "cell":
                return not _HEADS_TABLE.match(self._match.string, self._match.end())
            case "fenced":
                return False
            case "spaced" if self._match["quote"]:
                return self._match["quote"] != b"`" and self._match.start("spaced") == self._match.end("end")
            case "spaced":
                is_directive = self._text == _Text.SETTINGS and self._before.strip() in (b"", b"ENV") and self._ends()
                return is_directive or (self._name.startswith(b"-") and not self._value.startswith(b"-"))
        return True

    def _is_literal(self) -> bool:
        if self._match["quote"] or self._link in ("element", "cell"):
            return True
        if re.fullmatch(rb"[A-Za-z_]\w*(?:(?:\.|::|->)[A-Za-z_]\w*)+|[!&|>].*", self._value):
            return False
        link = self._match[self._link]
        if link == b"=" or self._name.startswith(b"-"):
            is_shell = self._name.isupper() or self._name.startswith(b"-")
            if is_shell or self._text == _Text.SETTINGS or _IN_TEXT.search(self._before):
                return not self._match.string.startswith((b",", b")"), self._match.end())
        if self._text == _Text.SETTINGS:
            return self._ends() or link == b":-"
        return self._text == _Text.PROSE and b"=" not in link and self._ends()

    def _ends(self) -> bool:
        return bool(_ENDS_LINE.match(self._match.string, self._match.end()))
