import subprocess
import sys
import threading
from datetime import timedelta

import pytest
from django import db
from django.utils import timezone

from dashboard.jobs import leases, processes, queue, registry, running, scheduler
from dashboard.jobs.models import Job, Lease
from dashboard.problems import Problem


@pytest.fixture
def kind(monkeypatch):
    monkeypatch.setattr(registry, "job_types", dict(registry.job_types))
    return lambda function, **options: registry.job("test", **options)(function)


@pytest.fixture
def dead_process():
    child = subprocess.Popen([sys.executable, "-c", ""])
    child.wait()
    return f"{processes.own_name().rpartition(' ')[0]} {child.pid}"


def test_a_job_delivered_to_several_workers_runs_once(connection, kind):
    runs = []
    kind(lambda run: runs.append(run.args) or {"answer": 1})
    job = queue.submit("test", connection, {"n": 7})

    def deliver():
        scheduler.run_job(job.pk)
        db.connection.close()

    workers = [threading.Thread(target=deliver) for _ in range(6)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    job.refresh_from_db()
    assert (runs, job.status, job.result) == ([{"n": 7}], "done", {"answer": 1})


def test_a_failed_job_keeps_its_cause_and_what_it_had_saved(client, connection, kind, run_jobs):
    def work(run):
        run.save(found=3)
        raise Problem("The folder is <gone>.")

    kind(work)
    queue.submit("test", connection)
    (job,) = run_jobs()
    assert (job.status, job.result) == ("failed", {"found": 3})
    assert "The folder is &lt;gone&gt;." in client.get(job.get_absolute_url()).text


def test_cancel_stops_a_running_job_at_its_next_step(client, connection, kind, run_jobs):
    def work(run):
        run.step("First")
        assert "First" in client.get(f"/jobs/{run.job.pk}/progress/").text
        client.post(f"/jobs/{run.job.pk}/cancel/")
        run.step("Second")
        run.save(overran=True)

    kind(work)
    queue.submit("test", connection)
    (job,) = run_jobs()
    assert (job.status, job.result) == ("cancelled", {})


def test_jobs_that_share_a_lock_never_overlap(connection, kind, run_jobs):
    kind(lambda run: None)
    queue.submit("test", connection, lock="repo")
    with pytest.raises(queue.AlreadyRunning):
        queue.submit("test", connection, lock="repo")
    run_jobs()
    assert queue.submit("test", connection, lock="repo").active


@pytest.mark.parametrize(("repeatable", "status"), [(True, "queued"), (False, "interrupted")])
@pytest.mark.parametrize("where", ["here", "elsewhere"])
def test_only_free_work_is_repeated_after_its_worker_dies(connection, kind, dead_process, where, repeatable, status):
    kind(lambda run: None, repeatable=repeatable)
    job = running.claim(queue.submit("test", connection).pk)
    scheduler.recover()
    assert Job.objects.get().status == "running"
    silent = {"worker": "another machine 1", "heartbeat_at": timezone.now() - timedelta(minutes=5)}
    Job.objects.update(**{"worker": dead_process} if where == "here" else silent)
    scheduler.recover()
    job.refresh_from_db()
    assert job.status == status


def test_a_worker_that_lost_its_job_stops_and_writes_nothing(connection, kind, run_jobs):
    def work(run):
        running.abandon(run.job)
        running.claim(run.job.pk)
        run.save(late=True)
        run.step("Too late")

    kind(work, repeatable=True)
    queue.submit("test", connection)
    (job,) = run_jobs()
    assert (job.status, job.attempt, job.result, job.step) == ("running", 2, {}, "")


def test_a_lease_has_one_holder_until_it_dies(transactional_db, dead_process):
    with leases.hold("name", 600) as first:
        with leases.hold("name", 600) as second:
            assert (first, second) == (True, False)
        Lease.objects.update(holder=f"token {dead_process}")
        with leases.hold("name", 600) as third:
            assert third


def test_a_periodic_task_whose_container_died_is_locked_for_under_a_minute(connection, monkeypatch):
    ends = []
    task = registry.PeriodicTask(lambda _: ends.append(Lease.objects.get(name__startswith="periodic test").until), 10)
    monkeypatch.setitem(registry.periodic_tasks, "test", task)
    scheduler.run_periodic("test")
    assert ends[0] < timezone.now() + timedelta(minutes=1)
