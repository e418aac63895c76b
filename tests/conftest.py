"""Fixtures that wire the dashboard to a test server. The servers themselves come from tests/support."""

import threading

import pytest
from django import db
from hypothesis import settings as hypothesis

from dashboard.jobs import scheduler
from dashboard.jobs.models import Job
from dashboard.server import connection as connections
from dashboard.server import discovery
from tests.program import Program

pytest_plugins = ["tests.support.fixtures", "tests.support.tiers"]

hypothesis.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_server_by_accident(monkeypatch):
    """A test that names no server gets a URL that the client refuses, instead of installing the embedded one."""
    monkeypatch.setattr(discovery, "EMBEDDED", discovery.Candidate("probe", "no test server was named", "none:"))
    connections.reset()


@pytest.fixture
def connect(transactional_db, settings):
    """Points the dashboard at a server or a proxy, and returns its Connection: connect(hindsight_llm)."""
    made = []

    def to(server):
        settings.HINDSIGHT_API_URL, settings.HINDSIGHT_API_TOKEN = server.url, server.token
        connections.reset()
        made.append(connections.current())
        return made[-1]

    yield to
    for each in made:
        each.client.close()


@pytest.fixture
def connection(connect, hindsight):
    return connect(hindsight)


def _run_queued():
    jobs = list(Job.objects.filter(status=Job.Status.QUEUED).order_by("pk"))
    for job in jobs:
        scheduler.run_job(job.pk)
        job.refresh_from_db()
    return jobs


@pytest.fixture
def run_jobs(transactional_db):
    """Runs the jobs that are queued now, in this thread, and returns their rows."""
    return _run_queued


@pytest.fixture
def site(live_server, transactional_db):
    """The URL of the dashboard, served from this process with a worker, for browsers. Ask for `connection` too."""
    finished = threading.Event()

    def work():
        while not finished.wait(0.1):
            _run_queued()
        db.connection.close()

    worker = threading.Thread(target=work)
    worker.start()
    yield live_server.url
    finished.set()
    worker.join()


@pytest.fixture(scope="session")
def _migrated(tmp_path_factory):
    return Program.migrated_database(tmp_path_factory.mktemp("migrated"))


@pytest.fixture
def program(tmp_path, _migrated):
    """The real command in processes of its own, with a scratch home and data folder. See tests/program.py."""
    with Program(tmp_path / "program", _migrated) as it:
        yield it
