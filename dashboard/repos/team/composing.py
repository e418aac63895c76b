"""Turns what a machine's files say into its report. No server is asked."""

from dataclasses import asdict, replace
from pathlib import Path

from django.utils import timezone

from dashboard import PROGRAM, __version__
from dashboard.plugins.files import text_of
from dashboard.plugins.machine import Machine, host_name
from dashboard.repos.diagnosis import configuration, verdicts
from dashboard.repos.diagnosis.findings import TEST_IT, command
from dashboard.repos.records.events import newest
from dashboard.repos.reports.assembly import assemble
from dashboard.repos.reports.report import AgentReport, RepoReport
from dashboard.repos.scan.attribution import Attribution
from dashboard.repos.scan.bank_cache import BankCache
from dashboard.repos.scan.bank_contents import StoredConversation
from dashboard.repos.scan.cases import Case
from dashboard.repos.scan.event_store import digest
from dashboard.repos.scan.inventory import Inventory
from dashboard.repos.team import remotes, schema


def compose(found: Inventory, name: str = "", *, repeats: bool = False) -> schema.Report:
    unread = BankCache()
    cases = {
        (case.plugin.id, case.setup.agent, case.bank, _place(case)): case for case in Attribution(found, unread).cases
    }
    scanned = assemble(found, unread)
    rows = [*((repo, row) for repo in scanned.repos for row in repo.agents), *((None, row) for row in scanned.unused)]
    agents = []
    for repo, row in rows[: schema.MAX_AGENTS]:
        case = cases[row.plugin, row.agent, row.bank, repo.path or repo.name if repo and not row.shared else ""]
        agent = entry(repo, row)
        agent.cause, agent.fix = for_others(agent.cause), for_others(agent.fix)
        agent.evidence, agent.note = _evidence(case), for_others(verdicts.standing_notes(case))
        agents.append(agent)
    return schema.Report(
        format=schema.FORMAT,
        release=__version__,
        machine=sender(found.machine, name),
        sent_at=timezone.now(),
        repeats=repeats,
        agents=agents,
    )


def sender(machine: Machine, name: str = "") -> schema.Sender:
    """Two home folders on one host are two machines."""
    name = text_of(name, 100).strip() or host_name()
    return schema.Sender(id=digest((name, str(machine.home)))[:16], name=name)


def entry(repo: RepoReport | None, row: AgentReport) -> schema.Agent:
    return schema.Agent(
        repo=text_of(Path(repo.path).name or repo.name) if repo else "",
        remote=text_of(remotes.of_folder(repo.path)) if repo else "",
        bank=text_of(row.bank),
        agent=text_of(row.agent),
        plugin=row.plugin,
        server=text_of(row.server),
        verdict=row.verdict,
        cause=text_of(row.cause, schema.MAX_TEXT),
        fix=text_of(row.fix, schema.MAX_TEXT),
        shared=row.shared,
        last_recall=schema.in_range(row.recall_at) if row.recall in ("ok", "empty") else None,
        last_retain=schema.in_range(row.retain_at),
        activity=[schema.Day(**asdict(day)) for day in row.activity],
    )


def for_others(text: str) -> str:
    """Without what makes sense only where it was written: the program's path, and this dashboard's buttons."""
    text = text.replace(TEST_IT, f"For more, run {command('status')} on that machine.")
    return text_of(text.replace(command("").rstrip("`"), f"`{PROGRAM} "), schema.MAX_TEXT)


def _place(case: Case) -> str:
    return str(case.repo.root or case.repo.name) if case.repo else ""


def _evidence(case: Case) -> schema.Evidence:
    sent = newest(
        event
        for event in case.events
        if event.step == "retain" and (event.outcome in ("ok", "unfinished") or event.reason == "timeout")
    )
    at = schema.in_range(sent.at) if sent else None
    evidence = schema.Evidence(
        retain=schema.Retain(at=at, session=sent.session, document=sent.document, accepted=sent.outcome == "ok")
        if sent and at
        else None,
        sessions=[
            schema.Session(id=each.id, turns=each.turns, accepted=each.accepted, is_open=each.is_open)
            for each in case.sessions[-schema.MAX_SESSIONS :]
        ],
        candidates=[] if sent or not case.recorded else [*case.agent.state.sessions][-schema.MAX_CANDIDATES :],
        turn_window=case.setup.turn_window,
    )
    stored = StoredConversation(evidence.session, at or case.now, 1, evidence.session, "", "", "", (), None)
    if_stored = replace(case, documents=[stored] if evidence.session else [])
    evidence.provable = not (verdicts.first_finding(if_stored) or configuration.unregistered(if_stored))
    return evidence
