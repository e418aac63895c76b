"""What explorations add to the other apps' screens."""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any

from django.db.models import Max
from django.dispatch import receiver
from django.urls import reverse

from dashboard import hooks
from dashboard.mirror import signals, tree_cache
from dashboard.repos import explorations
from dashboard.repos.connect import hooks as connecting
from dashboard.server.connection import Connection
from explorer.citations import links
from explorer.models import Exploration, ExploredPage, Placement


@hooks.exploration_spend.register
def spend(connection: Connection, since: datetime) -> Iterator[hooks.ExplorationSpend]:
    paid = Exploration.objects.on(connection).filter(job__created_at__gte=since, spend__has_key="usd")
    for each in paid.select_related("job").only("bank", "spend", "job__created_at"):
        spent = each.spent
        if spent.responses:
            yield hooks.ExplorationSpend(
                bank=each.bank,
                at=each.job.created_at,
                model=spent.model,
                input_tokens=spent.input_tokens,
                output_tokens=spent.output_tokens,
                usd=spent.usd if spent.priced else None,
                url=each.get_absolute_url(),
            )


@explorations.hook.register
def explored_repos(connection: Connection) -> Iterator[explorations.Exploration]:
    real = Exploration.objects.on(connection).filter(options__dry_run=False)
    newest = Exploration.objects.filter(pk__in=real.values("identity", "bank").annotate(last=Max("pk")).values("last"))
    for each in newest.select_related("job").only("source", "bank", "job__status", "job__created_at").order_by("-pk"):
        job = each.job
        yield explorations.Exploration(each.source, each.bank, job.status, job.created_at, each.get_absolute_url())


@connecting.page_banks.register
def page_banks(connection: Connection) -> Iterator[tuple[str, str]]:
    yield from Placement.objects.on(connection).order_by("-pk").values_list("source", "bank")


@connecting.git_log.register
def commit_messages(connection: Connection, folder: Path, limit: int) -> Iterator[str]:
    from explorer.git import commit_log

    yield commit_log.read(connection, folder, limit)


@hooks.code_links.register
def citation_links(connection: Connection, bank: str, page_id: str) -> Iterator[Callable[[str], str | None]]:
    if record := ExploredPage.find(connection, bank, page_id):
        viewer = reverse("explorer:page_code", args=[bank, page_id])
        yield links.linker(record.placement, record.commit, record.cited, viewer)


@hooks.attention.register
def waiting_offers(connection: Connection) -> Iterator[hooks.Attention]:
    conflicts = ExploredPage.objects.filter(placement__server=connection.key, conflict=True)
    rows = conflicts.order_by("placement__bank", "pk").values_list("placement__bank", "page_id")
    for bank, group in groupby(rows, key=lambda row: row[0]):
        tree = tree_cache.cached(connection, bank)
        if waiting := [page_id for _, page_id in group if tree is None or page_id in tree.nodes]:
            count = "a page" if len(waiting) == 1 else f"{len(waiting)} pages"
            text = f"An exploration has newer text for {count} that a person or the server has changed."
            yield hooks.Attention("warn", text, bank, reverse("explorer:offer", args=[bank, waiting[0]]), "Compare")


@receiver(signals.bank_deleted)
def _bank_deleted(connection: Connection, bank: str, **_: Any) -> None:
    Placement.objects.on(connection, bank).delete()
