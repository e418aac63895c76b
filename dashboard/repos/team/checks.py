"""Checks reported rows against the banks, by the rules that judge this machine's own.

A laptop knows its files and the dashboard knows the banks. So a row keeps what its machine found, unless the bank shows
a failure, or the machine said that only the bank's word was missing.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path

from django.db.models import Q
from django.utils import timezone

from dashboard import PROGRAM
from dashboard.hindsight.addresses import bank_id_problem
from dashboard.model_errors import ErrorKind
from dashboard.plugins.catalog import CLAUDE_CODE, CURSOR, PLUGINS
from dashboard.plugins.files import File
from dashboard.plugins.machine import Machine
from dashboard.plugins.settings import Setup
from dashboard.repos.diagnosis import missing_records, storage
from dashboard.repos.diagnosis.findings import Finding, Verdict, connect_command
from dashboard.repos.diagnosis.hook_errors import IN_FLIGHT
from dashboard.repos.diagnosis.unconfirmed import unproven
from dashboard.repos.diagnosis.verdicts import first_finding
from dashboard.repos.records.events import Event
from dashboard.repos.records.states import PluginSession, PluginState
from dashboard.repos.scan.bank_cache import BankCache
from dashboard.repos.scan.cases import AgentRecords, Case
from dashboard.repos.team import schema
from dashboard.repos.team.composing import for_others
from dashboard.repos.team.models import AgentStatus, ReportingMachine
from dashboard.repos.team.states import HEALTHY, STATES, UNCONFIRMED
from dashboard.server.connection import Connection

ROWS_A_SCAN = 500
#: A row that is not proven is looked at again after half its age, within these bounds.
SOONEST, LATEST = timedelta(seconds=5), timedelta(minutes=10)
#: A proven conversation may be deleted later.
PROOF_LASTS = timedelta(days=1)
PENDING = "The dashboard has not yet looked in the bank."

_HOME = Machine(Path("~"), Path("~"), is_copy=True)
Outcome = tuple[Verdict, str, str]


def applies(agent: schema.Agent) -> bool:
    """Whether the bank can change the verdict."""
    is_final = agent.verdict == "off" or (agent.verdict == "failing" and not agent.evidence.provable)
    return not is_final and agent.plugin in PLUGINS and not bank_id_problem(agent.bank, new=False)


def until_checked(agent: schema.Agent) -> Outcome:
    """Only the bank can make a row healthy, whatever the report says."""
    if agent.verdict == "healthy":
        return "unconfirmed", PENDING if applies(agent) else "The dashboard cannot check this plugin or bank.", ""
    evidence = agent.evidence
    if evidence.provable and agent.verdict in ("unconfirmed", "unknown"):
        if not agent.bank:
            return agent.verdict, "No record names its bank, so the dashboard cannot check it.", ""
        if not (evidence.session or evidence.candidates):
            cause = "Its plugin records no sessions, so its conversations cannot be told from other people's."
            return agent.verdict, cause, f"Run `{PROGRAM} connect {agent.agent} --person NAME` with the account's name."
    return agent.verdict, agent.cause, agent.fix


def due(connection: Connection) -> list[AgentStatus]:
    now = timezone.now()
    if moved := list(ReportingMachine.objects.exclude(user=None).exclude(server=connection.key).values_list("pk")):
        _reopen(Q(machine__in=moved))
        ReportingMachine.objects.filter(pk__in=moved).update(server=connection.key)
    rows = AgentStatus.objects.filter(check_at__lte=now, machine__quiet_at__gte=now).select_related("machine__user")
    return list(rows.order_by("-changed_at")[:ROWS_A_SCAN])


def last_report_at() -> datetime | None:
    return ReportingMachine.objects.exclude(user=None).order_by("-seen_at").values_list("seen_at", flat=True).first()


def sessions_of(rows: Iterable[AgentStatus]) -> list[tuple[str, str]]:
    """The banks to read, each with a session to look for."""
    return [(agent.bank, agent.evidence.session) for agent in (schema.Agent(**row.reported) for row in rows)]


def check(rows: list[AgentStatus], bank_cache: BankCache, since: datetime) -> None:
    """Only a read of the bank that began after `since` has looked for these rows' sessions."""
    if bank_cache.error or not bank_cache.listed_at:
        return
    proven = AgentStatus.objects.filter(rank=HEALTHY).exclude(machine__user=None)
    known = set(proven.values_list("bank", "server").distinct())
    if deleted := {bank for bank, _ in known} - bank_cache.banks:
        _reopen(Q(bank__in=deleted, rank=HEALTHY))
    # One server can have several addresses. One that delivered a conversation is ours.
    ours, now = {server for _, server in known}, timezone.now()
    for row in rows:
        agent = schema.Agent(**row.reported)
        contents = bank_cache.contents_of(agent.bank)
        if contents is None or (contents.checked_at < since and contents.exists and not contents.error):
            continue
        case = _case(row.machine, agent, bank_cache, bank_cache.url if agent.server in ours else agent.server)
        verdict, cause, fix = _outcome(case, agent)
        pause = PROOF_LASTS if verdict == "healthy" else min(max((now - row.changed_at) / 2, SOONEST), LATEST)
        # A newer report may have come meanwhile.
        AgentStatus.objects.filter(pk=row.pk, basis=row.basis).update(
            rank=STATES.index(verdict), cause=cause, fix=fix, bank=case.reached_bank, check_at=now + pause
        )


