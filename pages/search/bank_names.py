"""What to call a bank in results: the repo that it stands for, where we know one."""

import time
from collections import Counter, defaultdict

from dashboard.repos.reports.report_store import RepoLink, rows_of
from dashboard.server.connection import Connection

#: Lists of the other apps are read once for a burst of keystrokes.
KEEP_SECONDS = 3

_kept: dict[str, tuple[float, "BankNames"]] = {}


class BankNames:
    def __init__(self, repos: dict[str, list[RepoLink]]) -> None:
        #: A bank that several repos share stands for none of them.
        self.repos = {bank: links[0] for bank, links in repos.items() if len(links) == 1}
        self._uses = Counter(repo.name for repo in self.repos.values())

    def __getitem__(self, bank: str) -> str:
        """With the id too where two banks would have one name."""
        if (repo := self.repos.get(bank)) is None:
            return bank
        return repo.name if self._uses[repo.name] == 1 or repo.name == bank else f"{repo.name} ({bank})"


def of(connection: Connection) -> BankNames:
    kept = _kept.get(connection.key)
    if kept is None or time.monotonic() - kept[0] >= KEEP_SECONDS:
        kept = _kept[connection.key] = (time.monotonic(), BankNames(_repos_by_main_bank(connection)))
    return kept[1]


def _repos_by_main_bank(connection: Connection) -> dict[str, list[RepoLink]]:
    """As the tabs name them: the further banks of a repo's agents keep their ids."""
    found = defaultdict(list)
    for *link, banks in rows_of(connection).exclude(name="").values_list("name", "key", "verdict", "banks"):
        if banks:
            found[banks[0]].append(RepoLink(*link))
    return found
