"""The rows of the list of banks, from our own database."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import F
from django.utils import timezone

from dashboard import hooks
from dashboard.hindsight import bank_id_problem
from dashboard.mirror import bank_list
from dashboard.mirror.models import BankState
from dashboard.repos.reports.report_store import RepoLink, only_repos
from dashboard.server.connection import Connection

Repos = dict[str, list[RepoLink]]
SORTS = {"recent": "Latest write", "name": "Name", "memories": "Most memories", "pages": "Most pages"}
ACTIVITY_DAYS = 14
SPARK_HEIGHT = 18


@dataclass(frozen=True)
class BankRow:
    bank: str
    name: str  # Empty where it only repeats the id.
    memories: int
    last_write_at: datetime | None
    unreachable: str | None
    pages: int | None
    repos: Sequence[RepoLink]
    following: hooks.State | None
    level: str  # Of the worst thing that needs attention, if any does.
    recent: int
    spark: str  # An SVG path with a bar for each day.


def attention(connection: Connection) -> list[hooks.Attention]:
    return sorted(hooks.attention.collect(connection), key=lambda item: item.level != "bad")


def named(connection: Connection, items: Sequence[hooks.Attention]) -> list[tuple[str, hooks.Attention]]:
    """Each with the name of the repo that its bank stands for, or else the bank's id."""
    repos = only_repos(connection) if items else {}
    return [(repos[item.bank].name if item.bank in repos else item.bank, item) for item in items]


def matching(connection: Connection, query: str, sort: str, pages: dict[str, int], repos: Repos) -> list[str]:
    """The ids of the banks whose id, name or repo holds every word, in order."""
    states = bank_list.banks(connection)
    order = F("fact_count") if sort == "memories" else F("last_write_at")
    rows = states.order_by(order.desc(nulls_last=True), F("created_at").desc(nulls_first=True), "bank")
    words = query.casefold().split()

    def matches(bank: str, name: str) -> bool:
        known_as = " ".join([bank, name, *(repo.name for repo in repos.get(bank, ()))]).casefold()
        return all(word in known_as for word in words)

    banks = [bank for bank, name in rows.values_list("bank", "name") if not words or matches(bank, name)]
    if sort == "name":
        banks.sort(key=str.casefold)
    elif sort == "pages":
        banks.sort(key=lambda bank: -pages.get(bank, 0))
    return banks


def rows(
    connection: Connection,
    banks: Sequence[str],
    pages: dict[str, int],
    repos: Repos,
    items: list[hooks.Attention],
) -> list[BankRow]:
    states = {s.bank: s for s in BankState.objects.on(connection).filter(bank__in=banks).defer("findings")}
    levels = {item.bank: item.level for item in reversed(items)}
    following = hooks.worst((each.bank, each.state) for each in hooks.repo_states.collect(connection))
    today = timezone.now().date()
    days = [(today - timedelta(days=back)).isoformat() for back in reversed(range(ACTIVITY_DAYS))]
    found = []
    for bank in banks:
        state = states[bank]
        counts = [state.activity.get(day, 0) for day in days]
        found.append(
            BankRow(
                bank=bank,
                name="" if state.name == bank else state.name,
                memories=state.fact_count,
                last_write_at=state.last_write_at,
                unreachable=bank_id_problem(bank, new=False),
                pages=pages.get(bank),
                repos=repos.get(bank, ()),
                following=following.get(bank),
                level=levels.get(bank, ""),
                recent=sum(counts),
                spark=_sparkline(counts) if any(counts) else "",
            )
        )
    return found


def _sparkline(counts: list[int]) -> str:
    most = max(counts)
    heights = [3 + round(count / most * (SPARK_HEIGHT - 3)) if count else 1 for count in counts]
    return "".join(f"M{5 * day + 2} {SPARK_HEIGHT}v-{height}" for day, height in enumerate(heights))
