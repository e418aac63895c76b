"""What the spend screens show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property

from django.db.models import Min
from django.utils import timezone

from dashboard import hooks
from dashboard.banks.models import LlmCall, MissingPeriod, ModelName
from dashboard.banks.operations import labels
from dashboard.banks.spend import chart, refresh_overrides, totals, waste
from dashboard.banks.spend.totals import Total
from dashboard.mirror.models import BankState
from dashboard.server.connection import Connection
from dashboard.text import dollars

PERIODS = (7, 30, 90)
SERIES = {
    "retain": "Retain",
    "consolidation": "Consolidate",
    "refresh": "Refresh",
    "reflect": "Reflect",
    "other": "Other",
    "exploration": "Explorations",
}
#: Quiet banks are polled far more often than this.
BEHIND_AFTER = timedelta(hours=1)
TOP_PAGES = 10


@dataclass(frozen=True)
class Share:
    name: str
    total: Total
    percent: float  # Of the largest in its table.
    bank: str = ""
    model_id: str = ""


@dataclass(frozen=True)
class PageSpend:
    share: Share
    refreshes: int
    unchanged: int
    failures: int
    timing: str
    automatic: bool
    eager: bool  # Automatic, and may refresh more than once a day.
    override: str  # A RefreshOverride.Reason, or empty.
    changed_since: bool  # Someone has changed the timing since our override.
    flag: waste.WasteFlag | None


class SpendReport:
    """For one bank, or for all of a server's. Days are in UTC."""

    def __init__(self, connection: Connection, state: BankState | None, days: int, in_dollars: bool) -> None:
        self.state, self.length, self.in_dollars = state, days, in_dollars
        today = timezone.now().date()
        self.days = [today - timedelta(days=back) for back in reversed(range(days))]
        self.since = datetime.combine(self.days[0], time.min, UTC)
        self.states = BankState.objects.on(connection, state.bank if state else None)
        self.calls = LlmCall.objects.filter(state__in=self.states, at__gte=self.since)
        explorations = hooks.exploration_spend.collect(connection, self.since)
        self.explorations = [
            (each, _total(each))
            for each in sorted(explorations, key=lambda each: each.at, reverse=True)
            if each.at >= self.since and (state is None or each.bank == state.bank)
        ]

    @cached_property
    def by_day(self) -> dict[date, dict[str, Total]]:
        found = {day: dict.fromkeys(SERIES, Total()) for day in self.days}
        for (day, kind), total in totals.by(self.calls, "day", "kind").items():
            # A server whose clock is ahead can date a call tomorrow.
            found[min(day, self.days[-1])][kind if kind in SERIES else "other"] += total
        for exploration, total in self.explorations:
            found[min(exploration.at.astimezone(UTC).date(), self.days[-1])]["exploration"] += total
        return found

    @cached_property
    def kinds(self) -> dict[str, Total]:
        sums = {kind: sum((day[kind] for day in self.by_day.values()), Total()) for kind in SERIES}
        return {kind: total for kind, total in sums.items() if total.tokens or total.cost}

    @property
    def total(self) -> Total:
        return sum(self.kinds.values(), Total())

    @property
    def today(self) -> Total:
        return sum(self.by_day[self.days[-1]].values(), Total())

    @property
    def legend(self) -> list[tuple[str, str]]:
        return [(kind, SERIES[kind]) for kind in self.kinds]

    @cached_property
    def behind_since(self) -> datetime | None:
        """Where polling has stalled: the oldest moment up to which every bank is complete."""
        oldest = self.states.filter(gone=False).aggregate(at=Min("calls_collected_at"))["at"]
        return oldest if oldest and timezone.now() - oldest > BEHIND_AFTER else None

    @cached_property
    def gaps(self) -> list[date]:
        stretches = MissingPeriod.objects.filter(state__in=self.states, last_day__gte=self.days[0])
        spans = list(stretches.values_list("first_day", "last_day").distinct())
        spans += [(self.behind_since.date(), self.days[-1])] if self.behind_since else []
        return [day for day in self.days if any(first <= day <= last for first, last in spans)]

    @property
    def chart(self) -> chart.Chart:
        write: Callable[[float], str] = dollars if self.in_dollars else lambda n: f"{n:,.0f} tokens"
        values = {day: {kind: self._size(t) for kind, t in kinds.items()} for day, kinds in self.by_day.items()}
        return chart.draw(values, self.gaps, write)

    @property
    def table(self) -> list[tuple[date, list[Total], Total, bool]]:
        return [
            (day, [kinds[kind] for kind in self.kinds], sum(kinds.values(), Total()), day in self.gaps)
            for day, kinds in reversed(self.by_day.items())
        ]

    def by_kind(self) -> list[Share]:
        return self._shares({(SERIES[kind], "", ""): total for kind, total in self.kinds.items()})

    def by_llm(self) -> list[Share]:
        found = totals.by(self.calls, "llm")
        for exploration, total in self.explorations:
            found[exploration.model] += total
        return self._shares({(llm or "Unnamed", "", ""): total for llm, total in found.items()})

    def by_bank(self) -> list[Share]:
        found = totals.by(self.calls, "state__bank")
        for exploration, total in self.explorations:
            found[exploration.bank] += total
        gone = set(self.states.filter(gone=True).values_list("bank", flat=True))
        return self._shares(
            {(f"{bank} (deleted)", "", "") if bank in gone else (bank, bank, ""): t for bank, t in found.items()}
        )

    def top_pages(self) -> list[Share]:
        found = totals.by(self.calls.filter(state__gone=False).exclude(model_id=""), "state__bank", "model_id")
        top = sorted(found, key=lambda key: -self._size(found[key]))[:TOP_PAGES]
        named = ModelName.objects.filter(state__in=self.states, model_id__in=[model_id for _, model_id in top])
        names = {
            (bank, model_id): name for bank, model_id, name in named.values_list("state__bank", "model_id", "name")
        }
        return self._shares({(names.get(key, key[1]), key[0], key[1]): found[key] for key in top})

    def pages(self, triggers: Mapping[str, Mapping[str, object]] | None, names: Mapping[str, str]) -> list[PageSpend]:
        """One bank's pages that were refreshed or have an override. `triggers` is None while the server is down."""
        assert self.state
        spent = totals.by(self.calls.filter(kind="refresh"), "model_id")
        refreshes = waste.refreshes(self.state, self.since)
        flags = {flag.model_id: flag for flag in waste.flags(self.state)}
        overrides = refresh_overrides.newest(self.state)
        model_ids = {*spent, *refreshes, *overrides, *flags}
        named = {(names.get(m, m) or "Not traced to a page", self.state.bank, m): spent[m] for m in sorted(model_ids)}
        rows = []
        for share in self._shares(named, keep_empty=True):
            runs, override = refreshes.get(share.model_id, []), overrides.get(share.model_id)
            now = (triggers or {}).get(share.model_id)
            rows.append(
                PageSpend(
                    share=share,
                    refreshes=sum(run.status == "completed" for run in runs),
                    unchanged=sum(run.outcome in labels.UNCHANGED for run in runs),
                    failures=sum(map(waste.failed_attempts, runs)),
                    timing="" if now is None else refresh_overrides.describe(now),
                    automatic=refresh_overrides.is_automatic(now or {}),
                    eager=refresh_overrides.is_eager(now or {}),
                    override=override.reason if override else "",
                    changed_since=bool(override and now is not None and not refresh_overrides.in_force(override, now)),
                    flag=flags.get(share.model_id),
                )
            )
        return rows

    def _size(self, total: Total) -> float:
        return total.cost if self.in_dollars else total.tokens

    def _shares(self, found: Mapping[tuple[str, str, str], Total], *, keep_empty: bool = False) -> list[Share]:
        most = max(map(self._size, found.values()), default=0) or 1
        shares = [
            Share(name, total, round(100 * self._size(total) / most, 1), bank, model_id)
            for (name, bank, model_id), total in found.items()
            if keep_empty or total.tokens or total.cost
        ]
        return sorted(shares, key=lambda share: (-share.percent, -share.total.tokens))


def _total(exploration: hooks.ExplorationSpend) -> Total:
    tokens = exploration.input_tokens + exploration.output_tokens
    return Total(tokens, exploration.usd or 0, tokens if exploration.usd is None else 0)
