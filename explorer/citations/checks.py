"""Checking a citation, and the words quoted from it, against a snapshot."""

import re
from dataclasses import dataclass
from typing import Literal

from dashboard.git.snapshot import Snapshot
from dashboard.git.snapshot.errors import NotInSnapshot
from explorer.citations.syntax import Citation, CommitRef

_COMMENT_MARK = re.compile(r"^\s*(?:/{2,3}!?|/\*+!?|\*+/?|#+|>)", re.MULTILINE)


@dataclass(frozen=True)
class CitationFault:
    kind: Literal["path", "lines", "quotation", "commit"]
    message: str


def check(snapshot: Snapshot, citation: Citation, quotation: str = "") -> CitationFault | None:
    """What is wrong with a citation, if anything. A quotation may differ only in wrapping and comment marks."""
    if isinstance(citation, CommitRef):
        commit = snapshot.find_commit(citation.hash)
        if commit is None:
            return CitationFault("commit", f"{citation} is not a commit in this history.")
        source = f"{commit.subject}\n{commit.body}"
    else:
        try:
            lines = snapshot.lines(citation.path)
        except NotInSnapshot as error:
            return CitationFault("path", str(error))
        if not 1 <= citation.start <= citation.end <= len(lines):
            return CitationFault("lines", f"{citation} is not within the file's {len(lines)} lines.")
        source = "\n".join(lines[citation.start - 1 : citation.end])
    wanted = " ".join(quotation.split())
    if not any(wanted in " ".join(text.split()) for text in (source, _COMMENT_MARK.sub("", source))):
        return CitationFault("quotation", f"{citation} does not hold the quoted words.")
    return None
