"""Puts the judged cases together into a report: which are worth a row, and what each repo's row says."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from dashboard.git.checkouts import commits_between, head_of
from dashboard.hindsight.addresses import public_url
from dashboard.plugins.catalog import UNIFIED
from dashboard.repos.diagnosis import risks
from dashboard.repos.diagnosis.chain import chain_of
from dashboard.repos.diagnosis.findings import VERDICTS, Finding
from dashboard.repos.diagnosis.verdicts import judge
from dashboard.repos.explorations import ExplorationSummary
from dashboard.repos.plugin_rules import bank_ids, ingester
from dashboard.repos.records.events import DAYS_DRAWN
from dashboard.repos.reports import activity_days, page_readers
from dashboard.repos.reports.report import AgentReport, DayActivity, DayCounts, GitStatus, RepoReport, ScanReport
from dashboard.repos.scan.attribution import Attribution
from dashboard.repos.scan.bank_cache import BankCache
from dashboard.repos.scan.bank_contents import BankContents
from dashboard.repos.scan.cases import Case, Repo
from dashboard.repos.scan.inventory import Inventory

UNATTRIBUTED = "unattributed"
_NEVER = datetime.fromtimestamp(0, UTC)


def assemble(
    inventory: Inventory,
    bank_cache: BankCache | None,
    added: Iterable[Path] = (),
    explorations: Iterable[ExplorationSummary] = (),
    page_counts: Mapping[str, int] | None = None,
) -> ScanReport:
    return _Assembly(inventory, bank_cache, added, explorations, page_counts or {}).report()


class _Assembly:
    def __init__(
        self,
        inventory: Inventory,
        bank_cache: BankCache | None,
        added: Iterable[Path],
        explorations: Iterable[ExplorationSummary],
        page_counts: Mapping[str, int],
    ) -> None:
        self.inventory, self.bank_cache, self.page_counts = inventory, bank_cache, page_counts
        self.attribution = Attribution(inventory, bank_cache, explorations)
        self.repos = self.attribution.repos
        self.added = {self.repos.at(folder) for folder in added}
        self.explored: dict[Repo | None, ExplorationSummary] = dict(reversed(self.attribution.explored))
        self.findings = {case: judge(case) for case in _current(self.attribution.cases)}
        self.shared = _shared(self.findings)
        self.risks = risks.Risks([case for case, f in self.findings.items() if f.verdict != "off"], self.repos)
        self.days = self._days()
        self.activity = self._activity()
        self.with_pages = page_readers.with_pages(self.attribution, page_counts)
        self.page_risks = page_readers.check(self.attribution, self.with_pages, self.findings, self.shared)

    def report(self) -> ScanReport:
        bank_cache, inventory = self.bank_cache or BankCache(), self.inventory
        report = ScanReport(inventory.history.now, str(inventory.machine.home), bank_cache.url, bank_cache.error)
        report.notices = inventory.notices
        by_repo: dict[Repo | None, list[Case]] = {repo: [] for repo in self.repos.listed}
        used = {id(case.agent) for case in self.findings if case.repo and (case.recorded or case.documents)}
        for case, finding in self.findings.items():
            if case.repo is None and not (case.recorded or case.documents) and finding.verdict != "failing":
                report.unused += [] if id(case.agent) in used else [self._agent(case)]
                if id(case.agent) not in used and finding.verdict != "off":
                    report.warnings += [risk for risk in risks.typos(case) if risk not in report.warnings]
            elif case.repo or id(case.agent) not in used or _stands_alone(case, finding):
                by_repo.setdefault(case.repo, []).append(case)
        names = Counter(repo.name for repo in by_repo if repo)
        for repo, cases in by_repo.items():
            report.repos.append(row := self._repo(repo, cases))
            if repo and repo.root and names[repo.name] > 1:
                row.name = f"{repo.root.parent.name}/{repo.name}"
        report.repos.sort(key=lambda row: (VERDICTS.index(row.verdict), not row.warnings, row.name.casefold()))
        return report

    def _agent(self, case: Case) -> AgentReport:
        if source := self.shared.get(case):
            at, how = _last_recall(case)
            folder = str(case.checkout.folder) if case.checkout else ""
            whole = replace(self._agent(source), shared=True, folder=folder, retain_at=None, recall_at=at, recall=how)
            return replace(
                whole, activity=self.activity[case] or activity_days.unmeasured(d.day for d in whole.activity)
            )
        finding, recall, sent = self.findings[case], _last_recall(case), case.last("retain", "ok")
        retained = case.documents[0].at if case.documents and not case.elsewhere else sent.at if sent else None
        return AgentReport(
            agent=case.setup.agent,
            label=case.label,
            plugin=case.plugin.id,
            plugin_label=case.plugin.label,
            bank=case.reached_bank,
            alias=case.bank if case.bank != case.reached_bank else "",
            injects=case.setup.injects,
            server=case.url if case.is_local else "",
            verdict=finding.verdict,
            cause=finding.cause,
            fix=finding.fix,
            buttons=finding.buttons,
            from_bank=not case.recorded and bool(case.documents or not case.is_local),
            recall_at=recall[0],
            recall=recall[1],
            retain_at=retained,
            chain=chain_of(case, finding),
            bank_exists=bool(case.contents and case.contents.exists and not case.elsewhere),
            configured_server=public_url(case.setup.url) if case.agent.installs or case.setup.config.exists else "",
            folder=str(case.checkout.folder) if case.checkout else "",
            activity=self.activity[case],
            conversation=case.documents[0].id if case.documents and not case.elsewhere else "",
            elsewhere=case.elsewhere,
        )

    def _repo(self, repo: Repo | None, cases: list[Case]) -> RepoReport:
        agents = sorted(map(self._agent, cases), key=lambda agent: (VERDICTS.index(agent.verdict), agent.label))
        unified = next((case for case in cases if case.plugin is UNIFIED and case.bank), None)
        bank = self._main_bank(repo, [unified] if unified else cases) if repo else ""
        seen = self.bank_cache and not any(case.reached_bank == bank and case.elsewhere for case in cases)
        contents = self.bank_cache.contents_of(bank) if self.bank_cache and seen else None
        warnings = self.risks.of(repo, [case for case in cases if self.findings[case].verdict != "off"], bank)
        if contents and contents.untagged and self._unified_deletes(repo, bank):
            warnings.append(risks.untagged(contents))
        warnings = [*dict.fromkeys([*self.page_risks.get(repo, ()), *warnings])]
        path = repo.root if repo else None
        identity = str(path or (repo and repo.name)).encode(errors="replace")
        return RepoReport(
            key=hashlib.sha256(identity).hexdigest()[:12] if repo else UNATTRIBUTED,
            name=repo.name if repo else "",
            path=str(path or ""),
            shown_path=self.inventory.machine.show(path) if path else "",
            verdict=agents[0].verdict if agents else "unknown",
            cause=agents[0].cause if agents else "No agent has been seen to use memory in this repo.",
            agents=agents,
            bank=bank,
            bank_exists=bool(contents and contents.exists),
            recall_at=max((a.recall_at for a in agents if a.recall_at and a.recall in ("ok", "empty")), default=None),
            retain_at=max((agent.retain_at for agent in agents if agent.retain_at), default=None),
            git=_git(repo, unified, contents),
            pages=self.page_counts.get(bank, contents.pages if contents else None) if seen else None,
            survey=contents.survey if contents else "",
            exploration=self.explored.get(repo),
            warnings=warnings,
            days=[*self._with_lookups(self._with_documents(self.days[repo], cases), agents).values()],
            added=repo in self.added,
        )

    def _main_bank(self, repo: Repo, cases: list[Case]) -> str:
        explored = self.explored.get(repo)
        if repo in self.with_pages and not any(case.elsewhere for case in cases):
            return self.with_pages[repo].banks[0]
        banks = [
            *(case.reached_bank for case in cases),
            explored.bank if explored else "",
            self.repos.git_log_banks.get(repo),
        ]
        if repo.checkout:
            banks.append(bank_ids.bank_for(self.inventory.setup(UNIFIED), repo.checkout))
        return next(filter(None, banks), "")

    def _unified_deletes(self, repo: Repo | None, bank: str) -> bool:
        """Whether its first session in this repo would delete that bank's untagged documents."""
        setup = next((setup for setup in self.inventory.installed if setup.plugin is UNIFIED), None)
        if not (setup and repo and repo.checkout and bank_ids.is_opted_in(setup, repo.checkout)):
            return False
        local = bank_ids.setup_in(setup, repo.checkout, "")
        active = not local.values.get("disabled") and ingester.deletes_documents(local)
        return active and bank_ids.bank_for(setup, repo.checkout) == bank

    def _days(self) -> dict[Repo | None, dict[object, DayCounts]]:
        history = self.inventory.history
        dates = [history.first_day + timedelta(days=offset) for offset in range(DAYS_DRAWN)]
        days: dict[Repo | None, dict[object, DayCounts]] = defaultdict(lambda: {day: DayCounts(day) for day in dates})
        for (day, bank, folder, column), number in history.days.items():
            if cell := days[self.attribution.repo_by_origin.get((bank, folder))].get(day):
                setattr(cell, column, getattr(cell, column) + number)
        return days

    def _activity(self) -> dict[Case, list[DayActivity]]:
        """What an agent did in a repo before it moved to another bank still counts."""
        former: dict[tuple[int, Repo | None], list[Case]] = defaultdict(list)
        for case in self.attribution.cases:
            if case.repo and case not in self.findings:
                former[id(case.agent), case.repo].append(case)
        first_day = self.inventory.history.first_day
        return {
            case: activity_days.days_of(case, former.pop((id(case.agent), case.repo), []), first_day)
            for case in self.findings
        }

    @staticmethod
    def _with_lookups(days: dict[object, DayCounts], agents: list[AgentReport]) -> dict[object, DayCounts]:
        """An agent that searches or reads pages recalls too."""
        for row in (row for agent in agents for row in agent.activity if row.day in days):
            days[row.day].recalls += (row.searches or 0) + (row.reads or 0)
        return days

    @staticmethod
    def _with_documents(days: dict[object, DayCounts], cases: list[Case]) -> dict[object, DayCounts]:
        """Some plugins record no retain, so their documents stand in."""
        for day, stored in Counter(document.at.date() for case in cases for document in case.documents).items():
            if day in days:
                days[day].retains = max(days[day].retains, stored)
        return days


