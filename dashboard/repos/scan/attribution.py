"""Sorts records and documents into cases. A record goes to a repo only when no other repo could have made it."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cache
from pathlib import Path

from dashboard.plugins.catalog import (
    CLINE,
    CURSOR,
    CURSOR_CLI,
    KITSONK,
    OPENCODE,
    OPENCODE_SESSION,
    PER_AGENT,
    PLUGINS,
    UNIFIED,
    Plugin,
)
from dashboard.plugins.files import strings_of, text_of
from dashboard.plugins.settings import Setup
from dashboard.repos.explorations import ExplorationSummary
from dashboard.repos.plugin_rules import bank_ids
from dashboard.repos.records.activity import Origin
from dashboard.repos.records.events import Event
from dashboard.repos.records.logs import INGESTER
from dashboard.repos.records.states import PluginState
from dashboard.repos.scan.bank_cache import BankCache
from dashboard.repos.scan.bank_contents import StoredConversation
from dashboard.repos.scan.cases import AgentRecords, Case, Repo
from dashboard.repos.scan.inventory import Inventory
from dashboard.repos.scan.repo_index import RepoIndex

AgentKey = tuple[Plugin, str]

#: Where the plugin that hooks the same program goes by another agent's name. Cursor runs its CLI's hooks too.
RIVALS: dict[Plugin, set[AgentKey]] = {
    CURSOR: {(UNIFIED, "cursor-cli"), (CURSOR_CLI, "cursor-cli")},
    CLINE: {(KITSONK, "cline")},
    KITSONK: {(UNIFIED, "cline-cli")},
}


class Attribution:
    def __init__(
        self, inventory: Inventory, bank_cache: BankCache | None, explored: Iterable[ExplorationSummary] = ()
    ) -> None:
        self.inventory = inventory
        self.bank_cache = bank_cache
        self.repos = RepoIndex(inventory)
        self.bank_events: dict[str, list[Event]] = defaultdict(list)
        self.repo_by_origin: dict[tuple[str, str], Repo] = {}
        """The repo that the records of a bank and folder went to."""
        self._cases: dict[tuple[AgentKey, Repo | None, str], Case] = {}
        self._agents: dict[AgentKey, AgentRecords] = {}
        self._ran_in: dict[tuple[AgentKey, str], set[Repo]] = defaultdict(set)
        self._session_cases: dict[tuple[AgentKey, str], Case] = {}
        self._folder_cases: dict[Origin, Case] = {}

        self.explored = [(repo, each) for each in explored if (repo := self.repos.explored_by(each))]
        for setup in inventory.installed:
            self._agent((setup.plugin, setup.agent)).installs.append(setup)
        events = self._without_ingester(inventory.history.latest.values())
        self._place_folders([event for event in events if event.folder])
        self._place_documents()
        self._place_rest([event for event in events if not event.folder])
        self._add_unrecorded()
        self.cases = [*self._cases.values()]
        for case in self.cases:
            case.documents.sort(key=lambda document: document.at, reverse=True)
        self._split_by_server()
        self._place_activity()

    def _place_activity(self) -> None:
        """After the list of cases is closed, so that activity changes no verdict."""
        activity, case_of = self.inventory.history.activity, cache(self._case_of_origin)
        for (plugin, agent, name), session in activity.sessions.items():
            case = None if session.folder else self._session_cases.get(((PLUGINS[plugin], agent), name))
            if case is None or session.bank not in ("", case.bank):
                case = case_of(Origin(plugin, agent, session.bank, session.folder))
            case.seen_sessions.append(session)
            if session.turns or session.expired >= 0:
                first = min(turn[0] for turn in session.turns.values()) if session.expired < 0 else session.days[0]
                case.agent.usage_since = min(case.agent.usage_since, date.fromisoformat(first))
        for (origin, signal), tally in activity.tallies.items():
            case = case_of(origin)
            case.tallies.append((signal, tally))
            if signal == "injection" and case.repo is None:
                case.agent.unplaced_injections.update(map(date.fromisoformat, tally.days))

    def _case_of_origin(self, origin: Origin) -> Case:
        who = PLUGINS[origin.plugin], origin.agent
        if case := self._folder_cases.get(origin) or self._folder_cases.get(origin._replace(bank="")):
            return case
        return self._case_of_bank(who, origin.bank) if origin.bank else self._only_case(who)

    def _split_by_server(self) -> None:
        """An answer from one server, or to one token, says nothing about another."""
        groups: dict[int, dict[tuple[str, str], list[Case]]] = defaultdict(lambda: defaultdict(list))
        for case in self.cases:
            if case.plugin is UNIFIED and (case.bank or case.repo):
                groups[id(case.agent)][case.setup.url, case.setup.token].append(case)
        for cases in (cases for parts in groups.values() if len(parts) > 1 for cases in parts.values()):
            part = AgentRecords(cases[0].agent.state, [event for case in cases for event in case.events])
            for case in cases:
                case.server_records = part

    def _agent(self, who: AgentKey) -> AgentRecords:
        if who not in self._agents:
            plugin, name = who
            rivals = RIVALS.get(plugin, {(UNIFIED, name)} if plugin is not UNIFIED else set())
            rival = next((setup for setup in self.inventory.installed if (setup.plugin, setup.agent) in rivals), None)
            self._agents[who] = AgentRecords(self.inventory.states.get(plugin, PluginState()), rival=rival)
        return self._agents[who]

    def _case(self, who: AgentKey, repo: Repo | None, bank: str, folder: Path | None = None) -> Case:
        if (who, repo, bank) not in self._cases:
            self._cases[who, repo, bank] = self._new_case(who, repo, bank, folder)
        return self._cases[who, repo, bank]

    def _new_case(self, who: AgentKey, repo: Repo | None, bank: str, folder: Path | None = None) -> Case:
        folders = [*filter(None, [folder, repo.root if repo else None]), *sorted(repo.folders if repo else ())]
        setup = self.inventory.setup(*who, folders)
        checkout = self.inventory.checkout(folders[0]) if folders else None
        return Case(
            repo,
            bank_ids.setup_in(setup, checkout, bank),
            bank,
            self._agent(who),
            self.bank_cache,
            self.inventory.history.now,
            checkout,
            configured_bank=bank_ids.bank_for(setup, checkout) if checkout else bank_ids.static_bank(setup),
            bank_events=self.bank_events[bank] if who[0] is UNIFIED and bank else [],
            embedded=self.inventory.embedded,
        )

    def yet_to_run(self, repo: Repo, cases: list[Case]) -> list[Case]:
        """The cases that would follow a first session of the machine's other agents in a repo that has these."""
        present = {(case.plugin, case.setup.agent) for case in cases}
        return [
            self._new_case(who, repo, bank_ids.bank_for(setup, repo.checkout))
            for setup in self.inventory.for_whole_machine
            if repo.checkout and (who := (setup.plugin, setup.agent)) not in present
        ]

    def _without_ingester(self, events: Iterable[Event]) -> list[Event]:
        own = []
        for event in sorted(events, key=lambda event: event.at):
            if event.agent == INGESTER or event.step == "server":
                self.bank_events[event.bank or self.repos.bank_of_name(event.project)].append(event)
            elif event.plugin in PLUGINS:
                self._agent(_agent_key(event)).events.append(event)
                own.append(event)
        return own

    def _place_folders(self, events: list[Event]) -> None:
        recorded = {(_agent_key(event), event.folder): event.bank for event in events if event.bank}
        placed = []
        for event in events:
            who, folder = _agent_key(event), self.inventory.machine.locate(event.folder)
            setup, checkout = self.inventory.setup(*who, [folder]), self.inventory.checkout(folder)
            bank = event.bank or recorded.get((who, event.folder)) or bank_ids.bank_for(setup, checkout)
            project = bank_ids.project_named(bank, setup)
            # A worktree that has been removed: only its bank still says whose it was.
            placed.append((project if not checkout.git_dir and project != folder.name else "", event, folder, bank))
        for project, event, folder, bank in sorted(placed, key=lambda entry: bool(entry[0])):
            repo = (project and self.repos.named(project)) or self.repos.at(folder)
            repo.folders.add(folder)
            self._ran_in[_agent_key(event), bank].add(repo)
            self._add(placed_in := self._case(_agent_key(event), repo, bank, folder), event)
            self._folder_cases[event.origin] = self._folder_cases[event.origin._replace(bank="")] = placed_in
        for files in self.inventory.sessions.values():
            if files.folder and (home := self.repos.holding(self.inventory.machine.locate(files.folder))):
                who = UNIFIED, files.agent
                if case := self._cases.get((who, home, files.bank or recorded.get((who, files.folder), ""))):
                    self._session_cases[who, files.id] = case

    def _add(self, case: Case, event: Event) -> None:
        case.events.append(event)
        if case.repo:
            self.repo_by_origin[event.bank, event.folder] = case.repo
        if event.session and case.bank:
            self._session_cases[_agent_key(event), event.session] = case

    def _place_documents(self) -> None:
        writers, aliases = self._writers(), self.bank_cache.aliases if self.bank_cache else {}
        for bank, contents in sorted(self.bank_cache.by_bank.items()) if self.bank_cache else []:
            for project in contents.git_heads:
                self.repos.note_git_log(project, bank)
            # When every retain has failed, the bank's id alone says which plugin sent them.
            if contents.retains and not contents.conversations and (plugin := writers.get(bank.partition("::")[0])):
                self._case_of_bank((plugin, plugin.agent), bank)
            elif any(work.document.startswith(OPENCODE_SESSION) for work in contents.retains):
                self._case_of_bank(opencode := (OPENCODE, OPENCODE.agent), self._id_used(opencode, bank))
            for document in contents.conversations:
                if who := self._writer(document, writers):
                    case = self._session_cases.get((who, document.session))
                    if case is None or (case.bank != bank and aliases.get(case.bank) != bank):
                        setup, used = self.inventory.setup(*who), self._id_used(who, bank, document.session)
                        project = document.project or _project_in_tags(document, setup)
                        repo = self.repos.named(project) if project else self.repos.of_bank(used, setup)
                        case = self._session_cases[who, document.session] = self._case(who, repo, used)
                    case.documents.append(document)

    def _id_used(self, who: AgentKey, bank: str, session: str = "") -> str:
        """The id by which an agent wrote to a bank: one of its aliases, or else the bank's own."""
        aliases = (
            [alias for alias, target in self.bank_cache.aliases.items() if target == bank] if self.bank_cache else []
        )
        if not aliases:
            return bank
        agent, setup = self._agent(who), self.inventory.setup(*who)
        for event in agent.events:
            if session and event.session == session and event.bank in (bank, *aliases):
                return event.bank
        configured = {bank_ids.bank_for(setup, repo.checkout) for repo in self.repos.listed if repo.checkout}
        configured |= {self._bank_of_install(each) for each in agent.installs}
        recorded = {*(event.bank for event in agent.events), *agent.state.reached}
        used = configured & {bank, *aliases} or recorded & {bank, *aliases}
        return used.pop() if len(used) == 1 else bank

    def _writers(self) -> dict[str, Plugin]:
        """Each per-agent plugin by the `context` that it gives its documents."""
        setups = [self.inventory.setup(plugin) for plugin in PER_AGENT if plugin is not KITSONK]
        writers = {setup.plugin.agent: setup.plugin for setup in setups}
        for setup in (*setups, *self.inventory.installed):
            if setup.plugin is not UNIFIED:
                writers.setdefault(setup.text("retainContext"), setup.plugin)
        writers.pop("", None)
        return writers

    def _writer(self, document: StoredConversation, writers: dict[str, Plugin]) -> AgentKey | None:
        if document.harness:
            return UNIFIED, document.harness
        plugin = writers.get(document.context)
        # The two Cline plugins share a name, but only the hooks record a project.
        if plugin is CLINE and not document.project and (KITSONK, KITSONK.agent) in self._agents:
            plugin = KITSONK
        return (plugin, plugin.agent) if plugin else None

    def _case_of_bank(self, who: AgentKey, bank: str) -> Case:
        ran_in = self._ran_in.get((who, bank), set()) if who[0] is UNIFIED else set()
        if ran_in:
            return self._case(who, next(iter(ran_in)) if len(ran_in) == 1 else None, bank)
        return self._case(who, self.repos.of_bank(bank, self.inventory.setup(*who)) if bank else None, bank)

    def _place_rest(self, events: list[Event]) -> None:
        for plugin, state in self.inventory.states.items():
            for bank in state.reached:
                self._case_of_bank((plugin, plugin.agent), bank).reached = True
        for event in sorted(events, key=lambda event: not event.bank):
            who = _agent_key(event)
            case = self._session_cases.get((who, event.session))
            if case is None or event.bank not in ("", case.bank):
                case = self._case_of_bank(who, event.bank) if event.bank else self._only_case(who)
            self._add(case, event)
        for plugin, state in self.inventory.states.items():
            if state:
                self._place_state((plugin, plugin.agent), state)
        latest = {(files.agent, files.folder): files for files in self.inventory.sessions.values()}
        for files in latest.values():
            if files.problem:
                flaw = f"`{text_of(files.broken_file)}` {files.problem}"
                self._case_of_files(files.agent, files.id, files.folder).flaws.append(flaw)

    def _case_of_files(self, agent: str, session: str, folder: str) -> Case:
        who = UNIFIED, agent
        repo = self.repos.holding(self.inventory.machine.locate(folder)) if folder else None
        same_repo = (case for key, case in self._cases.items() if repo and key[:2] == (who, repo))
        return self._session_cases.get((who, session)) or next(same_repo, None) or self._only_case(who)

    def _place_state(self, who: AgentKey, state: PluginState) -> None:
        placed = []
        for session in state.sessions.values():
            case = self._session_cases.get((who, session.id))
            if case is None and session.folder:
                folder = self.inventory.machine.locate(session.folder)
                bank = bank_ids.bank_for(self.inventory.setup(*who, [folder]), self.inventory.checkout(folder))
                case = self._case(who, self.repos.at(folder), bank, folder)
            placed.append((case, session))
        fallback = self._only_case(who)
        fallback.flaws += state.flaws
        for case, session in placed:
            (case or fallback).sessions.append(session)

    def _only_case(self, who: AgentKey) -> Case:
        """Where a record goes that names neither bank nor repo: to the agent's only case, or else to none."""
        banks = {case.bank for key, case in self._cases.items() if key[0] == who and case.bank and case.recorded}
        if not banks:
            banks = {
                self._bank_of_install(setup) for setup in self._agent(who).installs or [self.inventory.setup(*who)]
            }
        return self._case_of_bank(who, banks.pop() if len(banks) == 1 else "")

    def _bank_of_install(self, setup: Setup) -> str:
        if setup.install and setup.install.folder:
            return bank_ids.bank_for(setup, self.inventory.checkout(setup.install.folder))
        return "" if bank_ids.mapped_folders(setup) else bank_ids.static_bank(setup)

    def _add_unrecorded(self) -> None:
        """Installs and config files that have left no trace get a case too."""
        for setup in (*self.inventory.installed, *self.inventory.configured()):
            who, folder = (setup.plugin, setup.agent), setup.install and setup.install.folder
            if folder:
                self._case(who, self.repos.at(folder), self._bank_of_install(setup), folder)
            elif not any(plugin is setup.plugin and setup.agent in ("", name) for (plugin, name), _, _ in self._cases):
                self._case(who, None, self._bank_of_install(setup))


def _agent_key(event: Event) -> AgentKey:
    return PLUGINS[event.plugin], event.agent


def _project_in_tags(document: StoredConversation, setup: Setup) -> str:
    templates = [template for template in strings_of(setup.values.get("retainTags")) if not template.startswith("{")]
    return next(filter(None, (bank_ids.fill_of(template, tag) for template in templates for tag in document.tags)), "")
