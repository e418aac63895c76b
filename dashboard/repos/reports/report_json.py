"""A report as the JSON that `status --json` prints and `/repos/` answers with."""

from typing import Any

from dashboard.plugins.machine import host_name
from dashboard.repos.diagnosis.risks import Risk
from dashboard.repos.reports.report import AgentReport, RepoReport, ScanReport


def summary(report: ScanReport) -> dict[str, Any]:
    agents = [_agent(agent, repo) for repo in report.repos for agent in repo.agents if not agent.shared]
    warnings = [*((repo.name, repo.warnings) for repo in report.repos), ("", report.warnings)]
    return {
        "agents": agents + [_agent(agent, None) for agent in report.unused],
        "repos": [_repo(repo) for repo in report.repos if repo.name],
        "warnings": [_warning(risk, name) for name, risks in warnings for risk in risks],
        "notices": report.notices,
        "server": {"url": report.server or None, "error": report.server_error or None},
        "checked_at": report.at,
    }


def _agent(agent: AgentReport, repo: RepoReport | None) -> dict[str, Any]:
    return {
        "repo": (repo and repo.name) or None,
        "path": (repo and repo.path) or None,
        "bank": agent.bank or None,
        "alias": agent.alias or None,
        "agent": agent.agent or None,
        "plugin": agent.plugin,
        "verdict": agent.verdict,
        "cause": agent.cause,
        "fix": agent.fix,
        "server": agent.server or None,
        "last_recall": agent.recall_at if agent.recall in ("ok", "empty") else None,
        "last_retain": agent.retain_at,
        "person": None,
        "machine": None if agent.from_bank else host_name(),
    }


def _warning(risk: Risk, repo: str) -> dict[str, Any]:
    return {"repo": repo or None, "kind": risk.kind, "text": risk.text, "fix": risk.fix, "bank": risk.bank}


def _repo(repo: RepoReport) -> dict[str, Any]:
    return {
        "name": repo.name,
        "verdict": repo.verdict,
        "path": repo.path or None,
        "bank": repo.bank or None,
        "git": repo.git.state or None,
        "commits_behind": 0 if repo.git.state == "synced" else repo.git.behind,
        "pages": repo.pages,
        "survey": repo.survey or None,
    }
