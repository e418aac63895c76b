"""What explorations add to the other apps' screens."""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import groupby

from django.db.models import Max
from django.urls import reverse

from dashboard import hooks
from dashboard.mirror import tree_cache
from dashboard.repos import explorations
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
def explored_repos(connection: Connection) -> Iterator[explorations.ExplorationSummary]:
    real = Exploration.objects.on(connection).filter(options__dry_run=False)
    newest = Exploration.objects.filter(pk__in=real.values("identity", "bank").annotate(last=Max("pk")).values("last"))
    placed = set(Placement.objects.on(connection).values_list("identity", "bank"))
    needed = ("source", "identity", "bank", "options", "job__status", "job__created_at")
    for each in newest.select_related("job").only(*needed).order_by("-pk"):
        yield explorations.ExplorationSummary(
            repo=each.source,
            bank=each.bank,
            status=each.job.status,
            at=each.job.created_at,
            url=each.get_absolute_url(),
            identity=each.identity,
            has_pages=(each.identity, each.bank) in placed,
            exclude=tuple(each.chosen.exclude),
        )


@hooks.code_links.register
def citation_links(connection: Connection, bank: str, page_id: str) -> Iterator[Callable[[str], str | None]]:
    if record := ExploredPage.find(connection, bank, page_id):
        viewer = reverse("explorer:page_code", args=[bank, page_id])
        yield links.linker(record.placement, record.commit, record.cited, viewer)


@hooks.attention.register
def waiting_offers(connection: Connection) -> Iterator[hooks.Attention]:
    conflicts = ExploredPage.objects.filter(placement__in=Placement.objects.on(connection), conflict=True)
    rows = conflicts.order_by("placement__bank", "pk").values_list("placement__bank", "page_id")
    for bank, group in groupby(rows, key=lambda row: row[0]):
        tree = tree_cache.cached(connection, bank)
        if waiting := [page_id for _, page_id in group if tree is None or page_id in tree.nodes]:
            count = "a page" if len(waiting) == 1 else f"{len(waiting)} pages"
            text = f"An exploration has newer text for {count} that a person or the server has changed."
            yield hooks.Attention("warn", text, bank, reverse("explorer:offer", args=[bank, waiting[0]]), "Compare")
