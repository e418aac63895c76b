"""People by repo, worst first. Its cost follows the machines on one page, not the size of the team."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, Lower

from dashboard.plugins.catalog import agent_label
from dashboard.repos.team import states
from dashboard.repos.team.models import AgentStatus, ReportingMachine
from dashboard.repos.team.states import FAILING, HEALTHY, QUIET, STATES, UNKNOWN, WAITING

MAX_COLUMNS = 60
#: For each machine. Its own screen has the rest.
MAX_CAUSES = 3
NO_REPO = "No repo"


@dataclass
class Advice:
    """One cause on one machine, with all the repos in which it holds."""

    state: str
    agent: str
    cause: str
    fix: str
    repos: list[str] = field(default_factory=list)


@dataclass
class Line:
    machine: ReportingMachine
    #: The worst state in each column; "" where the machine does not have the repo.
    cells: list[str]
    marks: list[str]
    has_agents: bool


@dataclass
class Grid:
    columns: list[tuple[str, str]]
    hidden_columns: int
    lines: list[Line]
    advice: list[tuple[ReportingMachine, Advice]]


def machines(blind: bool, repo: str = "", query: str = "") -> QuerySet[Any]:
    """Each with its worst rank as `now`. The dashboard's own machine is among them only if it has agents."""
    rows = AgentStatus.objects.filter(machine=OuterRef("pk"), **({"repo": repo} if repo else {}))
    # An agent that nobody has used yet says nothing against a machine on which others work.
    in_use = Subquery(rows.exclude(rank=WAITING).filter(rank__lte=HEALTHY).order_by("rank").values("rank")[:1])
    found = ReportingMachine.objects.filter(Exists(rows) if repo else Exists(rows) | Q(user__isnull=False))
    if query:
        named = Q(user__username__icontains=query) | Q(name__icontains=query)
        found = found.filter(named | Exists(rows.filter(name__icontains=query)))
    worst = Coalesce(in_use, Subquery(rows.order_by("rank").values("rank")[:1]), Value(UNKNOWN))
    found = found.alias(worst=worst).annotate(now=states.current_rank(blind, "worst", ""))
    return found.select_related("user").order_by("now", Lower("user__username"), "name", "pk")


def draw(shown: list[Any], blind: bool, repo: str = "") -> Grid:
    rows = states.rows(blind).filter(machine__in=shown, **({"repo": repo} if repo else {}))
    cells: dict[tuple[int, str], int] = {}
    by_repo: dict[str, int] = {}
    for machine, key, rank in rows.order_by("-now").values_list("machine", "repo", "now"):
        cells[machine, key] = by_repo[key] = rank
    names = states.repo_names(rows) | {"": NO_REPO}
    keys = sorted(by_repo, key=lambda key: (by_repo[key] != FAILING, not key, by_repo[key], names[key].casefold()))
    columns, with_agents = keys[:MAX_COLUMNS], {machine for machine, _ in cells}
    lines = [
        Line(
            machine,
            [STATES[cells[machine.pk, key]] if (machine.pk, key) in cells else "" for key in columns],
            states.marks(machine),
            machine.pk in with_agents,
        )
        for machine in shown
    ]
    troubled = defaultdict(list)
    fields = "machine", "repo", "now", "rank", "agent", "cause", "fix"
    for row in rows.filter(now__lte=UNKNOWN).order_by("now", "name").values_list(*fields, named=True):
        troubled[row.machine].append(row)
    advice = [(machine, each) for machine in shown for each in _advise(machine, troubled[machine.pk], names)]
    return Grid([(key, names[key]) for key in columns], len(keys) - len(columns), lines, advice)


def _advise(machine: ReportingMachine, rows: Iterable[Any], names: dict[str, str]) -> list[Advice]:
    found: dict[tuple[str, ...], Advice] = {}
    for row in rows:
        about = STATES[row.now], "" if row.now == QUIET else agent_label(row.agent), *states.explained(machine, row)
        advice = found.setdefault(about, Advice(*about))
        if row.repo and row.now != QUIET and names[row.repo] not in advice.repos:
            advice.repos.append(names[row.repo])
    return [*found.values()][:MAX_CAUSES]
