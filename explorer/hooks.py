"""What explorations add to the other apps' screens."""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import groupby

from django.db.models import Max
from django.urls import reverse
from django.utils import timezone

from dashboard import hooks
from dashboard.repos import explorations
from dashboard.server.connection import Connection
from dashboard.text import count
from explorer import descriptions
from explorer.citations import links
from explorer.following import states, watching
from explorer.models import Exploration, ExploredPage, Following, Placement
from explorer.publishing import records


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
        yield links.linker(record.placement.remote, records.commits_cited(record), record.placement.pushed, viewer)


hooks.page_states.register(states.of_pages)
hooks.descriptions.register(descriptions.of_banks)


@hooks.repo_states.register
def repo_states(connection: Connection) -> Iterator[hooks.RepoState]:
    for following, state in states.of_repos(connection):
        yield hooks.RepoState(following.placement.identity, following.placement.bank, state)


@hooks.attention.register
def stuck_following(connection: Connection) -> Iterator[hooks.Attention]:
    for following, cause, url in _not_current(connection):
        if cause:
            text = f"The pages of {following.placement.label} are not being kept up. {cause}"
            yield hooks.Attention("bad", text, following.placement.bank, url, "See why")


@hooks.failures.register
def stalled_following(connection: Connection) -> Iterator[hooks.Failure]:
    for following, cause, url in _not_current(connection):
        # Overdue with no cause, it is being tried again, and has not recovered yet.
        overdue = following.behind_since and timezone.now() - following.behind_since > states.STALLED_AFTER
        if cause or (overdue and watching.is_followed(following)):
            subject = f"Following {following.placement.label} in {following.placement.bank}"
            fix = "Fix the cause and update its pages, or stop following it."
            yield hooks.Failure(f"following:{following.pk}", subject, cause, fix, url, in_doubt=not cause)


@hooks.gone.register
def ended_following(connection: Connection, key: str) -> Iterator[str]:
    if key.startswith("following:"):
        following = watching.of_server(connection).filter(pk=int(key.removeprefix("following:"))).first()
        if not (following and watching.is_followed(following)):
            yield "The repo is no longer followed."


def _not_current(connection: Connection) -> Iterator[tuple[Following, str, str]]:
    """Each with why it is stuck, if it is, and its screen."""
    for following in watching.of_server(connection).exclude(error="", behind_since=None):
        yield following, states.trouble(following), reverse("explorer:following", args=[following.pk])


@hooks.attention.register
def waiting_decisions(connection: Connection) -> Iterator[hooks.Attention]:
    for bank, group in groupby(states.waiting_pages(connection), key=lambda page: page.bank):
        first, *others = group
        named = f"“{first.name}”" if first.name else "A page"
        pages = f"{named} and {count(len(others), 'other')} wait" if others else f"{named} waits"
        text = f"{pages} for a decision, since the survey could not be merged with what was written there."
        yield hooks.Attention("warn", text, bank, reverse("explorer:offer", args=[bank, first.page_id]), "Decide")
