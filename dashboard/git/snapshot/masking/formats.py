"""Secrets that their own form gives away: tokens, private keys, and logins in URLs and headers."""

import re
from collections.abc import Iterator

from dashboard.git.snapshot.masking.values import IDENTIFIER, Span, is_mixed, is_placeholder

_TOKENS = [
    re.compile(pattern)
    for pattern in (
        rb"sk(?:-(?=[\w-]{0,200}[\dA-Z])[\w-]{20,}|_(?:live|test)_\w{10,})",
        rb"rk_(?:live|test)_\w{10,}",
        rb"whsec_\w{20,}",
        rb"gh[pousr]_\w{20,}",
        rb"github_pat_\w{20,}",
        rb"glpat-[\w-]{16,}",
        rb"x(?:ox[abeoprs]|app)-[\w-]{10,}",
        rb"ya29\.[\w-]{20,}",
        rb"dop_v1_\w{20,}",
        rb"A(?:[KS]IA[0-9A-Z]{16}\b|Iza[\w-]{30,})",
        rb"eyJ(?<![\w-]eyJ)[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*",
        rb"npm_[A-Za-z0-9]{30,}",
        rb"pypi-AgE[\w-]{30,}",
        rb"hf_[A-Za-z0-9]{30,}",
        rb"gsk_[A-Za-z0-9]{30,}",
        rb"shp(?:at|ca|ss)_\w{30,}",
        rb"GOCSPX-[\w-]{20,}",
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
    rb"://(?:[^\s/:@\"'`]{0,100}:([^\s/\"'`]{3,200}|(?!\d+/)[^\s@\"'`]{3,200})@|([A-Za-z0-9]{24,200})@"
    rb"|(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,}))"
)
_AUTHORIZATION = [re.compile(word + rb" ([\w.~+/=-]{16,})") for word in (b"bearer", b"basic")]


def find(data: bytes, lower: bytes) -> Iterator[Span]:
    for pattern in _TOKENS:
        for match in pattern.finditer(data):
            if not data[max(match.start() - 1, 0) : match.start()].isalnum():
                yield match.span()
    for match in _PRIVATE_KEY.finditer(data):
        yield match.span(1)
    for match in _IN_URL.finditer(data):
        if not is_placeholder(match[match.lastindex or 1]):
            yield match.span(match.lastindex or 1)
    for pattern in _AUTHORIZATION:
        for match in pattern.finditer(lower):
            value = data[match.start(1) : match.end(1)]
            is_header = b"authorization" in lower[max(match.start() - 30, 0) : match.start()]
            if not IDENTIFIER.fullmatch(value) and (is_header or is_mixed(value)):
                yield match.span(1)
