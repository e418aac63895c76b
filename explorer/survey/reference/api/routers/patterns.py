"""A regular expression for a path, written as a path with parameters."""

import re

_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])*+\]|\(\?P<\w+>|.", re.DOTALL)


def readable(pattern: str) -> str:
    """`^posts/(?P<id>\\d+)/$` is `posts/<id>/`. What has no name stays as it is written."""
    kept: list[str] = []
    depth = 0  # of brackets inside a named group
    for token in _TOKEN.findall(pattern):
        if depth:
            depth += token.startswith("(") - (token == ")")
        elif token.startswith("(?P<"):
            kept.append(token.removeprefix("(?P"))
            depth = 1
        elif token not in ("^", "$", r"\Z", r"\A"):
            kept.append(token[1] if token in (r"\.", r"\-", r"\/", r"\_") else token)
    return re.sub(r"/\?$", "/", "".join(kept))
