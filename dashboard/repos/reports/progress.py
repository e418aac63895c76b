"""How far a scan shows the set-up to have come: a repo, an agent, and a conversation in a bank."""

from typing import Any

from dashboard.repos.reports.report import AgentReport, RepoReport, ScanReport

_WORKING = ("healthy", "waiting", "unconfirmed")


def of(report: ScanReport) -> dict[str, Any]:
    in_use = (repo for repo in report.repos if repo.name and (repo.pages or repo.agents or repo.team or repo.added))
    repo = min(in_use, key=lambda repo: (not repo.pages, repo.name), default=None)
    return {"repo": repo and _named(repo), "agent": _agent(report), "memory": _memory(report)}


def _named(repo: RepoReport) -> dict[str, str]:
    return {"key": repo.key, "name": repo.name}


def _agent(report: ScanReport) -> dict[str, Any] | None:
    """One that works if there is one, else one that does not, with the reason."""
    agents = [*(agent for repo in report.repos for agent in repo.agents), *report.unused]
    found = [*map(_standing, agents)]
    teams = [repo.team for repo in report.repos if repo.team]
    found += [(team.state in _WORKING, "An agent on another machine", team.cause) for team in teams]
    best = max(found, key=lambda each: each[0], default=None)
    return dict(zip(("works", "label", "cause"), best, strict=True)) if best else None


def _standing(agent: AgentReport) -> tuple[bool, str, str]:
    if agent.verdict in _WORKING and agent.elsewhere:
        return False, agent.label, "It uses another server than this dashboard."
    return agent.verdict in _WORKING, agent.label, agent.cause


def _memory(report: ScanReport) -> dict[str, str] | None:
    for repo in report.repos:
        if agent := next((agent for agent in repo.agents if agent.conversation), None):
            return _named(repo) | {"bank": agent.bank, "label": agent.label, "document": agent.conversation}
        if repo.team and repo.bank_exists and "healthy" in dict(repo.team.counts):
            return _named(repo) | {"bank": repo.bank, "label": "An agent on another machine"}
    return None
