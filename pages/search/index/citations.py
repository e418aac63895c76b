"""The files and commits of a repo that a text names."""

import re

# A path has a folder or an ending, or is named as a Makefile is. That leaves out `postgres:16` and `10.0.0.1:80`.
_LINES = r"(?:\./)?([^\s:`/][^:`\n]{0,600}):\d{1,9}(?:[-–]\d{1,9})?"
_CITATION = re.compile(rf"`{_LINES}`")
_HEADING = re.compile(_LINES)
_FILE = re.compile(r"/|\.[A-Za-z]\w*$|file$|^[A-Z]{4,}$")
_HOST = re.compile(r"[\w.@-]+\.(?:com|org|net|io|dev|local|internal|test)$")
_BARE = re.compile(r"(?<![^\s(“\"'`])(?:\./)?((?:[\w.@-]{1,80}/){1,20}[\w.-]{1,80}\.[A-Za-z]\w{0,9})(?![\w/*-])")
_COMMIT = re.compile(r"`[0-9a-f]{7,40}`")


def cited_files(markdown: str) -> list[str]:
    """Those of inline code such as `src/app.py:12`."""
    return [*filter(_is_file, dict.fromkeys(_CITATION.findall(markdown)))]


def named_files(text: str) -> list[str]:
    """The cited files or, in a text that cites none, whatever looks like a path from the top of a repo."""
    bare = (path for path in _BARE.findall(text) if not _HOST.match(path.partition("/")[0]) and ".." not in path)
    return cited_files(text) or [*dict.fromkeys(bare)]


def file_of(heading: str) -> str:
    """The path, if a heading is a citation and nothing else."""
    found = _HEADING.fullmatch(heading)
    return found[1] if found and _is_file(found[1]) else ""


def commits(markdown: str) -> int:
    return len(_COMMIT.findall(markdown))


def lines(markdown: str) -> int:
    return sum(map(_is_file, _CITATION.findall(markdown)))


def _is_file(path: str) -> bool:
    return bool(_FILE.search(path)) and not _HOST.match(path)
