"""How commits look in a repo."""

import re

from explorer.survey.code.roles import Role
from explorer.survey.history.commits import RecentCommit
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis
from explorer.survey.pages.markup import cite_commit, quoted

_COMMIT_TYPES = "feat|fix|docs|chore|refactor|test|perf|build|ci|style|types"
_SUBJECT_STYLES = {
    "follow Conventional Commits, `type(scope): summary`": rf"(?:{_COMMIT_TYPES})(?:\(.+\))?!?: ",
    "start with the area they touch, `area: summary`": r"(?!(?:feat|fix|chore|refactor)\b)[\w/,. -]{2,30}: ",
    "start with a ticket or tag": r"\[[^\]]+\]|[A-Z]{2,}-\d+",
    "are a plain sentence that starts with a capital": r"[A-Z][a-z]+ [^:]*$",
    "are a plain phrase in lower case": r"[a-z]+ [^:]*$",
    "end with the number of their pull request": r".*\(#\d+\)$",
}  # fmt: skip
#: How many commits the habits are taken from: the most that the history can fill. A shorter one is counted exactly.
_WINDOWS = (200, 100, 50)


def commits(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    """Worded so that few commits change it, since a followed repo's page is written again each time that one does."""
    recent = analysis.history.recent
    recent = recent[: next((size for size in _WINDOWS if size <= len(recent)), None)]
    if len(recent) < 5:
        return
    is_exact = len(recent) not in _WINDOWS

    def habit(matching: list[RecentCommit], phrase: str, share: float, *, show: bool = False) -> None:
        if len(matching) >= len(recent) * share:
            example = _example([change for change in matching if 25 < len(change.subject) < 75] or matching)
            amount = len(matching) if is_exact else _roughly(len(matching), len(recent))
            words = f"{quoted(example.subject)} " if show else ""
            line = f"{amount} of the last {len(recent)} {phrase}, such as {words}{cite_commit(example.short)}"
            builder.claim(line, 0.65, "commit style")

    for phrase, pattern in _SUBJECT_STYLES.items():
        habit([one for one in recent if re.match(pattern, one.subject)], f"subjects {phrase}", 0.3, show=True)
    habit([one for one in recent if one.has_body], "commits have a body below the subject", 0.25)
    habit([one for one in recent if one.signed_off], "commits are signed off", 0.5)
    inventory = analysis.inventory
    coding = [one for one in recent if any(path in inventory.sources for path in one.paths)]
    for phrase, belongs in (
        ("tests", lambda path: inventory.roles.get(path) is Role.TEST),
        ("the changelog", lambda path: re.match(r"(?i)\.?change|history|news", inventory.from_top(path))),
    ):
        both = [one for one in coding if any(map(belongs, one.paths))]
        if len(both) >= max(len(coding) / 4, 3):
            line = f"{len(both)} of the last {len(coding)} commits to the code also change {phrase}"
            if not is_exact:
                among = f"the commits to the code among the last {len(recent)}"
                line = f"{_roughly(len(both), len(coding))} of {among} also change {phrase}"
            builder.claim(f"{line}, such as {cite_commit(_example(both).short)}", 0.6, "commit style")


def _roughly(part: int, whole: int) -> str:
    percent = round(10 * part / whole) * 10
    return "All" if part == whole else "Nearly all" if percent == 100 else f"About {percent}%"


def _example(commits: list[RecentCommit]) -> RecentCommit:
    """The lowest hash stays while commits come and go, where the newest or the oldest would not."""
    return min(commits, key=lambda commit: commit.short)
