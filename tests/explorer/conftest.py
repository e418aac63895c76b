import os

import pytest

from tests.explorer import agents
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
