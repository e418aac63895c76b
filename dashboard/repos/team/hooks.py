"""Failing hooks, here and on the team's machines, for the home page and for alerts."""

from collections.abc import Iterator
from itertools import groupby

from django.urls import reverse

from dashboard import hooks
from dashboard.repos.scan.event_store import digest
from dashboard.repos.team import states
from dashboard.repos.team.models import AgentStatus, ReportingMachine
from dashboard.repos.team.states import FAILING, UNKNOWN
from dashboard.repos.templatetags.repos import first_sentence
from dashboard.server.connection import Connection
from dashboard.text import count

MAX_ATTENTION = 10
_IDENTITY = "machine", "repo", "plugin", "agent"


@hooks.attention.register
def failing_machines(connection: Connection) -> Iterator[hooks.Attention]:
    if not ReportingMachine.objects.exclude(user=None).exists():
        return  # The query below is slow to build, and the home page asks every few seconds.
    failing = states.rows(blind=False).filter(rank=FAILING, shared=False).exclude(machine__user=None)
    machines = failing.values("machine").distinct().order_by("machine")[:MAX_ATTENTION]
    rows = states.in_full(failing.filter(machine__in=machines)).order_by("machine", "name")
    for machine, (first, *others) in groupby(rows, key=lambda row: row.machine):
        where = first.name and f" in {first.name}"
        more = f" and {count(len(others), 'other')}" if others else ""
        text = f"{first.label}{where}{more}, {machine.label}: {first_sentence(first.cause)}".replace("`", "")
        yield hooks.Attention("bad", text, first.bank, reverse("team:machine", args=[machine.pk]), "See the fix")


@hooks.failures.register
def failing_hooks(connection: Connection) -> Iterator[hooks.Failure]:
    """A row that is unconfirmed, unknown or quiet has not shown that it works again."""
    rows = states.rows(states.is_blind(connection)).filter(shared=False, now__lte=UNKNOWN)
    in_doubt = set(rows.exclude(now=FAILING).values_list(*_IDENTITY))
    failing = {
        (row.machine_id, row.repo, row.plugin, row.agent): row for row in states.in_full(rows.filter(now=FAILING))
    }
    for identity, row in failing.items():
        subject = f"{row.label}{row.name and f' in {row.name}'}, {row.machine.label}"
        yield hooks.Failure(_key(identity), subject, row.cause, row.fix, reverse("team:machine", args=[row.machine_id]))
    for identity in in_doubt - failing.keys():
        yield hooks.Failure(_key(identity), "", "", "", "", in_doubt=True)


@hooks.gone.register
def unreported_hooks(connection: Connection, key: str) -> Iterator[str]:
    if key.startswith("hooks:"):
        machine = int(key.split(":")[1])
        rows = AgentStatus.objects.filter(machine=machine, shared=False).values_list(*_IDENTITY)
        if not ReportingMachine.objects.filter(pk=machine).exists():
            yield "Its machine was forgotten, or its account removed."
        elif key not in map(_key, rows):
            yield "Its machine no longer lists it. The repo's folder or remote has changed, or the plugin was removed."


def _key(identity: tuple[object, ...]) -> str:
    return f"hooks:{identity[0]}:{digest(identity)}"
