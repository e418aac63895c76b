"""The repos that are known, and which of them a folder, a name or a bank means."""

from collections import defaultdict
from pathlib import Path

from dashboard.git.checkouts import Checkout
from dashboard.git.urls import name_in
from dashboard.plugins.catalog import UNIFIED
from dashboard.plugins.files import text_of
from dashboard.plugins.settings import Setup
from dashboard.repos.explorations import ExplorationSummary
from dashboard.repos.plugin_rules import bank_ids
from dashboard.repos.scan.cases import Repo
from dashboard.repos.scan.inventory import Inventory


class RepoIndex:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.git_log_banks: dict[Repo, str] = {}
        self._listed: dict[Path | str, Repo] = {}
        self._by_bank: dict[tuple[str, str, str], Repo | None] = {}
        #: Folders on disk by every name that a plugin could give them. Being here does not put one on the list.
        self._candidates: dict[str, list[Checkout]] = defaultdict(list)
        for checkout in inventory.checkouts.values():
            for name in {checkout.folder.name, checkout.root.name, checkout.main_worktree.name}:
                self._candidates[name].append(checkout)

    @property
    def listed(self) -> list[Repo]:
        return [*self._listed.values()]

    def at(self, folder: Path) -> Repo:
        checkout = self.inventory.checkout(folder)
        if checkout.root not in self._listed:
            main = self.inventory.checkout(checkout.root)
            name = text_of(checkout.root.name or str(checkout.root))
            self._listed[checkout.root] = Repo(name, main if main.git_dir and main.root == checkout.root else checkout)
        self._listed[checkout.root].folders.add(folder)
        return self._listed[checkout.root]

    def holding(self, folder: Path) -> Repo | None:
        return self._listed.get(self.inventory.checkout(folder).root) or next(
            (repo for repo in self._listed.values() if folder in repo.folders), None
        )

    def named(self, name: str) -> Repo | None:
        """None when several folders have that name."""
        if candidates := self._candidates.get(name):
            return self._only(candidates)
        return self._listed.setdefault(name, Repo(name))

    def explored_by(self, exploration: ExplorationSummary) -> Repo | None:
        if exploration.repo.startswith("/"):
            return self.at(Path(exploration.repo))
        return self.named(name_in(exploration.repo))

    def of_bank(self, bank: str, setup: Setup) -> Repo | None:
        key = bank, setup.plugin.id, setup.agent
        if key not in self._by_bank:
            self._by_bank[key] = self._of_bank(bank, setup)
        return self._by_bank[key]

    def _of_bank(self, bank: str, setup: Setup) -> Repo | None:
        if mapped := [folder for folder, target in bank_ids.mapped_folders(setup).items() if target == bank]:
            # A path map may name a folder full of repos.
            checkouts = [self.inventory.checkouts.get(folder) or Checkout(folder) for folder in mapped]
            is_repo = setup.plugin is not UNIFIED or all(c.folder in self.inventory.checkouts for c in checkouts)
            return self._only(checkouts) if is_repo else None
        if not (name := bank_ids.project_named(bank, setup)):
            return None
        candidates = self._candidates.get(name, [])
        installed = [c for c in candidates if self.inventory.setup(setup.plugin, setup.agent, [c.folder]).install]
        return self._only(installed) if installed else self.named(name)

    def _only(self, checkouts: list[Checkout]) -> Repo | None:
        return self.at(checkouts[0].folder) if len({checkout.root for checkout in checkouts}) == 1 else None

    def bank_of_name(self, name: str) -> str:
        """The unified plugin's bank for a project; "" when that depends on which folder is meant."""
        checkouts = self._candidates.get(name) or [Checkout(Path(name))]
        banks = {bank_ids.bank_for(self.inventory.setup(UNIFIED), checkout) for checkout in checkouts}
        return banks.pop() if name and len(banks) == 1 else ""

    def note_git_log(self, project: str, bank: str) -> None:
        if repo := self.named(project):
            self.git_log_banks.setdefault(repo, bank)

    def namesakes(self, name: str, repo: Repo | None) -> list[Checkout]:
        """The repos on disk, other than this one, that a plugin could call by that name."""
        own = {repo.root, *repo.folders} if repo else set()
        return [c for c in self._candidates.get(name, []) if c.root not in own and c.folder not in own]
