"""What other machines report of a repo's use."""

from dataclasses import replace
from datetime import timedelta

from dashboard.repos.reports.activity_totals import Source
from dashboard.repos.reports.report import DayActivity
from dashboard.repos.team import schema
from dashboard.repos.team.models import AgentStatus


def sources(repo: str) -> list[Source]:
    rows = AgentStatus.objects.filter(repo=repo).exclude(machine__user=None).select_related("machine__user")
    return [source(row) for row in rows.order_by("machine__user__username", "machine__name", "agent", "pk")]


def source(row: AgentStatus) -> Source:
    machine = row.machine
    shift = timedelta(days=round(machine.clock_ahead / timedelta(days=1)))
    days = [replace(DayActivity(**vars(day)), day=day.day - shift) for day in schema.Agent(**row.reported).activity]
    silent_since = machine.seen_at if machine.is_quiet else None
    return Source(row.label, row.plugin, machine.person, machine.name, days, silent_since)
