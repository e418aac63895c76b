"""Decisions from commit messages, and which of them a later commit undid or changed."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from dashboard.git.snapshot.log import SHORT_HASH
from explorer.survey.code.components import Component, Components
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role
from explorer.survey.docs import prose
from explorer.survey.history.commits import ExplainedCommit, History

_CHANGE = re.compile(r"(?i)\b(?:now|rais|lower|increas|reduc|chang|becom|was\b|instead|supersed|amend)")
_YEAR = 365 * 86400


class Supersession(NamedTuple):
    by: ExplainedCommit
    how: str  # "reverted", "amended", or the name of the setting that it changed
    value: str = ""


@dataclass(eq=False)
class Decision:
    commit: ExplainedCommit
    component: Component | None
    score: float
    gone: bool  # none of the files that it touched exists any longer
    superseded: Supersession | None


def decisions(
    history: History, superseded: dict[str, Supersession], inventory: Inventory, components: Components, limit: int
) -> tuple[int, list[Decision]]:
    """How many commits give a reason, and the weightiest of them in order."""
    superseding = {found.by.short for found in superseded.values()}
    newest = max((change.time for change in history.recent), default=0)
    found, seen = [], set()
    for commit in history.explained:
        text = (commit.subject, *commit.quote[:1])
        if not commit.weight or text in seen:  # a cherry-pick repeats its original
            continue
        seen.add(text)
        score = commit.weight * (0.75 + 0.25 / (1 + max(newest - commit.time, 0) / (4 * _YEAR)))
        if inventory.sources.keys().isdisjoint(commit.paths):
            aside = commit.paths and not any(inventory.classifier.of(path) is Role.PRODUCT for path in commit.paths)
            score *= 0.42 if aside else 0.7
        score *= 1.2 if commit.short in superseding else 1
        found.append((score, commit))
    found.sort(key=lambda pair: -pair[0])
    return len(found), [
        Decision(
            commit,
            components.of_change(commit.paths),
            score,
            gone=bool(commit.paths) and inventory.snapshot.files.keys().isdisjoint(commit.paths),
            superseded=superseded.get(commit.short),
        )
        for score, commit in found[:limit]
    ]


def supersessions(explained: list[ExplainedCommit]) -> dict[str, Supersession]:
    """By short hash. Newer commits are judged first, so one that was itself reverted supersedes nothing."""
    by_hash = {commit.short[:7]: at for at, commit in enumerate(explained)}
    by_subject: dict[str, list[int]] = defaultdict(list)
    by_setting: dict[str, list[int]] = defaultdict(list)
    for at, commit in enumerate(explained):
        by_subject[commit.subject].append(at)
        for name in {name for name, _ in commit.settings}:
            by_setting[name].append(at)
    found: dict[str, Supersession] = {}
    for at, commit in enumerate(explained):
        if not commit.affects_others or (commit.short in found and found[commit.short].how == "reverted"):
            continue
        claims: list[tuple[int, Supersession]] = []
        for name, value in commit.settings:
            for older in by_setting[name]:
                if older > at and _changes(commit, explained[older], name):
                    claims.append((older, Supersession(commit, name, value)))
        if commit.reconsiders and not (commit.amends or claims) and (older := _most_alike(explained, at)):
            claims.append((older, Supersession(commit, "amended")))
        for how, names in (("amended", commit.amends), ("reverted", commit.undoes)):
            for name in names:
                older = by_hash.get(name[:7], -1)
                if older < 0 or not explained[older].short.startswith(name[:SHORT_HASH]):
                    older = next((one for one in by_subject.get(name, ()) if one > at), -1)
                claims += [(older, Supersession(commit, how))] if older > at else []
        for older, claim in claims:
            if explained[older].short not in found or claim.how == "reverted":
                found[explained[older].short] = claim
    return found


def _changes(newer: ExplainedCommit, older: ExplainedCommit, name: str) -> bool:
    def values(commit: ExplainedCommit) -> list[str]:
        return [value.lower() for setting, value in commit.settings if setting == name]

    # A value in passing, as in an example, changes nothing.
    announced = name in newer.subject or any(name in text and _CHANGE.search(text) for text in newer.quote)
    return announced and values(newer)[-1] not in values(older) and _same_place(newer, older)


def _same_place(one: ExplainedCommit, other: ExplainedCommit) -> bool:
    return not set(one.paths).isdisjoint(other.paths) or not (one.paths or other.paths)


def _most_alike(explained: list[ExplainedCommit], at: int) -> int:
    """The earlier decision about the same files that shares most of this one's words, or 0."""

    def vocabulary(commit: ExplainedCommit) -> set[str]:
        return {word for word in prose.words(" ".join([commit.subject, *commit.quote])) if len(word) > 4}

    ours = vocabulary(explained[at])
    best, most = 0, 0.25
    for older in range(at + 1, len(explained)):
        if explained[older].weight and _same_place(explained[at], explained[older]):
            theirs = vocabulary(explained[older])
            likeness = len(ours & theirs) / max(min(len(ours), len(theirs)), 10)
            if likeness > most:
                best, most = older, likeness
    return best
