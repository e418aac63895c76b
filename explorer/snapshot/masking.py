"""Masking secrets in text without moving any line.

Every source file passes through here, so each pattern starts with a literal, which `re` finds many times faster than it
tries a list of alternatives at every position.
"""

import re
from collections.abc import Iterator

MASK = b"[masked]"

_TOKENS = [
    re.compile(pattern)
    for pattern in (
        rb"sk(?:-(?=[\w-]{0,200}\d)[\w-]{20,}|_(?:live|test)_\w{10,})",
        rb"rk_(?:live|test)_\w{10,}",
        rb"whsec_\w{20,}",
        rb"gh[pousr]_\w{20,}",
        rb"github_pat_\w{20,}",
        rb"glpat-[\w-]{16,}",
        rb"xox[abeoprs]-[\w-]{10,}",
        rb"A(?:[KS]IA[0-9A-Z]{16}\b|Iza[\w-]{30,})",
        rb"eyJ(?<![\w-]eyJ)[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*",
        rb"npm_[A-Za-z0-9]{30,}",
        rb"pypi-AgE[\w-]{30,}",
        rb"hf_[A-Za-z0-9]{30,}",
        rb"gsk_[A-Za-z0-9]{30,}",
        rb"hsk_\w{20,}",
        rb"SG\.[\w-]{16,}\.[\w-]{16,}",
    )
]
_PRIVATE_KEY = re.compile(
    rb"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----"
    rb"((?:(?!-----BEGIN).){40,20000}?(?=-----END)|(?:(?:\s|\\n)*+[A-Za-z0-9+/=]{20,})+)",
    re.DOTALL,
)
_IN_URL = re.compile(
    rb"://(?:[^\s/:@\"'`]{0,100}:([^\s/@\"'`]{3,200})@"
    rb"|(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,}))"
)
# The rest are matched against the text in lower case.
_AUTHORIZATION = [re.compile(word + rb" ([\w.~+/=-]{16,})") for word in (b"bearer", b"basic")]
_VALUE = (
    rb"""(?:[_-]?(?:key|value|base|id|hash|\d))?["'\]]{0,2}(?:: ?&?\w{3,10}(?= ?=))?"""
    rb"""(?:[ \t]{0,40}(?::=|=>|=|:)[ \t]{0,40}| (?:is|was|to) | )"""
    rb"""(?:[bru@]?(["'`])([^\s"'`]{6,500})\1|([^\s"'`,;&<>(){}\[\]]{6,500}+)(?![({\[<]))"""
)
_NAMED = [
    re.compile(word + _VALUE)
    for word in (rb"pass(?:word|wd|phrase)?", b"pwd", b"secret", b"token", b"key", b"credentials?")
]
_IN_XML = re.compile(
    rb"""(?:password|passphrase|secret|token|api_?key)(?:>([^\s<]{6,500})</|" value="([^\s"]{6,500})")"""
)
_SECRET_KIND_OF_KEY = re.compile(
    rb"(?:api|access|private|secret|auth|signing|encryption|license|master|account)[ _-]?$"
)
_PLACEHOLDER = re.compile(rb"^[$%{<\[*]|^(?:https?://|\.{0,2}/)|[{}]|^your[_-]|^x+$|\.\.\.")
_IDENTIFIER = re.compile(rb"[A-Za-z_.:@$!?*/-]+\d{0,3}|\w+(?:(?:\.|::|->)[A-Za-z_]\w*)+|[\d._]+")
_SETTING_NAME = re.compile(rb"[A-Z]+(?:_[A-Z]+)+")


def mask(text: str) -> str:
    return mask_bytes(text.encode(errors="replace")).decode(errors="replace")


def mask_bytes(data: bytes) -> bytes:
    pieces, position = [], 0
    for start, end in sorted(_secrets(data)):
        if start >= position:
            lines = data[start:end].split(b"\n")
            pieces += [data[position:start], b"\n".join(MASK if line.strip() else line for line in lines)]
        position = max(position, end)
    return b"".join([*pieces, data[position:]]) if pieces else data


def _secrets(data: bytes) -> Iterator[tuple[int, int]]:
    for pattern in _TOKENS:
        for match in pattern.finditer(data):
            if not data[max(match.start() - 1, 0) : match.start()].isalnum():
                yield match.span()
    for match in _PRIVATE_KEY.finditer(data):
        yield match.span(1)
    for match in _IN_URL.finditer(data):
        if not _PLACEHOLDER.search(match[1] or match[2]):
            yield match.span(1 if match[1] else 2)
    lower = data.lower()
    for pattern in _AUTHORIZATION:
        for match in pattern.finditer(lower):
            if not _IDENTIFIER.fullmatch(data[match.start(1) : match.end(1)]):
                yield match.span(1)
    for match in _IN_XML.finditer(lower) if lower.lstrip()[:1] == b"<" else ():
        if not _PLACEHOLDER.search(match[1] or match[2]):
            yield match.span(1 if match[1] else 2)
    for pattern in _NAMED:
        for match in pattern.finditer(lower):
            span = match.span(2 if match[2] else 3)
            if _is_secret(match, data[span[0] : span[1]], data):
                yield span


def _is_secret(match: re.Match[bytes], value: bytes, data: bytes) -> bool:
    """Whether what follows a word like "password" is a secret, rather than code, prose or a placeholder."""
    lead = match.string[match.start() : match.start(2 if match[2] else 3)]
    before = match.string[max(match.start() - 12, 0) : match.start()]
    if lead.startswith(b"key") and not _SECRET_KIND_OF_KEY.search(before):
        return False
    if re.match(rb"pass(?!word|wd|phrase)", lead) and not before.endswith(b"_"):
        return False
    if _PLACEHOLDER.search(value.lower()) or _SETTING_NAME.fullmatch(value):
        return False
    assigned = b"=" in lead or b":" in lead
    if assigned and match[2]:
        # Lexers assign plain words to "token" all the time.
        return not (lead.startswith(b"token") and len(value) < 16 and _IDENTIFIER.fullmatch(value))
    if assigned and lead.endswith(b"=") and b" " not in lead and data[match.start() : match.start() + 3].isupper():
        return True  # a line of a shell script or an env file
    value = value.rstrip(b".:")
    has_digit = re.search(rb"\d", value) is not None
    if assigned and lead.startswith((b"pass", b"pwd")) and has_digit and b"." not in value:
        return True
    return has_digit and len(value) >= (8 if assigned else 12) and not _IDENTIFIER.fullmatch(value)