def _current(cases: list[Case]) -> list[Case]:
    """Without the banks that an agent has since been moved away from."""
    latest: dict[tuple[int, Repo | None], datetime] = {}
    for case in cases:
        for key in ((id(case.agent), case.repo), (id(case.agent), None)) if case.bank else ():
            latest[key] = max(latest.get(key, _NEVER), case.active_at or _NEVER)

    def left_behind(case: Case) -> bool:
        if not case.bank or case.bank == case.configured_bank or not case.is_local:
            return False
        if case.repo is None and case.bank in bank_ids.mapped_folders(case.setup).values():
            return False
        if case.repo is None and bank_ids.project_named(case.bank, case.setup):
            return False
        return (case.active_at or _NEVER) < latest[id(case.agent), case.repo]

    return [case for case in cases if not left_behind(case)]


def _shared(findings: Mapping[Case, Finding]) -> dict[Case, Case]:
    """Repos whose agent has records only in a bank that names no repo, each with the case that holds them."""
    sources: dict[int, list[Case]] = defaultdict(list)
    for case in findings:
        if case.repo is None and case.bank and (case.recorded or case.documents) and case.plugin is not UNIFIED:
            sources[id(case.agent)].append(case)
    shared = {}
    for case, finding in findings.items():
        has_own = case.documents or case.reached or any(not event.inferred for event in case.events)
        install = case.setup.install
        if case.repo and not has_own and finding.verdict != "off" and not (install and install.problem):
            # A variable that overrides the bank does so in every repo.
            matching = [s for s in sources[id(case.agent)] if case.bank in (s.bank, s.configured_bank)]
            if matching:
                shared[case] = max(matching, key=lambda source: source.active_at or _NEVER)
    return shared


