"""The one state of an explored repo and of each of its pages, which every screen shows."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby
from typing import NamedTuple

from django.urls import reverse
from django.utils import timezone

from dashboard.git import refs, urls
from dashboard.hooks import State
from dashboard.jobs.models import Job
from dashboard.mirror import tree_cache
from dashboard.server.connection import Connection
from dashboard.text import count
from explorer.following import tracking, watching
from explorer.models import ExploredPage, Following
from explorer.publishing import records
from explorer.runs import starting

STALLED_AFTER = timedelta(minutes=10)
WAITING, NOT_FOLLOWED = "Waiting for a decision", "Not followed"


class WaitingPage(NamedTuple):
    bank: str
    page_id: str
    placement: int
    name: str


def following_of(record: ExploredPage) -> Following | None:
    following = Following.objects.filter(pk=record.placement_id).first()
    if following:
        following.placement = record.placement
        tracking.look_from_screen(following)
    return following


def branch_name(following: Following) -> str:
    placement = following.placement
    if urls.looks_remote(placement.source):
        return placement.options.get("ref") or "The default branch"
    return refs.short_name(following.ref or "")


def trouble(following: Following) -> str:
    """Why a followed repo is not being kept up, if it is not."""
    if not watching.is_followed(following):
        return ""
    if following.error:
        return following.error
    if following.behind_since and timezone.now() - following.behind_since > STALLED_AFTER:
        explorations = Job.objects.filter(
            kind=starting.KIND, lock=following.placement.identity, status=Job.Status.RUNNING
        )
        if not explorations.exists():
            return "A commit has waited for over ten minutes. Check that a worker is running."
    return ""


def of_repo(following: Following, *, waiting: bool = False) -> State:
    url = reverse("explorer:following", args=[following.pk])
    behind = f"{count(following.behind, 'commit')} behind" if following.behind else "Behind its branch"
    if trouble(following):
        return State("bad", f"{behind}, stuck" if following.behind_since else "Following is stuck", url, "stuck")
    if waiting:
        return State("warn", WAITING, url, "waiting")
    if not watching.is_followed(following):
        is_behind = following.ref and following.behind_since
        return State("off", f"{NOT_FOLLOWED}, {behind.lower()}" if is_behind else NOT_FOLLOWED, url)
    if following.behind_since:
        return State("warn", behind, url, "behind")
    if following.head != following.commit or not following.options:
        return State("busy", "Checking", url)
    return State("ok", "Current", url)


def of_repos(connection: Connection) -> Iterator[tuple[Following, State]]:
    waiting = {page.placement for page in waiting_pages(connection)}
    for following in watching.of_server(connection).order_by("placement__label", "pk"):
        yield following, of_repo(following, waiting=following.pk in waiting)


def of_pages(connection: Connection, bank: str) -> Iterator[tuple[str, State]]:
    repos = {}
    for following in watching.of_server(connection).filter(placement__bank=bank):
        tracking.look_from_screen(following)
        repos[following.pk] = of_repo(following)
    if not repos:
        return
    # A sub-page whose subject is gone holds nothing of the survey's any more.
    surveyed = ExploredPage.objects.filter(placement__in=list(repos)).exclude(digest=records.digest(""))
    rows = surveyed.values_list("page_id", "placement", "conflict", "declined", "kept")
    for page_id, placement, waiting, declined, kept in rows:
        if not (waiting or declined or (kept and repos[placement].tone == "ok")):
            yield page_id, repos[placement]
            continue
        url = reverse("explorer:offer", args=[bank, page_id])
        left = NOT_FOLLOWED if declined else f"{count(kept, 'section')} not followed"
        yield page_id, State("warn", WAITING, url, "waiting") if waiting else State("off", left, url)


def waiting_pages(connection: Connection) -> list[WaitingPage]:
    """Those that wait for a decision and have not been deleted, by bank."""
    waiting = ExploredPage.objects.filter(placement__server=connection.key, conflict=True)
    rows = waiting.order_by("placement__bank", "pk").values_list("placement__bank", "page_id", "placement")
    found = []
    for bank, group in groupby(rows, key=lambda row: row[0]):
        tree = tree_cache.cached(connection, bank)
        found += [
            WaitingPage(bank, page_id, placement, tree.nodes[page_id].name if tree else "")
            for _, page_id, placement in group
            if tree is None or page_id in tree.nodes
        ]
    return found
