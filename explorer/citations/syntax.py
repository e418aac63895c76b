"""Citations: inline code that names lines of a file (`src/app.py:12`, `src/app.py:12-30`) or a commit's short hash."""

import re
from dataclasses import dataclass

_LINES = re.compile(r"(?:\./)?(?P<path>[^\s:][^:\n]*):(?P<start>[0-9]{1,9})(?:[-–](?P<end>[0-9]{1,9}))?")
_HASH = re.compile(r"[0-9a-f]{7,40}|[0-9a-f]{64}")


@dataclass(frozen=True, order=True)
class LineRange:
    path: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.path}:{self.start}" + (f"-{self.end}" if self.end != self.start else "")


@dataclass(frozen=True, order=True)
class CommitRef:
    hash: str

    def __str__(self) -> str:
        return self.hash


Citation = LineRange | CommitRef


def parse(text: str) -> Citation | None:
    text = text.strip().strip("`").strip()
    if _HASH.fullmatch(text):
        return CommitRef(text)
    if match := _LINES.fullmatch(text):
        return LineRange(match["path"], int(match["start"]), int(match["end"] or match["start"]))
    return None


def find_all(markdown: str) -> list[Citation]:
    """A page's citations, each once, in order. Code blocks hold none."""
    from dashboard.markdown.parsing import PARSER  # Following loads this module at every commit, and seldom gets here.

    blocks = PARSER.parse(markdown)
    spans = (span.content for block in blocks for span in block.children or () if span.type == "code_inline")
    return list(dict.fromkeys(filter(None, map(parse, spans))))
