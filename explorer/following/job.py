"""The job that updates a followed repo. What is cheap runs in the worker, and a survey in a process of its own."""

from dataclasses import replace

from django.utils import timezone

from dashboard.git import urls
from dashboard.git.errors import GitError
from dashboard.hindsight import errors
from dashboard.jobs.models import Job
from dashboard.jobs.running import Run
from dashboard.problems import Problem, explain
from dashboard.text import printable
from explorer.following import backlog, tracking, watching
from explorer.git import reading
from explorer.models import Following
from explorer.runs import child_process

FETCH_SECONDS = 300


def follow(run: Run) -> None:
    following = watching.of_server(run.connection).filter(pk=run.args["placement"]).first()
    if following is None:
        return
    try:
        if child_process.is_child:
            _update(run, following)
        elif _prepare(run, following):
            if child_process.is_wanted():
                child_process.execute(run)
                if run.job.status != Job.Status.DONE:
                    return
            else:
                _update(run, following)
    except Exception as error:
        cause = explain(error) or "The dashboard hit a bug. Its log has the details."
        tracking.save(following, error=printable(cause))
        raise
    tracking.save(following, error="", failures=0)


def _prepare(run: Run, following: Following) -> bool:
    """Whether there is work to do. A try counts as failed until it has ended well, so that a kill counts too."""
    placement, options = following.placement, following.placement.chosen
    failures = following.failures + 1
    tracking.save(following, tried_at=timezone.now(), failures=failures)
    if urls.looks_remote(placement.source):
        reading.latest(placement.source, replace(options, max_seconds=FETCH_SECONDS), run.check)
    try:
        tracking.look(following)
        if not backlog.is_due(following, options):
            return False
        if not run.connection.client.banks.exists(placement.bank):
            raise Problem(f"The bank {placement.bank} is no longer on the server.")
        if run.connection.client.abilities().llm is not False or options.path:
            tracking.save(following, log_revision=backlog.log_revision(following.head, options))
    except (GitError, errors.HindsightError):
        # Asking again costs next to nothing, so the wait stays short.
        tracking.save(following, failures=min(failures, 2))
        raise
    tracking.save(following, failures=failures)
    return backlog.is_due(following, options)


def _update(run: Run, following: Following) -> None:
    from explorer.following import updating

    updating.update(run, following)
