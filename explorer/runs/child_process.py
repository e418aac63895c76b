"""Running an exploration in a process of its own.

A worker may be a thread of the web process. Parsers and model libraries would leave it hundreds of megabytes larger
for good, hold up its requests, and take it along if they crashed.
"""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from dashboard.jobs import running
from dashboard.jobs.models import Job
from dashboard.problems import Problem
from dashboard.server import connection, discovery
from explorer.processes import guarded

_START = "from explorer.runs.child_start import main; main()"

#: Whether this process is one of those.
is_child = False


def is_wanted() -> bool:
    """A command is a process of its own already."""
    from celery import current_task

    return bool(current_task) and os.name == "posix"


def execute(run: running.Run) -> None:
    """The child updates the job's row, notices a cancel and records the end. The parent only makes sure it ends."""
    paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
    # -P keeps the working folder, which may be the very repo, off the module path.
    command = [sys.executable, "-P", "-c", _START]
    request = {"job": run.job.pk, "attempt": run.job.attempt, "server": asdict(run.connection.candidate)}
    worker = subprocess.Popen(command, env=env, stdin=subprocess.PIPE, start_new_session=True)
    with guarded(worker):
        assert worker.stdin
        # Through a pipe, since it holds the server's token.
        with suppress(BrokenPipeError), worker.stdin:
            worker.stdin.write(json.dumps(request).encode())
        while worker.poll() is None and not running.stopping.is_set():
            with suppress(subprocess.TimeoutExpired):
                worker.wait(0.2)
    # The attempt stays ours: a job that went back into the queue may already be running under the next.
    run.job.refresh_from_db(fields=["result"])
    if running.stopping.is_set():
        raise running.Interrupted
    if Job.objects.filter(pk=run.job.pk, status=Job.Status.RUNNING, attempt=run.job.attempt).exists():
        killed = " The system may have run out of memory." * (worker.returncode == -signal.SIGKILL)
        raise Problem(f"The exploring process ended unexpectedly, with code {worker.returncode}.{killed}")


def child() -> None:
    global is_child
    is_child = True
    signal.signal(signal.SIGTERM, lambda *_: running.stopping.set())
    request = json.load(sys.stdin)
    job = Job.objects.get(pk=request["job"], attempt=request["attempt"])
    try:
        running.Run(job, connection.Connection(discovery.Candidate(**request["server"]))).execute()
    finally:
        connection.release()
