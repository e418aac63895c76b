"""Examples of `.env` files. People paste real values into them, so the name alone decides."""

import re
from collections.abc import Iterator

from dashboard.git.snapshot.masking.names import is_secret_name
from dashboard.git.snapshot.masking.values import RANDOM, Span

_ENV_NAME = re.compile(rb"(?<![\w.-])([\w.-]++)[ \t]*+=[ \t]*+")
_ENV_VALUE = re.compile(rb"""(?:"(?:[^"\\]|\\.){0,8000}+"|'[^']{0,8000}+')?[^\n]*+""", re.DOTALL)
_LOGIN = re.compile(rb"(?:://[^\s/:@]{0,100}:|=[\"']?\w{1,100}:(?!//))(\S{1,200})@")


def find(data: bytes) -> Iterator[Span]:
    position = 0
    while name := _ENV_NAME.search(data, position):
        position = name.end()
        is_secret = is_secret_name(name[1].decode()) or RANDOM.match(data[position : position + 200].lstrip(b"\"'"))
        if is_secret and (value := _ENV_VALUE.match(data, position)) and value[0].strip(b"\"' \t"):
            yield value.span()
            position = value.end()
    for match in _LOGIN.finditer(data):
        yield match.span(1)
