"""The team's rows in the JSON of `/repos/`."""

import json
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from dashboard.repos.models import RepoStatus, Scan
from dashboard.repos.team import states
from dashboard.repos.team.models import ReportingMachine
from dashboard.repos.team.states import QUIET, STATES


def with_team(stored_scan: Scan) -> str:
    machines = ReportingMachine.objects.exclude(user=None).select_related("user").in_bulk()
    if not machines:
        return stored_scan.summary
    rows = states.rows(bool(stored_scan.overview.get("server_error"))).filter(machine__user__isnull=False)
    # A repo that this machine has too goes by its name here.
    listed = RepoStatus.objects.filter(scan=stored_scan).values_list("report__team__key", "name")
    names = states.repo_names(rows) | {key: name for key, name in listed if key}
    summary = json.loads(stored_scan.summary)
    for row in rows.filter(shared=False).defer("reported").order_by("now", "machine", "name"):
        if machine := machines.get(row.machine_id):
            summary["agents"].append(_agent(machine, row, names[row.repo]))
    return json.dumps(summary, cls=DjangoJSONEncoder)


def _agent(machine: ReportingMachine, row: Any, repo: str) -> dict[str, Any]:
    cause, fix = states.explained(machine, row)
    return {
        "repo": repo or None,
        "path": None,
        "remote": row.remote or None,
        "bank": row.bank or None,
        "alias": None,
        "agent": row.agent or None,
        "plugin": row.plugin,
        "verdict": "unknown" if row.now == QUIET else STATES[row.now],
        "cause": cause,
        "fix": fix,
        "server": row.server or None,
        "last_recall": row.recall_at,
        "last_retain": row.retain_at,
        "person": machine.person,
        "machine": machine.name,
        "last_seen": machine.seen_at,
        "quiet": machine.is_quiet,
        "notes": states.marks(machine),
    }
