"""One pass over a repo's history. What it finds is cached, so the next survey reads only the commits made since."""

import hashlib
import posixpath
import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any, NamedTuple, TypeVar

from dashboard.git.snapshot import Commit, Snapshot
from dashboard.git.snapshot.order import Rank
from explorer.survey.cache import SurveyCache
from explorer.survey.docs import prose
from explorer.survey.history import messages, reasons
from explorer.survey.progress import ProgressTracker

SHARE_OF_TIME = 0.9
RECENT = 400
MAX_CHANGES = 4000
MAX_EXPLAINED = 1200
MAX_PATHS = 20
_BOT = re.compile(r"(?i)\[bot\]|\bbot\b|dependabot|renovate|greenkeeper|github-actions")
_ROUTINE = re.compile(
    r"(?i)^(?:\w+(?:\([\w-]+\))?: |\[[\w-]+\] )?(?:bump \S+ from |bump (?:the )?version|v?\d+\.\d+\S*$"
    r"|(?:release|(?:\S+ )?version|prepare|cut):? v?\d\S*(?: \(#\d+\))?$"
    r"|(?:update|upgrade|bump) (?-i:[^\sA-Z_]+) to v?\d+\.\S+$"
    r"|(?:update|lock file) (?:dependenc|maint)|merge (?:branch|tag|remote|commit))"
    r"|^\[maven-release-plugin\]|^release: v?\d|^\d{4}\.\d\d\.\d\d, version"
)
_ARGUES = re.compile(r"(?i)\b(?:because|rather than|instead of|chose|decided|so that|must|supersedes|amends)\b")
_REVERT = re.compile(r"""(?i)(?:\w+: |\[[\w-]+\] )?(?:revert|back out|roll ?back)\b:? *(?:["'“](.+)["'”]|(.*))""")
_UNDOES = re.compile(r"(?i)\b(?:revert(?:s|ed|ing)?|backs? out|undo(?:es)?)(?: of)?(?: commit)?:?\s+([0-9a-f]{7,64})\b")
_AMENDS = re.compile(
    r"(?i)\b(?:supersed|amend|replac|overrid|revis|revers|partial(?:ly)? revert)\w*\b[^.\n]{0,60}?\b([0-9a-f]{7,64})\b"
)
_RECONSIDERS = re.compile(
    r"(?i)\A(?:\w+: )?(?:amend|supersede)|\b(?:supersed|amend|replac|revers|overrid|revis|chang)\w*\b[^.]{0,30}"
    r"\b(?:earlier|previous|prior|old|original)\b[^.]{0,40}\b(?:decision|rule|policy|choice)"
    r"|\b(?:supersedes|amends) (?:the|our)\b[^.]{0,60}\b(?:decision|rule|policy|choice)"
)
_SETTING = re.compile(
    r"\b([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[A-Z]{5,}|[a-z]+(?:_[a-z]+)+)`?"
    r"(?: ?= ?| (?:is now|is|to|becomes|stays|from \S+ to) )"
    r"`?(\d[\d_]*(?:\.\d+)?|[Tt]rue\b|[Ff]alse\b|\"[^\"\n]{1,30}\")"
)
_VALUE = re.compile(r"[=sow] ?`?(?:\d|[Tt]rue|[Ff]alse|\")")  # how every match of _SETTING ends


class RecentCommit(NamedTuple):
    short: str
    time: int
    author: str
    subject: str
    paths: Sequence[str]
    breaking: bool
    has_body: bool
    signed_off: bool
    size: int  # how many files it touches. From MAX_PATHS on, `paths` is a sample


class ExplainedCommit(NamedTuple):
    """A commit that gives a reason, or that affects one that did."""

    short: str
    time: int
    subject: str
    paths: Sequence[str]
    size: int
    quote: Sequence[str]
    weight: float
    is_revert: bool
    undoes: Sequence[str]  # hashes, or a subject
    amends: Sequence[str]  # hashes
    reconsiders: bool  # says that it changes an earlier decision, without naming it
    settings: Sequence[Sequence[str]]  # names and the values that it gives them

    @property
    def affects_others(self) -> bool:
        return bool(self.is_revert or self.undoes or self.amends or self.reconsiders or self.settings)


C = TypeVar("C", RecentCommit, ExplainedCommit)


@dataclass
class History:
    """Each list has the newest commit first."""

    hashes: list[str] = field(default_factory=list)
    changes: list[RecentCommit] = field(default_factory=list)  # by people, without merges and releases
    explained: list[ExplainedCommit] = field(default_factory=list)
    complete: bool = True
    undecodable: list[str] = field(default_factory=list)  # the hashes of those whose message does not decode

    @property
    def recent(self) -> list[RecentCommit]:
        return self.changes[:RECENT]


