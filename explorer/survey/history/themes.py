"""Classifying recent commits, and grouping them by theme."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from typing import Literal

from explorer.survey.history.commits import RecentCommit

WINDOW_DAYS = 120
MIN_WINDOW = 40
_PREFIX = re.compile(r"^(?:\[[^\]]*\]:? *|[\w/, .-]{1,30}(?:\([^)]*\))?!?: +)+")
_UPKEEP = re.compile(
    r"(?i)^\W*(?:docs?|tests?|ci|chore|style|build|deps|refactor|workflow)\b"
    r"|\b(?:typos?|spelling|readme|changelog|lint|formatting|comments?|javadoc|docstrings?|documentation|clean ?up)\b"
)
_FIX = re.compile(r"(?i)\b(?:fix\w*|bug\w*|correct|prevent|avoid|handle|regression|crash|don't|guard)\b")
_FEATURE = re.compile(r"(?i)(?:add|support|implement|introduc|allow|enabl|new|expos|provid|improv|optimi|speed)")
_COMMON = re.compile(
    r"an?|the|and|or|of|to|in|on|for|with|from|by|as|at|is|are|be|its?|not?|when|if|into|via|th(?:is|at|an|en)|add(?:s|ed)?"
    r"|fix(?:e[sd])?|us(?:e[sd]?|ing)|update[sd]?|remove[sd]?|make|support|allow|avoid|handle|improve|changes?|new|more"
    r"|only|also|all|some|don't|do(?:es)?|instead|before|after|during|tests?|code|files?|errors?|false|positives?"
    r"|negatives?|incorrect|missing|cases?|issue|bug|types?|values?|method|function|check|correct(?:ly)?|prevent|ensure"
    r"|keep|[sg]et|without|up|out|can|should|default|option|empty|invalid|unused|version|names?|return|preserve|properly"
)

Kind = Literal["feature", "change", "fix", "upkeep"]


def window(recent: list[RecentCommit]) -> list[RecentCommit]:
    """The last few months of work, or in a quiet repo its last few dozen commits."""
    ordered = sorted(recent, key=lambda change: -change.time)
    return [
        change
        for at, change in enumerate(ordered)
        if at < MIN_WINDOW or ordered[0].time - change.time <= WINDOW_DAYS * 86400
    ]


def kind_of(change: RecentCommit) -> Kind:
    subject = change.subject
    if re.match(r"(?i)feat|perf", subject):
        return "feature"
    if re.match(r"(?i)fix[(:]", subject):
        return "fix"
    if _UPKEEP.search(subject):
        return "upkeep"
    bare = _PREFIX.sub("", subject)
    if _FEATURE.match(bare):
        return "upkeep" if re.search(r"(?i)\b(?:tests?|specs?|coverage)\b", bare) else "feature"
    return "fix" if _FIX.search(bare) else "change"


def threads(changes: list[RecentCommit], taken_names: set[str], limit: int) -> list[tuple[str, list[RecentCommit]]]:
    """Phrases and identifiers that several subjects share, each with its commits. No commit is in two threads."""
    by_term: dict[str, list[RecentCommit]] = defaultdict(list)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for change in {change.subject: change for change in reversed(changes)}.values():
        for term in _terms(_PREFIX.sub("", change.subject)):
            if term.lower() not in taken_names and change not in by_term[term.lower()][-1:]:
                by_term[term.lower()].append(change)
                spellings[term.lower()][term] += 1
    found: list[tuple[str, list[RecentCommit]]] = []
    used: set[str] = set()
    for term in sorted(by_term, key=lambda term: (-len(by_term[term]) * (1.3 if " " in term else 1), term)):
        members = [change for change in reversed(by_term[term]) if change.short not in used]
        if len(members) >= 3 and len(found) < limit:
            found.append((spellings[term].most_common(1)[0][0], members))
            used.update(change.short for change in members)
    return found


def _terms(subject: str) -> list[str]:
    words = re.findall(r"[A-Za-z][\w'/-]*\w", subject)
    distinctive = ["" if _COMMON.fullmatch(word.lower()) else word for word in words]
    names = [
        word for at, word in enumerate(distinctive) if re.search(r".[A-Z_\d]", word) or (at and word[:1].isupper())
    ]
    pairs = [f"{first} {second}" for first, second in pairwise(distinctive) if first and second]
    return [name for name in names if len(name) > 2] + pairs
