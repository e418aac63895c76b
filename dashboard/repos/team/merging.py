"""Brings the team into a scan of this machine, so that a repo is healthy only if nobody's agent fails in it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, Min

from dashboard.plugins.machine import host_name
from dashboard.repos.diagnosis.findings import VERDICTS, Verdict
from dashboard.repos.diagnosis.risks import Risk
from dashboard.repos.reports.report import GitStatus, RepoReport, ScanReport, TeamSummary
from dashboard.repos.team import composing, receiving, remotes, states
from dashboard.repos.team.models import ReportingMachine
from dashboard.repos.team.states import FAILING, HEALTHY, QUIET, STATES

OWN = "own"
#: A bank, a plugin and an agent.
Writer = tuple[str, str, str]


def merge(scanned: ScanReport, banks: set[str], page_counts: Mapping[str, int]) -> ScanReport:
    """Also stores this machine's rows beside the reported ones. `scanned` itself is left as it is."""
    reported = states.rows(bool(scanned.server_error)).exclude(machine__user=None)
    used = list(reported.values_list("repo", "bank", "plugin", "agent", "has_evidence").annotate(Min("rank")))
    worst: dict[Writer, int] = {}
    for _, bank, plugin, agent, has_evidence, rank in used:
        if has_evidence or rank in (FAILING, HEALTHY):
            worst[bank, plugin, agent] = min(rank, worst.get((bank, plugin, agent), rank))
    repos = [_without_covered(repo, worst) for repo in scanned.repos]
    _store_own(replace(scanned, repos=repos))
    if not used:
        return scanned

    banks_of: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for key, bank, plugin, *_ in used:
        banks_of[key][plugin] |= {bank} - {""}
    clones = defaultdict(list)
    for repo in filter(lambda repo: repo.path, repos):
        entries = [composing.entry(repo, agent) for agent in repo.agents]
        keys = {remotes.repo_key(each.remote, each.repo, each.bank) for each in entries}
        for key in keys or {remotes.repo_key(remotes.of_folder(repo.path), repo.name, repo.bank)}:
            clones[key].append(repo)
    names = states.repo_names(reported)
    for key, summary in _summaries(reported).items():
        in_use = sorted(set().union(*banks_of[key].values()))
        rows = clones.get(key) or _without_folder(repos, names[key], in_use)
        if not rows:
            repos += (rows := [_new_repo(key, names[key], in_use, banks, page_counts)])
        for repo in rows:
            _join(repo, summary, banks_of[key])
    # Such a repo was known only from conversations that a report now accounts for.
    emptied = {repo.key for repo in scanned.repos if repo.agents and not (repo.path or repo.exploration)}
    repos = [repo for repo in repos if repo.agents or repo.team or repo.key not in emptied]
    repos.sort(key=lambda repo: (VERDICTS.index(repo.verdict), not repo.warnings, repo.name.casefold()))
    return replace(scanned, repos=repos)


def _without_covered(repo: RepoReport, worst: Mapping[Writer, int]) -> RepoReport:
    """A row that rests on the bank alone is somebody else's, and gives way to what they report."""

    def is_covered(writer: Writer, verdict: Verdict) -> bool:
        return writer in worst and (verdict != "failing" or worst[writer] == FAILING)

    agents = [a for a in repo.agents if not (a.from_bank and is_covered((a.bank, a.plugin, a.agent), a.verdict))]
    if agents and agents[0] is not repo.agents[0]:
        return replace(repo, agents=agents, verdict=agents[0].verdict, cause=agents[0].cause)
    return replace(repo, agents=agents)


@transaction.atomic
def _store_own(scanned: ScanReport) -> None:
    rows = [*((repo, row) for repo in scanned.repos for row in repo.agents), *((None, row) for row in scanned.unused)]
    own = [composing.entry(repo, row) for repo, row in rows if not row.from_bank or row.verdict == "failing"]
    machine = ReportingMachine.objects.get_or_create(user=None, key=OWN, defaults={"name": host_name()})[0]
    receiving.replace_rows(machine, own)


def _summaries(reported: Any) -> dict[str, TeamSummary]:
    """A quiet machine speaks for a repo only when no other does, or every repo would be in doubt each night."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    firsts = {}
    for key, rank, number, first in (
        reported.exclude(repo="").values_list("repo", "now").annotate(Count("pk"), Min("pk"))
    ):
        counts[key][rank], firsts[key, rank] = number, first
    worst = {key: min(ranks, key=lambda rank: (rank == QUIET, rank)) for key, ranks in counts.items()}
    rows = states.in_full(reported).in_bulk([firsts[pair] for pair in worst.items()])
    latest = {key: times for key, *times in reported.values_list("repo").annotate(Max("recall_at"), Max("retain_at"))}
    summaries = {}
    for key, rank in worst.items():
        if row := rows.get(firsts[key, rank]):
            cause, fix = states.explained(row.machine, row)
            cause = f"{row.label}, {row.machine.label}: {cause}"
            tally = [(STATES[each], number) for each, number in sorted(counts[key].items())]
            summaries[key] = TeamSummary(key, STATES[rank], cause, fix, tally, *latest.get(key, (None, None)))
    return summaries


def _without_folder(repos: list[RepoReport], name: str, banks: list[str]) -> list[RepoReport]:
    """The row that this repo already has through its bank or an exploration by URL."""
    free = [repo for repo in repos if repo.name.casefold() == name.casefold() and not (repo.path or repo.team)]
    return [repo for repo in free if repo.bank in banks or repo.exploration][:1]


def _new_repo(key: str, name: str, in_use: list[str], banks: set[str], page_counts: Mapping[str, int]) -> RepoReport:
    bank = max(in_use, key=lambda bank: (page_counts.get(bank, 0), bank in banks), default="")
    return RepoReport(
        key=key,
        name=name,
        path="",
        shown_path="",
        verdict="unknown",
        cause="",
        agents=[],
        bank=bank,
        bank_exists=bank in banks,
        recall_at=None,
        retain_at=None,
        git=GitStatus(""),
        pages=page_counts.get(bank),
        survey="",
        exploration=None,
        warnings=[],
        days=[],
    )


def _join(repo: RepoReport, team: TeamSummary, banks_by_plugin: Mapping[str, set[str]]) -> None:
    repo.team = team
    repo.recall_at = max(filter(None, [repo.recall_at, team.recall_at]), default=None)
    repo.retain_at = max(filter(None, [repo.retain_at, team.retain_at]), default=None)
    verdict: Verdict = next((each for each in VERDICTS if each == team.state), "unknown")
    if not repo.agents or (team.state != "quiet" and VERDICTS.index(verdict) < VERDICTS.index(repo.verdict)):
        repo.verdict, repo.cause = verdict, team.cause
    for plugin, banks in banks_by_plugin.items():
        if len(banks := banks | {agent.bank for agent in repo.agents if agent.plugin == plugin and agent.bank}) > 1:
            named = ", ".join(f"`{bank}`" for bank in sorted(banks)[:5])
            text = f"People use different banks for this repo ({named}), so they do not share memory."
            fix = "A plugin names the bank after the folder. Give the clones one name, or map them to one bank."
            repo.warnings = [*repo.warnings, Risk("split", text, fix)]
