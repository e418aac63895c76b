"""Who knows an area: its owners in CODEOWNERS, and the authors of its commits. No e-mail address leaves this module."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from explorer.survey.code.inventory import Inventory
from explorer.survey.history.commits import RecentCommit

MAX_AUTHORS = 3
MIN_COMMITS = 3
MAX_WILDCARDS = 6  # matching takes longer with each

#: The first that exists counts. `.github` is GitHub's and `.gitlab` GitLab's; both read the other two.
_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_SECTION = re.compile(r"\^?\[([^\]]+)\](?:\[\d+\])?(?=\s|$)")
_WORD = re.compile(r"(?:\\.|\S)+")
_HANDLE = re.compile(r"@@?[\w./-]+")
_NOT_A_PERSON = re.compile(
    r"(?i)@|[(\[]at[)\]]|[-_]bot\b|(?-i:[a-z]Bot)\b|\b(?:actions?|automation|ci|copilot|crowdin|jenkins|transifex|weblate)\b"
    r"|^(?:claude(?: code)?|codex|cursor agent|root|unknown|)$"
)


class Ownership(NamedTuple):
    line: int
    pattern: str
    owners: tuple[str, ...]  # users and teams. Empty where the line names nobody, or only addresses


class CodeOwners:
    def __init__(self, inventory: Inventory) -> None:
        self.path = next((path for path in _PLACES if path in inventory.roles), "")
        self._sections: dict[str, list[Ownership]] = defaultdict(list)
        for section, rule in _rules(inventory.text(self.path) if self.path else ""):
            self._sections[section].append(rule)
        on_gitlab = self.path.startswith(".gitlab") or ".gitlab-ci.yml" in inventory.roles or any(self._sections)
        self._on_gitlab = on_gitlab and not self.path.startswith(".github")

    def of(self, path: str) -> list[Ownership]:
        """The last line that matches wins. GitLab has sections, with a winner in each, and exclusions."""
        found = []
        for rules in self._sections.values():
            matching = [rule for rule in rules if self._matches(rule.pattern, path)]
            if matching and matching[-1].owners and not any(rule.pattern[0] == "!" for rule in matching):
                found.append(matching[-1])
        return found

    def _matches(self, pattern: str, path: str) -> bool:
        if _longest_literal(pattern) not in path or pattern.count("*") > MAX_WILDCARDS:
            return False
        if self._on_gitlab:
            pattern = pattern.removeprefix("!")
            pattern = pattern if pattern.startswith(("/", "**/")) else f"**/{pattern}"
        elif pattern[0] == "!" or "[" in pattern:  # GitHub skips such a line
            return False
        spec = _compiled(pattern)
        # Unlike in .gitignore, `docs/*` does not reach into the folders of docs.
        is_shallow = pattern.endswith("/*") and not pattern.endswith("**/*")
        return spec.match_file(path) and not (is_shallow and spec.match_file(path.rpartition("/")[0]))


def authors(commits: Iterable[RecentCommit]) -> list[RecentCommit]:
    """One commit of each of those who made most of these, in the order of their names."""
    by_author = defaultdict(list)
    for commit in commits:
        by_author[commit.author].append(commit)
    people = [name for name, made in by_author.items() if len(made) >= MIN_COMMITS and not _NOT_A_PERSON.search(name)]
    people.sort(key=lambda name: (-len(by_author[name]), name))
    return [min(by_author[name], key=lambda commit: commit.short) for name in sorted(people[:MAX_AUTHORS])]


def _rules(text: str) -> Iterator[tuple[str, Ownership]]:
    section, defaults = "", list[str]()
    for number, line in enumerate(text.split("\n"), 1):
        line = re.split(r"(?:^|\s)#", line.strip(), maxsplit=1)[0]
        if heading := _SECTION.match(line):
            section, defaults = heading[1].lower(), line[heading.end() :].split()
        elif line:
            pattern, *owners = _WORD.findall(line)
            yield section, Ownership(number, pattern, tuple(filter(_HANDLE.fullmatch, owners or defaults)))


@lru_cache(maxsize=10_000)
def _longest_literal(pattern: str) -> str:
    """A path without it cannot match, which spares compiling most patterns."""
    return max(re.split(r"[*?/\\!]", pattern.partition("[")[0]), key=len)


@lru_cache(maxsize=1000)
def _compiled(pattern: str) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return GitIgnoreSpec.from_lines([])
