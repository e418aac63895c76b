"""What to call a bank in results: the repo that it stands for, where we know one."""

import re
import time
from collections import Counter

from dashboard.repos.reports.report_store import RepoLink, only_repos
from dashboard.server.connection import Connection

#: Lists of the other apps are read once for a burst of keystrokes.
KEEP_SECONDS = 3

_kept: dict[str, tuple[float, "BankNames"]] = {}


class BankNames:
    def __init__(self, repos: dict[str, RepoLink]) -> None:
        self.repos = repos
        self._uses = Counter(repo.name for repo in self.repos.values())

    def __getitem__(self, bank: str) -> str:
        """With the id too where two banks would have one name."""
        if (repo := self.repos.get(bank)) is None:
            return bank
        return repo.name if self._uses[repo.name] == 1 or repo.name == bank else f"{repo.name} ({bank})"

    def named_in(self, text: str) -> list[tuple[str, str, str]]:
        """For each bank whose repo's name is one of several words: its id, its name, and the other words.

        Within its bank, the name would only lift the pages that introduce the repo.
        """
        words = [(word, re.sub(r"['\u2019]s$", "", word.strip("?!.,;:\"'").casefold())) for word in text.split()]
        found = []
        for bank, repo in self.repos.items():
            others = [word for word, bare in words if bare != repo.name.casefold()]
            if 0 < len(others) < len(words):
                found.append((bank, self[bank], " ".join(others)))
        return found


def of(connection: Connection) -> BankNames:
    kept = _kept.get(connection.key)
    if kept is None or time.monotonic() - kept[0] >= KEEP_SECONDS:
        kept = _kept[connection.key] = (time.monotonic(), BankNames(only_repos(connection)))
    return kept[1]
