"""The stored report. Every screen reads it from here, so none waits for a file or for the server."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.urls import reverse

from dashboard import hooks
from dashboard.plugins.files import text_of
from dashboard.plugins.machine import Machine
from dashboard.repos.models import RepoStatus, Scan
from dashboard.repos.reports import progress
from dashboard.repos.reports.report import ScanReport
from dashboard.repos.reports.report_json import summary
from dashboard.repos.scan.event_store import digest
from dashboard.server.connection import Connection


@dataclass(frozen=True)
class RepoLink:
    name: str
    key: str
    verdict: str

    @property
    def url(self) -> str:
        return reverse("repos:repo", args=[self.key])


def _home() -> str:
    return text_of(str(Machine.at().home), 1000)


def scan_of(connection: Connection) -> Scan:
    return Scan.objects.defer("positions", "summary").get_or_create(server=connection.key, home=_home())[0]


def rows_of(connection: Connection) -> QuerySet[RepoStatus]:
    return RepoStatus.objects.filter(scan__server=connection.key, scan__home=_home()).order_by("rank")


def row_of(connection: Connection, key: str) -> RepoStatus:
    if row := rows_of(connection).filter(key=key).first():
        return row
    raise Http404("No such repo is on the list. Its folder may have been removed.")


def overview_of(connection: Connection) -> dict[str, Any]:
    return Scan.objects.on(connection).filter(home=_home()).values_list("overview", flat=True).first() or {}


def repos_by_bank(connection: Connection) -> dict[str, list[RepoLink]]:
    found = defaultdict(list)
    for key, name, verdict, banks in (
        rows_of(connection).exclude(name="").values_list("key", "name", "verdict", "banks")
    ):
        for bank in banks:
            found[bank].append(RepoLink(name, key, verdict))
    return dict(found)


def only_repos(connection: Connection) -> dict[str, RepoLink]:
    """The repo that each bank stands for: the one whose main bank it is, unless there are several."""
    return _only_repos(rows_of(connection))


def only_repo_of(connection: Connection, bank: str) -> RepoLink | None:
    return _only_repos(rows_of(connection).filter(words__contains=text_of(bank).casefold())).get(bank)


def name_of(connection: Connection, bank: str) -> str:
    """That of the repo that the bank stands for, or else the bank's id."""
    repo = only_repo_of(connection, bank)
    return repo.name if repo else bank


def _only_repos(rows: QuerySet[RepoStatus]) -> dict[str, RepoLink]:
    found = defaultdict(list)
    for name, key, verdict, banks in rows.exclude(name="").values_list("name", "key", "verdict", "banks"):
        if banks:
            found[banks[0]].append(RepoLink(name, key, verdict))
    return {bank: links[0] for bank, links in found.items() if len(links) == 1}


def page_states(connection: Connection) -> dict[str, hooks.State]:
    """By a repo's identity and bank. Read for each screen, since a stored scan could disagree with the pages."""
    return hooks.worst((f"{each.identity} {each.bank}", each.state) for each in hooks.repo_states.collect(connection))


def store(stored_scan: Scan, report: ScanReport) -> None:
    """Writes only the rows that changed."""
    rows = RepoStatus.objects.filter(scan=stored_scan)
    stored = dict(rows.values_list("key", "digest"))
    changed = []
    for rank, repo in enumerate(report.repos):
        if stored.pop(repo.key, None) == (fingerprint := digest((rank, repo))):
            continue
        data = _storable(asdict(repo))
        banks = [*dict.fromkeys(filter(None, [data["bank"], *(agent["bank"] for agent in data["agents"])]))]
        words = " ".join([data["name"] or repo.key, data["path"], *banks, *(a["label"] for a in data["agents"])])
        row = RepoStatus(
            scan=stored_scan, key=repo.key, rank=rank, name=data["name"], path=data["path"], verdict=repo.verdict
        )
        row.banks, row.words, row.digest, row.report = banks, words.casefold(), fingerprint, data
        changed.append(row)
    overview = {
        "counts": Counter(repo.verdict for repo in report.repos),
        "server_error": report.server_error,
        "notices": report.notices,
        "unused": [asdict(agent) for agent in report.unused],
        "attention": [*_attention(report)],
        "progress": progress.of(report),
    }
    fields = ["rank", "name", "path", "verdict", "banks", "words", "digest", "report"]
    with transaction.atomic():
        RepoStatus.objects.bulk_create(
            changed, 100, update_conflicts=True, update_fields=fields, unique_fields=["scan", "key"]
        )
        for key in stored:
            rows.filter(key=key).delete()
        Scan.objects.filter(pk=stored_scan.pk).update(
            scanned_at=report.at,
            overview=_storable(overview),
            summary=json.dumps(summary(report), cls=DjangoJSONEncoder),
        )


def _attention(report: ScanReport) -> list[dict[str, str]]:
    """What the home page should point to. Repos that fail for one reason make one entry."""
    failing = defaultdict(list)
    entries = []
    for repo in report.repos:
        for agent in repo.agents:
            if agent.verdict == "failing" and not agent.shared:
                failing[agent.label, agent.cause].append((repo, agent))
        for risk in repo.warnings:
            if risk.kind == "untagged":
                entries.append(
                    {"level": "warn", "text": risk.text, "bank": risk.bank, "key": repo.key, "remedy": "Tag"}
                )
    for (label, cause), group in failing.items():
        (repo, agent), more = group[0], f" and {len(group) - 1} more" * (len(group) > 1)
        text = f"{label}{f' in {repo.name}{more}' if repo.name else ''}: {cause.partition('. ')[0].rstrip('.')}."
        entries.append({"level": "bad", "text": text, "bank": agent.bank, "key": repo.key, "remedy": "Fix"})
    return sorted(entries, key=lambda entry: entry["level"])[:20]


def _storable(value: Any) -> Any:
    """A folder's name can hold bytes that are no text, which neither a database nor a page can take."""
    if isinstance(value, dict):
        return {name: _storable(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_storable(item) for item in value]
    return text_of(value, 5000) if isinstance(value, str) else value
