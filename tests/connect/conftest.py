import pytest

from dashboard.repos.connect import maintenance, plans
from dashboard.server import connection as connections
from explorer.git import sources
from explorer.runs import starting
from explorer.runs.options import Options
from tests.explorer.repos import SHOP, Repo
from tests.repos.conftest import computer  # noqa: F401


@pytest.fixture
def new_repo(computer, connection, new_bank):  # noqa: F811
    """Makes a repo whose usual bank, `.bank`, no other test has."""

    def make(name="shop"):
        bank = new_bank(f"coding-agent::{name}")
        repo = Repo(computer.home / "src" / bank.partition("::")[2], SHOP)
        repo.bank = bank
        return repo

    yield make
    maintenance._last_maintained.clear()


@pytest.fixture
def explore():
    def run(repo, bank="", **options):
        (order,) = starting.args_for([sources.resolve(str(repo))], bank, Options(**options))
        exploration = starting.run_now(connections.current(), order, lambda step: None)
        assert exploration.status == "done", exploration.job.error

    return run


@pytest.fixture
def connect_agent():
    """Plans and applies, as a yes does, and returns the plan."""

    def run(agent, person=None):
        connection = connections.current()
        plan = plans.for_agent(connection, *plans.prepare(connection, agent), person)
        plans.apply(connection, plan)
        return plan

    return run
