"""An agent's claims, each checked against the snapshot. One false citation costs the whole claim."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, PlainSerializer

from dashboard.git.snapshot import Snapshot, mask
from dashboard.git.snapshot.log import SHORT_HASH
from dashboard.text import printable
from explorer.agents.runners.answers import PAGES
from explorer.citations import checks, syntax
from explorer.citations.syntax import Citation, CommitRef, LineRange
from explorer.runs.stored import StoredAsJson

MAX_TITLE, MAX_TEXT, MAX_QUOTE, MAX_EVIDENCE = 120, 1200, 600, 8
#: Models miscount lines. A quotation this close to the cited ones mends the citation instead of failing it.
SLACK_LINES = 3

DROP_REASONS = {
    "form": "was not a well-formed claim",
    "markup": "held a model's tool markup",
    "evidence": "gave no evidence",
    "path": "cited a file that is not in the snapshot",
    "lines": "cited lines that the file does not have",
    "quotation": "quoted words that are not there",
    "commit": "cited a commit that is not in the history",
    "surplus": "came after its page was full",
}

_MARKUP = re.compile(
    r"</?(?:\w+:)?(?:tool_(?:call|use|result|response)|function_(?:call|result)s?|invoke|think(?:ing)?)\b"
    r"|<(?:\w+:)?(?:function|parameter)(?:=| name=)|<[|｜][^<>]{1,40}[|｜]>"
    r"|\[/?(?:TOOL_CALLS?|INST)\]|\bto=functions\.",
    re.IGNORECASE,
)


class QuotedCitation(NamedTuple):
    """Stored as a pair, with the citation as it is written on a page."""

    citation: Annotated[Citation, BeforeValidator(syntax.parse), PlainSerializer(str)]
    quote: str


@dataclass(frozen=True)
class Claim(StoredAsJson):
    page: str
    title: str
    text: str
    evidence: tuple[QuotedCitation, ...]

    def repeats(self, other: "Claim") -> bool:
        same_citations = {item.citation for item in self.evidence} == {item.citation for item in other.evidence}
        same_title = self.title.casefold() == other.title.casefold()
        return self.page == other.page and (
            self.text.casefold() == other.text.casefold() or same_citations & same_title
        )


class ClaimDropped(Exception):
    """A claim that failed. `reason` is a key of DROP_REASONS."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(tidy(detail)[:300])
        self.reason = reason


def tidy(text: str) -> str:
    """A model's words on one line, without secrets or anything that a database refuses."""
    return mask(" ".join(printable(text).split()))


def checked(snapshot: Snapshot, reported: Any, root: str = "") -> Claim:
    """The claim as it may be published, or ClaimDropped. `root` is where the agent saw the files."""
    match reported:
        case {"page": str(page), "title": str(title), "text": str(text), "evidence": list(evidence)} if page in PAGES:
            pass
        case _:
            raise ClaimDropped("form")
    if len(title) > MAX_TITLE or len(text) > MAX_TEXT or not tidy(text):
        raise ClaimDropped("form", "Its text is empty or too long.")
    title, text = tidy(title), tidy(text)
    if _MARKUP.search(f"{title} {text}"):
        raise ClaimDropped("markup")
    if not evidence:
        raise ClaimDropped("evidence", title)
    quoted = [_evidence(snapshot, item, root) for item in evidence[:MAX_EVIDENCE]]
    claim = Claim(page, title, text, tuple({item.citation: item for item in quoted}.values()))
    verify(snapshot, claim)
    return claim


def verify(snapshot: Snapshot, claim: Claim) -> None:
    """Raises ClaimDropped unless the claim's evidence holds, and so does every citation inside its own words."""
    for item in claim.evidence:
        if problem := checks.check(snapshot, item.citation, item.quote):
            raise ClaimDropped(problem.kind, problem.message)
    for citation in syntax.find_all(f"- {claim.title}\n- . {claim.text}"):
        problem = checks.check(snapshot, citation)
        # `localhost:8000` only looks like a citation: it is a value, if the evidence shows it.
        if problem and not any(checks.check(snapshot, e.citation, str(citation)) is None for e in claim.evidence):
            raise ClaimDropped(problem.kind, problem.message)


def _evidence(snapshot: Snapshot, item: Any, root: str) -> QuotedCitation:
    citation: Citation
    match item:
        case {"path": str(path), "start_line": int(start)} if path.strip():
            end = item.get("end_line") or start
            if not isinstance(end, int):
                raise ClaimDropped("form")
            citation = LineRange(path.strip().removeprefix(f"{root}/" if root else "").removeprefix("./"), start, end)
        case {"commit": str(name)} if name.strip():
            if not (commit := snapshot.find_commit(name.strip())):
                raise ClaimDropped("commit", f"{name} is not a commit in this history.")
            citation = CommitRef(commit.hash[:SHORT_HASH])
        case _:
            raise ClaimDropped("evidence")
    quote = item.get("quote")
    quote = " ".join(quote.split())[:MAX_QUOTE] if isinstance(quote, str) else ""
    problem = checks.check(snapshot, citation, quote)
    if problem and problem.kind == "quotation" and isinstance(citation, LineRange):
        citation = _widened(snapshot, citation, quote)
    elif problem:
        raise ClaimDropped(problem.kind, problem.message)
    if not quote:
        raise ClaimDropped("evidence", f"{citation} came without a quotation.")
    if syntax.parse(str(citation)) != citation or "`" in str(citation):
        raise ClaimDropped("path", f"{citation} cannot be written as a citation.")
    return QuotedCitation(citation, quote)


def _widened(snapshot: Snapshot, lines: LineRange, quote: str) -> LineRange:
    last = len(snapshot.lines(lines.path))
    for slack in range(1, SLACK_LINES + 1):
        start, end = max(lines.start - slack, 1), min(lines.end + slack, last)
        for wider in (replace(lines, start=start), replace(lines, end=end), replace(lines, start=start, end=end)):
            if checks.check(snapshot, wider, quote) is None:
                return wider
    raise ClaimDropped("quotation", f"{lines} does not hold the quoted words.")
