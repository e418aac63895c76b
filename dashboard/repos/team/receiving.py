"""Takes in a report: all of it or none, and only for the account that sent it."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import count

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from dashboard.problems import Problem
from dashboard.repos.records.events import SKEW
from dashboard.repos.scan.event_store import digest
from dashboard.repos.team import checks, remotes, schema
from dashboard.repos.team.models import AgentStatus, ReportingMachine
from dashboard.repos.team.states import HEALTHY, STATES, UNCONFIRMED

REPORTS_A_MINUTE = 30
MAX_MACHINES = 250
#: By whether the report came from a service.
QUIET_AFTER = {True: timedelta(minutes=30), False: timedelta(hours=25)}
FORGET_AFTER = timedelta(days=60)

_VERDICT_FIELDS = ["rank", "cause", "fix", "bank", "check_at", "changed_at", "basis", "has_evidence", "server"]
_OTHER_FIELDS = ["name", "recall_at", "retain_at", "digest", "reported"]


class TooLarge(Problem):
    status = 413


class TooFrequent(Problem):
    status = 429


class OutOfOrder(Problem):
    status = 409


@transaction.atomic
def receive(user: User, report: schema.Report, server: str) -> ReportingMachine:
    User.objects.select_for_update().get(pk=user.pk)  # One report of an account at a time.
    now = timezone.now()
    machine = _machine(user, report.machine, server)
    minute = now.replace(second=0, microsecond=0)
    machine.minute, machine.reports = minute, machine.reports + 1 if machine.minute == minute else 1
    if machine.reports > REPORTS_A_MINUTE:
        raise TooFrequent(f"A machine may report {REPORTS_A_MINUTE} times a minute. Try again in a minute.")
    # A clock that ran ahead, or has been set back for good, must not lock its machine out.
    is_comparable = machine.clock_ahead <= timedelta() and not machine.is_quiet
    if machine.sent_at and report.sent_at < machine.sent_at and is_comparable:
        raise OutOfOrder(
            f"It is dated {report.sent_at:%Y-%m-%d %H:%M:%S %Z}, before the last report of this machine. "
            "If it is not an old one, correct the machine's clock."
        )
    ahead = report.sent_at - now
    machine.clock_ahead = timedelta(minutes=round(ahead / timedelta(minutes=1)) if abs(ahead) > SKEW else 0)
    machine.release, machine.sent_at = report.release, report.sent_at
    machine.seen_at, machine.quiet_at = now, now + QUIET_AFTER[report.repeats]
    machine.save()
    replace_rows(machine, report.agents)
    return machine


def _machine(user: User, sender: schema.Sender, server: str) -> ReportingMachine:
    machines = ReportingMachine.objects.filter(user=user)
    if known := machines.filter(key=sender.id).first():
        return known
    taken = set(machines.values_list("name", flat=True))
    if len(taken) >= MAX_MACHINES:
        raise Problem(f"An account may have {MAX_MACHINES} machines. Forget some on the Team screen.")
    names = (sender.name if number == 1 else f"{sender.name} ({number})" for number in count(1))
    return ReportingMachine(user=user, key=sender.id, name=next(n for n in names if n not in taken), server=server)


def replace_rows(machine: ReportingMachine, agents: Iterable[schema.Agent]) -> None:
    """A row keeps its checked verdict for as long as what that rests on is the same."""
    now = timezone.now()
    stored = {
        row.key: row for row in machine.agents.only("key", "digest", "basis", "machine", "rank", "cause", "server")
    }
    rows = {row.key: row for row in _distinct([_row(machine, agent, now) for agent in agents])}
    changed = [row for key, row in rows.items() if key not in stored or stored[key].digest != row.digest]
    for row in changed:
        if (before := stored.get(row.key)) and _stays_healthy(before, row):
            row.rank, row.cause, row.fix = before.rank, before.cause, ""
    same_basis = {row.key for row in changed if row.key in stored and stored[row.key].basis == row.basis}
    for keeps, fields in ((True, _OTHER_FIELDS), (False, _OTHER_FIELDS + _VERDICT_FIELDS)):
        AgentStatus.objects.bulk_create(
            [row for row in changed if (row.key in same_basis) is keeps],
            40,
            update_conflicts=True,
            update_fields=fields,
            unique_fields=["machine", "key"],
        )
    if gone := [row.pk for key, row in stored.items() if key not in rows]:
        machine.agents.filter(pk__in=gone).delete()


def _stays_healthy(before: AgentStatus, row: AgentStatus) -> bool:
    """Until the check, which is due at once. Otherwise a working agent would be in doubt after each of its turns."""
    awaits_bank = row.check_at and row.rank == UNCONFIRMED and row.reported["evidence"]["provable"]
    return bool(awaits_bank) and before.rank == HEALTHY and before.server == row.server


def _distinct(rows: list[AgentStatus]) -> list[AgentStatus]:
    """Two clones of one repo on one machine are two rows."""
    seen: dict[str, int] = {}
    for row in rows:
        seen[row.key] = number = seen.get(row.key, 0) + 1
        row.key = digest((row.key, number))
    return rows


def _row(machine: ReportingMachine, agent: schema.Agent, now: datetime) -> AgentStatus:
    def corrected(moment: datetime | None) -> datetime | None:
        return moment and min(moment - machine.clock_ahead, now)

    repo, reported = remotes.repo_key(agent.remote, agent.repo, agent.bank), agent.model_dump(mode="json")
    is_checked = machine.user_id is not None and checks.applies(agent)
    verdict, cause, fix = checks.until_checked(agent) if machine.user_id else (agent.verdict, agent.cause, agent.fix)
    basis = agent.model_dump(include={"verdict", "cause", "fix", "note", "server", "evidence"})
    return AgentStatus(
        machine=machine,
        key=digest((repo, agent.repo, agent.plugin, agent.agent, agent.bank, agent.shared)),
        repo=repo,
        rank=STATES.index(verdict),
        check_at=now if is_checked else None,
        changed_at=now,
        name=agent.remote.rpartition("/")[2] or agent.repo,
        remote=agent.remote,
        agent=agent.agent,
        plugin=agent.plugin,
        bank=agent.bank,
        server=agent.server,
        shared=agent.shared,
        has_evidence=bool(agent.evidence.session or agent.evidence.candidates),
        recall_at=corrected(agent.last_recall),
        retain_at=corrected(agent.last_retain),
        digest=digest((reported, machine.clock_ahead)),
        basis=digest((basis, machine.clock_ahead)),
        cause=cause,
        fix=fix,
        reported=reported,
    )


def forget_old() -> None:
    ReportingMachine.objects.filter(seen_at__lt=timezone.now() - FORGET_AFTER).delete()