def read_history(snapshot: Snapshot, cache: SurveyCache, tracker: ProgressTracker) -> History:
    shallow = snapshot.repo.common_dir / "shallow"
    view = repr((snapshot.folder, snapshot.exclude, shallow.read_bytes() if shallow.is_file() else None))
    key = f"history {hashlib.sha256(view.encode()).hexdigest()}"
    cached = cache.get(key)
    if cached and cached["commit"] == snapshot.commit:
        return _from_json(cached)
    if cached and not snapshot.descends_from(cached["commit"]):
        cached = None
    older = _from_json(cached) if cached else History()
    # A line of commits on top of the cached ones comes in order. A merge brings in some that belong among those.
    ranks = None if cached and snapshot.is_linear_since(cached["commit"]) else snapshot.ranks()
    known = set(older.hashes)
    history = History()
    with closing(snapshot.log(since=cached["commit"] if cached else None)) as commits:
        for commit in commits:
            tracker.step("Reading history", len(history.hashes))
            if len(history.hashes) >= RECENT and tracker.time_is_up(SHARE_OF_TIME):
                history.complete = False
                break
            if commit.short not in known:  # where clocks were wrong, git's "since" lets older commits through
                _note(history, commit)
            if len(history.changes) > 2 * MAX_CHANGES:
                history.changes = _newest_first(history.changes, ranks)[:MAX_CHANGES]
    if history.complete:
        history.hashes += older.hashes
        history.changes += older.changes
        history.explained += older.explained
        history.undecodable += older.undecodable
    if ranks:
        history.hashes.sort(key=ranks.__getitem__, reverse=True)
        history.undecodable.sort(key=ranks.__getitem__, reverse=True)
    history.changes = _newest_first(history.changes, ranks)[:MAX_CHANGES]
    history.explained = _weightiest(_newest_first(history.explained, ranks))
    if history.complete:
        cache.put(key, {"commit": snapshot.commit, **vars(history)})
    return history


def _newest_first(commits: list[C], ranks: dict[str, Rank] | None) -> list[C]:
    return sorted(commits, key=lambda commit: ranks[commit.short], reverse=True) if ranks else commits


def _from_json(cached: dict[str, Any]) -> History:
    return History(
        cached["hashes"],
        list(map(RecentCommit._make, cached["changes"])),
        list(map(ExplainedCommit._make, cached["explained"])),
        undecodable=cached["undecodable"],
    )


def _weightiest(explained: list[ExplainedCommit]) -> list[ExplainedCommit]:
    kept = {entry.short for entry in sorted(explained, key=lambda entry: -entry.weight)[:MAX_EXPLAINED]}
    return [entry for entry in explained if entry.short in kept or entry.affects_others]


def _note(history: History, commit: Commit) -> None:
    history.hashes.append(commit.short)
    subject, body = commit.subject, commit.body
    if not commit.decodes:
        history.undecodable.append(commit.short)
        if prose.UNDECODED in subject:
            return
        body = ""
    routine = _ROUTINE.match(subject) is not None
    if _is_bot(commit.author) or (routine and not _ARGUES.search(body[:600])):
        return
    if commit.is_merge and subject.startswith("Merge "):
        subject, _, body = body.partition("\n")
    if len(subject) > 200:  # a whole message written on one line
        subject, body = prose.lead(subject, 1, 120), f"{subject}\n{body}"
    found = messages.paragraphs(subject, body) if body else []
    paths = _sample(commit.paths)
    if not (commit.is_merge or routine):
        breaking = "BREAKING CHANGE" in body or "!:" in subject[:40]
        history.changes.append(
            RecentCommit(
                commit.short,
                commit.time,
                commit.author,
                subject,
                paths,
                breaking,
                bool(found),
                "Signed-off" in body,
                len(commit.paths),
            )
        )
    message = f"{subject}\n{body[:3000]}"
    lower = message.lower()
    revert = _REVERT.match(subject)
    # Looking for a word first is many times cheaper than trying each pattern on every message.
    amending = any(word in lower for word in ("supersed", "amend", "replac", "overrid", "revis", "revers", "partial"))
    undoing = any(word in lower for word in ("revert", "back", "undo"))
    amends = _AMENDS.findall(message) if amending else []
    undoes = [name for name in _UNDOES.findall(message) if name not in amends] if undoing else []
    entry = ExplainedCommit(
        commit.short,
        commit.time,
        subject,
        paths,
        len(commit.paths),
        reasons.excerpt(found),
        reasons.weigh(subject, found),
        is_revert=bool(revert and (revert[1] or undoes)),  # "Roll back on error" is none
        undoes=undoes or ([revert[1] or revert[2]] if revert and not amends else []),
        amends=amends,
        reconsiders=any(word in lower for word in ("supersed", "amend", "decision", "rule", "policy", "choice"))
        and bool(_RECONSIDERS.search(message)),
        settings=_settings(" ".join([subject, *found])[:3000]),
    )
    if entry.weight or entry.affects_others:
        history.explained.append(entry)


def _sample(paths: Sequence[str]) -> Sequence[str]:
    """Of many paths, at most two from a folder, so that translations or fixtures do not crowd out the rest."""
    if len(paths) >= MAX_PATHS:
        paths = [path for _, group in groupby(paths, key=posixpath.dirname) for path in islice(group, 2)]
    return paths[:: len(paths) // MAX_PATHS + 1]


def _is_bot(author: str) -> bool:
    return _BOT.search(author) is not None


def _settings(message: str) -> list[tuple[str, str]]:
    return _SETTING.findall(message)[:10] if _VALUE.search(message) else []
