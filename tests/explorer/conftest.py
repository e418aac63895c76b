import os
from datetime import timedelta

import pytest

from dashboard.server import connection as connections
from explorer.following import watching
from explorer.git import sources
from explorer.runs import starting
from explorer.runs.options import Options
from tests.explorer import agents
from tests.explorer.repos import SHOP, Repo
from tests.explorer.scripted import ScriptedModel


@pytest.fixture(autouse=True)
def no_agents_of_this_machine(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", agents.without_agents(tmp_path / "tools"))


@pytest.fixture
def scripted():
    model = ScriptedModel()
    yield model
    model.close()


@pytest.fixture
def agent_home(tmp_path):
    (tmp_path / "agent-home").mkdir()
    return tmp_path / "agent-home"


@pytest.fixture
def log_in(monkeypatch, scripted, agent_home):
    """Clears the environment, then sets up one runner against the scripted model."""

    def log_in(runner):
        env = agents.environment(runner, scripted.url, agent_home)
        for name in list(os.environ):
            if not name.startswith(("PYTEST", "DJANGO", "DASHBOARD_DATA", "DATABASE")):
                monkeypatch.delenv(name)
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        return env

    return log_in


@pytest.fixture
def shop(tmp_path):
    return Repo(tmp_path / "code" / "shop", SHOP)


@pytest.fixture
def explore(connection, bank):
    """Runs an exploration to its end with just these options, none remembered, and returns its row."""

    def explore(repo, bank=bank, on_step=lambda step: None, **options):
        (order,) = starting.args_for([sources.resolve(str(repo))], bank, Options(**options))
        return starting.run_now(connections.current(), order, on_step)

    return explore


@pytest.fixture
def published(hindsight, bank):
    """The bank's pages by name, as any Hindsight client sees them."""

    def published(bank=bank):
        nodes = hindsight.client.knowledge.tree(bank)
        folders = {node.id: f"{node.name}/" for node in nodes if node.kind == "folder"}
        pages = [node for node in nodes if node.kind == "page"]
        found = {folders.get(n.parent_id, "") + n.name: hindsight.client.knowledge.page(bank, n.id) for n in pages}
        assert len(found) == len(pages)
        return found

    return published


@pytest.fixture
def rounds(monkeypatch, run_jobs):
    """One round of the watcher and the jobs that it queues, which are returned. Nothing waits for a branch to rest."""
    for wait in ("REST", "FIRST_RETRY"):
        monkeypatch.setattr(watching, wait, timedelta(0))

    def rounds(connection):
        watching.watch(connection)
        return run_jobs()

    return rounds
