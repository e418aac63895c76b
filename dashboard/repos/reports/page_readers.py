"""Checks that each agent reads the bank that holds its repo's explored pages."""

from collections import defaultdict
from collections.abc import Mapping

from dashboard.repos.diagnosis.configuration import switched_off
from dashboard.repos.diagnosis.explored import ExploredRepo
from dashboard.repos.diagnosis.findings import Finding
from dashboard.repos.diagnosis.risks import Risk
from dashboard.repos.scan.attribution import Attribution
from dashboard.repos.scan.cases import Case, Repo


def with_pages(attribution: Attribution, page_counts: Mapping[str, int]) -> dict[Repo, ExploredRepo]:
    """The explored repos whose pages are still on the server."""
    banks: dict[Repo, list[str]] = defaultdict(list)
    for repo, exploration in attribution.explored:
        contents = attribution.bank_cache.contents_of(exploration.bank) if attribution.bank_cache else None
        if contents and contents.exists and page_counts.get(contents.id, contents.pages):
            banks[repo].append(contents.id)
    return {repo: ExploredRepo(repo.name, held) for repo, held in banks.items()}


def check(
    attribution: Attribution,
    repos: Mapping[Repo, ExploredRepo],
    findings: dict[Case, Finding],
    shared: Mapping[Case, Case],
) -> dict[Repo | None, list[Risk]]:
    """Each repo's warnings, also about agents that have yet to run in it. Amends the findings of those that miss it."""
    risks: dict[Repo | None, list[Risk]] = defaultdict(list)
    by_repo: dict[Repo | None, list[Case]] = defaultdict(list)
    for case in findings:
        by_repo[case.repo].append(case)
    missing: dict[Case, ExploredRepo] = {}
    for repo, explored in repos.items():
        running = [case for case in by_repo[repo] if findings[case].verdict != "off"]
        coming = [case for case in attribution.yet_to_run(repo, by_repo[repo]) if not switched_off(case)]
        for case in (*running, *coming):
            risks[repo] += explored.risks(case)
            if explored.is_missed_by(case):
                # Records in a bank that names no repo have a row of their own, which must say so too.
                unplaced = (other for other in by_repo[None] if other.agent is case.agent and other.bank == case.bank)
                missing = dict.fromkeys((case, shared.get(case, case), *unplaced), explored) | missing
    for case, explored in missing.items():
        if case in findings and findings[case].verdict != "off":
            findings[case] = explored.amend(case, findings[case])
    return risks