def _stands_alone(case: Case, finding: Finding) -> bool:
    """Whether records that name no repo say anything that the agent's rows in repos do not."""
    if case.documents or (case.bank and case.plugin is not UNIFIED):
        return True
    if case.flaws or (case.latest_session and (case.bank_cache or finding.link != "stored")):
        return finding.verdict in ("failing", "unknown", "unconfirmed")
    return finding.verdict == "failing" and any(e.outcome == "error" or e.step == "retain" for e in case.events)


def _last_recall(case: Case) -> tuple[datetime | None, str]:
    logged = case.last("recall", "ok", "empty", "error")
    # Where sessions overlap, the log cannot say whose reflect it was, but each session's file can.
    inferred = max((e.at for e in case.events if e.step == "recall" and e.inferred), default=None)
    unplaced = max(filter(None, map(case.agent.unplaced_recalls.get, (case.bank, ""))), default=None)
    if inferred and unplaced and (logged is None or logged.inferred or logged.at < min(inferred, unplaced)):
        return min(inferred, unplaced), "ok"
    return (logged.at, logged.outcome) if logged else (None, "")


def _git(repo: Repo | None, unified: Case | None, contents: BankContents | None) -> GitStatus:
    if repo is None or contents is None or not (unified or contents.git_heads):
        return GitStatus("")
    if unified and unified.setup.values.get("gitIngest") == "none":
        return GitStatus("off")
    checkout = repo.checkout
    stored = contents.git_heads.get(checkout.main_worktree.name if checkout else repo.name)
    if stored is None:
        return GitStatus("off" if unified and not ingester.runs(unified.setup) else "missing")
    if not (checkout and checkout.git_dir and (head := head_of(checkout))):
        return GitStatus("stored")
    if head == stored:
        return GitStatus("synced")
    behind = commits_between(checkout.git_dir, stored, head)
    return GitStatus("behind", behind) if behind else GitStatus("differs")
