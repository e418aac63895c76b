"""The list on the home page, from our own database: repos by name, then the banks that no repo uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Max
from django.urls import reverse

from dashboard import hooks
from dashboard.banks import overview
from dashboard.mirror import bank_list
from dashboard.mirror.models import PageCopy
from dashboard.repos.reports import report_store
from dashboard.server.connection import Connection


@dataclass(frozen=True)
class RepoRow:
    repo: dict[str, Any]  # A stored `RepoReport`.
    url: str
    description: hooks.Description | None
    shares_bank: bool
    pages: int
    written_at: datetime | None
    state: hooks.State | None
    used_at: datetime | None
    has_activity: bool


@dataclass(frozen=True)
class Rows:
    repos: list[RepoRow]
    banks: list[tuple[overview.BankRow, datetime | None]]  # Each with when a page of it was last written.


def matching(connection: Connection, query: str) -> list[tuple[str, str]]:
    """In order, ("repo", key) and ("bank", id) for all that hold every word."""
    listed = report_store.rows_of(connection).exclude(name="").values_list("name", "key", "words", "banks")
    repos = sorted(listed, key=lambda row: row[0].casefold())
    used = {bank for *_, banks in repos for bank in banks}
    words = query.casefold().split()
    return [
        *(("repo", key) for _, key, known_as, _ in repos if all(word in known_as for word in words)),
        *(("bank", bank) for bank in overview.matching(connection, query, "recent", {}, {}) if bank not in used),
    ]


def load(connection: Connection, shown: Sequence[tuple[str, str]], attention: list[hooks.Attention]) -> Rows:
    keys, banks = ([name for kind, name in shown if kind == wanted] for wanted in ("repo", "bank"))
    stored = dict(report_store.rows_of(connection).filter(key__in=keys).values_list("key", "report"))
    reports = [stored[key] for key in keys if key in stored]  # A scan may have dropped one since.
    theirs = [report["bank"] for report in reports]
    existing = bank_list.with_screens(connection, theirs)
    pages = dict(hooks.page_counts.collect(connection))
    copies = PageCopy.objects.on(connection).filter(bank__in=[*theirs, *banks])
    written = dict(copies.values_list("bank").annotate(Max("stamp")))
    alone = report_store.only_repos(connection) if reports else {}
    states = report_store.page_states(connection) if reports else {}
    described = {(each.identity, each.bank): each for each in hooks.descriptions.collect(connection, theirs)}

    def row(report: dict[str, Any]) -> RepoRow:
        bank, identity = report["bank"], (report["exploration"] or {}).get("identity", "")
        about, count = described.get((identity, bank)), pages.get(bank, report["pages"] or 0)
        if bank not in existing:
            url = reverse("repos:wiki", args=[report["key"]])
        elif about and about.first_page:
            url, count = reverse("pages:page", args=[bank, about.first_page]), about.pages
        else:
            url = reverse("pages:bank", args=[bank])
        return RepoRow(
            repo=report,
            url=url,
            description=about,
            shares_bank=bank in existing and bank not in alone,
            pages=count,
            written_at=written.get(bank),
            state=states.get(f"{identity} {bank}"),
            used_at=max(filter(None, (report["recall_at"], report["retain_at"])), default=None),
            has_activity=any(day["recalls"] or day["retains"] or day["failures"] for day in report["days"]),
        )

    loose = overview.rows(connection, banks, pages, {}, attention) if banks else []
    return Rows([*map(row, reports)], [(each, written.get(each.bank)) for each in loose])