def _reopen(which: Q) -> None:
    rows = AgentStatus.objects.filter(which).exclude(check_at=None)
    rows.update(check_at=timezone.now())
    rows.filter(rank=HEALTHY).update(rank=UNCONFIRMED, cause=PENDING, fix="")


def _case(machine: ReportingMachine, agent: schema.Agent, bank_cache: BankCache, url: str) -> Case:
    plugin, evidence, now = PLUGINS[agent.plugin], agent.evidence, timezone.now()
    values = plugin.defaults | {plugin.url_key: url, "retainEveryNTurns": evidence.turn_window}
    setup = Setup(plugin, agent.agent, _HOME, File(_HOME.home / ".hindsight" / plugin.config_name), values=values)
    sessions = [PluginSession(s.id, s.turns, s.accepted, is_open=s.is_open) for s in evidence.sessions]
    records = AgentRecords(PluginState(sessions={session.id: session for session in sessions}))
    case = Case(None, setup, agent.bank, records, bank_cache, now, sessions=sessions, reached=True)
    if (sent := evidence.retain) and sent.accepted:
        # The bank was read after the report came, so a clock that is a little ahead must not suggest otherwise.
        at = min(
            sent.at - machine.clock_ahead, machine.seen_at or now, case.contents.checked_at if case.contents else now
        )
        case.events = [Event(at, plugin.id, agent.agent, "retain", "ok", session=sent.session, document=sent.document)]
    own = {evidence.session, *records.state.sessions, *evidence.candidates} - {""}
    for document in case.contents.conversations if case.contents else ():
        is_signed = document.person == machine.person and agent.agent in (document.harness, document.context)
        if document.session in own or (sent and document.id == sent.document) or (is_signed and not evidence.session):
            case.documents.append(document)
    if sent and not sent.accepted:  # An earlier part of the same session does not show that this one arrived.
        began = sent.at - machine.clock_ahead - IN_FLIGHT
        case.documents = [each for each in case.documents if each.session == sent.session and each.at > began]
    return case


def _outcome(case: Case, agent: schema.Agent) -> Outcome:
    finding = _finding(case, agent)
    if finding is None and agent.verdict == "healthy":
        return "unconfirmed", "Its report calls it healthy, but nothing in the bank proves that.", ""
    if finding is None:
        return until_checked(agent)
    return finding.verdict, for_others(f"{finding.cause} {agent.note}".strip()), for_others(finding.fix)


def _finding(case: Case, agent: schema.Agent) -> Finding | None:
    """None where the machine's own verdict stands."""
    evidence = agent.evidence
    is_settled = agent.verdict == "failing" or (agent.verdict == "unknown" and evidence.session)
    if is_settled and not case.documents_of(evidence.session):
        return None
    if not (evidence.session or evidence.candidates or case.documents):
        return None
    in_bank = (
        first_finding(case, (_needs_model, storage.unfinished_retain, storage.not_stored)) if evidence.session else None
    )
    if not evidence.provable:
        return in_bank if in_bank and in_bank.verdict == "failing" else None
    # The others count what was accepted, so their machines have judged this already.
    silent = () if case.plugin in (CURSOR, CLAUDE_CODE) else (missing_records.hidden_failure,)
    rules = (*silent, missing_records.unaccounted_session, _other_server, storage.no_facts, storage.proven)
    if finding := in_bank or first_finding(case, rules):
        return finding
    return unproven(case) if agent.verdict in ("unconfirmed", "healthy") else None


def _needs_model(case: Case) -> Finding | None:
    """Stands in for the rule of the same kind that reads the plugin's settings, which are not reported."""
    retains = case.verified_contents.retains if case.verified_contents else ()
    session = storage.last_sent(case)[0]
    if not any(session and session in each.document and each.fault is ErrorKind.NO_MODEL for each in retains):
        return None
    if case.documents_of(session):
        return None
    cause = "The last retain was accepted and never stored: it needed a language model, and the server had none."
    fix = f"Run {connect_command(case.setup)} on that machine, or give the server a model. Then start a new session."
    return Finding("failing", "stored", cause, fix)


def _other_server(case: Case) -> Finding | None:
    if not case.elsewhere:
        return None
    cause = f"It uses {case.url}, and the dashboard's server holds none of its conversations."
    return Finding(
        "unconfirmed", "stored", cause, f"To use the team's server, run {connect_command(case.setup)} there."
    )
