from collections import Counter

from dashboard.jobs import registry
from dashboard.jobs.running import Run
from dashboard.server.connection import Connection
from explorer.agents import workspace
from explorer.following import watching
from explorer.git import remotes
from explorer.models import Exploration
from explorer.runs import child_process, starting, waiting

KEPT_FOR_A_REPO = 5


# Not repeatable: it may have spent money. The jobs are kept because they are the record of that.
@registry.job(starting.KIND, queue="explore", keep_days=None)
def explore(run: Run) -> None:
    # The scheduler sends every queued job again now and then. A child has yet to join the server, so it cannot tell.
    if run.job.step == Exploration.WAITING and not child_process.is_child:
        waiting.step_aside(run)
    if not child_process.is_child and child_process.is_wanted():
        child_process.execute(run)
    else:
        from explorer.runs import pipeline

        workspace.sweep()
        pipeline.explore(run)


# In the short queue, where it does not wait behind agents. The watcher queues it again for as long as it is due.
@registry.job(watching.KIND)
def follow(run: Run) -> None:
    from explorer.following import job

    job.follow(run)


@registry.periodic(3)
def watch_branches(connection: Connection) -> None:
    watching.watch(connection)


@registry.periodic(2)
def publish_waiting(connection: Connection) -> None:
    waiting.resume(connection)


@registry.periodic(3600)
def prune(connection: Connection) -> None:
    workspace.sweep()
    remotes.prune()
    # The newest findings of each kind are what a later exploration inherits, so dry runs are counted apart.
    for field in ("draft", "findings"):
        rows = Exploration.objects.filter(**{f"{field}__isnull": False}).order_by("-pk")
        seen: Counter[tuple[object, ...]] = Counter()
        for pk, *kind in list(rows.values_list("pk", "server", "identity", "bank", "path", "options__dry_run")):
            seen[tuple(kind)] += 1
            if seen[tuple(kind)] > KEPT_FOR_A_REPO:
                Exploration.objects.filter(pk=pk).update(**{field: None})
