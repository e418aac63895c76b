"""How a reported row stands now, which also depends on whether its machine still reports and the server answers."""

from collections import Counter
from typing import Any

from django.db.models import Case, Expression, F, IntegerField, Q, QuerySet, Value, When
from django.utils import timezone

from dashboard import PROGRAM, __version__
from dashboard.repos.reports import report_store
from dashboard.repos.team.models import AgentStatus, ReportingMachine
from dashboard.server.connection import Connection
from dashboard.text import span

#: Worst first. The indexes are stored, so their order stays.
STATES = ("failing", "quiet", "unconfirmed", "unknown", "waiting", "healthy", "off")
FAILING, QUIET, UNCONFIRMED, UNKNOWN, WAITING, HEALTHY, OFF = range(len(STATES))


def is_blind(connection: Connection) -> bool:
    return bool(report_store.overview_of(connection).get("server_error"))


def current_rank(blind: bool, rank: str = "rank", machine: str = "machine__") -> Expression:
    """Closing a laptop fixes nothing, so a failure outlasts its machine's silence."""
    return Case(
        When(Q(**{rank: FAILING}), then=Value(FAILING)),
        When(Q(**{f"{machine}quiet_at__lt": timezone.now()}), then=Value(QUIET)),
        When(Q(**{rank: HEALTHY}), then=Value(UNCONFIRMED if blind else HEALTHY)),
        default=F(rank),
        output_field=IntegerField(),
    )


def rows(blind: bool) -> QuerySet[Any]:
    """Each with its current rank as `now`."""
    return AgentStatus.objects.annotate(now=current_rank(blind))


def in_full(found: QuerySet[Any]) -> QuerySet[Any]:
    return found.select_related("machine__user").defer("reported")


def explained(machine: ReportingMachine, row: Any) -> tuple[str, str]:
    """The cause and the fix, for one of `rows`."""
    silence = (
        f"The machine has gone quiet: it last reported on {machine.seen_at:%Y-%m-%d %H:%M} UTC."
        if machine.is_quiet
        else ""
    )
    if row.now == QUIET:
        return silence, f"If it is in use, run `{PROGRAM} service status --report` on it. If it is gone, forget it."
    if row.now != row.rank:
        return "The dashboard cannot read the banks, so nothing counts as healthy.", ""
    return f"{row.cause} {silence}".strip(), row.fix


def marks(machine: ReportingMachine) -> list[str]:
    """What is odd about its reports."""
    notes = []
    if ahead := machine.clock_ahead.total_seconds():
        way = "ahead" if ahead > 0 else "behind, or the report was delayed"
        notes.append(f"The machine's clock is {span(abs(ahead))} {way}. Its times are corrected.")
    if machine.user_id and machine.release != __version__:
        notes.append(f"The machine runs release {machine.release}, and the dashboard {__version__}.")
    return notes


def repo_names(found: QuerySet[Any]) -> dict[str, str]:
    """By key. Two repos of one name are told apart by their remotes."""
    repos = {key: (name, remote) for key, name, remote in found.values_list("repo", "name", "remote").distinct()}
    taken = Counter(name for name, _ in repos.values())
    return {key: remote if taken[name] > 1 and remote else name for key, (name, remote) in repos.items()}
