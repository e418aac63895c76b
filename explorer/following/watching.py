"""The round that looks at every explored repo, and queues an update for those that need one. It calls no server."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from dashboard.git import urls
from dashboard.jobs import queue
from dashboard.jobs.models import Job
from dashboard.server.connection import Connection
from explorer.following import backlog, tracking
from explorer.models import Following
from explorer.runs import starting

KIND = "explore.follow"
#: A burst of commits makes one update: it starts once the branch has rested, or the first commit has waited long.
REST, LONGEST_WAIT = timedelta(seconds=8), timedelta(seconds=35)
FIRST_RETRY, LAST_RETRY = timedelta(seconds=10), timedelta(minutes=5)
#: Of folders, and of git URLs. A remote that hangs then holds up no local commit.
UPDATES_AT_ONCE = 2


def of_server(connection: Connection) -> QuerySet[Following]:
    return Following.objects.filter(placement__server=connection.key).select_related("placement")


def watch(connection: Connection) -> None:
    due = []
    for following in of_server(connection):
        is_remote = urls.looks_remote(following.placement.source)
        # Each worker has its own clone, so only the one that has just fetched knows where the branch is.
        if not is_remote:
            tracking.look_if_moved(following)
        if is_followed(following) and _is_due(following, is_remote):
            due.append(following)
    if not due:
        return
    active = Job.objects.on(connection).filter(status__in=Job.ACTIVE)
    explored = set(active.filter(kind=starting.KIND, args__options__dry_run=False).values_list("lock", flat=True))
    updating = dict(active.filter(kind=KIND).values_list("lock", "args__remote"))
    for following in sorted(due, key=lambda each: each.tried_at.timestamp() if each.tried_at else 0):
        placement = following.placement
        is_remote = urls.looks_remote(placement.source)
        is_busy = placement.identity in explored or str(following.pk) in updating
        if not is_busy and [*updating.values()].count(is_remote) < UPDATES_AT_ONCE:
            submit(connection, following)
            updating[str(following.pk)] = is_remote


def is_followed(following: Following) -> bool:
    return following.ref != "" and following.placement.options.get("follow", True)


def submit(connection: Connection, following: Following, user: str = "") -> None:
    """Queue an update, unless one is under way. Only a repo's latest is kept."""
    placement, lock = following.placement, str(following.pk)
    Job.objects.on(connection).filter(kind=KIND, lock=lock).exclude(status__in=Job.ACTIVE).delete()
    args = {"placement": following.pk, "remote": urls.looks_remote(placement.source)}
    with suppress(queue.AlreadyRunning):
        queue.submit(
            KIND, connection, args, bank=placement.bank, title=f"Updating {placement.label}", lock=lock, user=user
        )


def _is_due(following: Following, is_remote: bool) -> bool:
    now = timezone.now()
    waited = now - following.tried_at if following.tried_at else timedelta.max
    if following.failures:
        return waited >= min(FIRST_RETRY * 2 ** min(following.failures - 1, 10), LAST_RETRY)
    if is_remote and waited >= timedelta(seconds=settings.FOLLOW_FETCH_SECONDS):
        return True
    if following.behind_since and following.moved_at:
        return now - following.moved_at >= REST or now - following.behind_since >= LONGEST_WAIT
    return bool(following.error) or backlog.is_due(following, following.placement.chosen)
