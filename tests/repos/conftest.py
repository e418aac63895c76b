import contextlib

import pytest

from dashboard.repos import scanning
from tests.repos.machines import Computer
from tests.repos.tenants import Tenant


@pytest.fixture
def computer(tmp_path, settings):
    """An empty machine, which the dashboard in this process takes for its own."""
    it = Computer(tmp_path / "computer")
    settings.AGENT_HOME, settings.AGENT_TMP = it.home, it.tmp
    yield it
    for cache in (scanning._evidence, scanning._folders, scanning._last_scan):
        cache.clear()


@pytest.fixture
def tenant(hindsight, proxy):
    with contextlib.closing(Tenant(hindsight, proxy)) as it:
        yield it


@pytest.fixture
def connection(connect, tenant):
    return connect(tenant)
