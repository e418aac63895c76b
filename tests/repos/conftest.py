import contextlib

import pytest

from dashboard.repos.scan import scanner
from dashboard.server import connection as connections
from dashboard.server.embedded import Embedded
from tests.repos.machines import Computer
from tests.repos.tenants import Tenant


@pytest.fixture
def computer(tmp_path, settings):
    """An empty machine, which the dashboard in this process takes for its own."""
    it = Computer(tmp_path / "computer")
    settings.AGENT_HOME, settings.AGENT_TMP = it.home, it.tmp
    yield it
    for cache in (scanner._bank_caches, scanner._folders, scanner._last_scan, scanner._locations):
        cache.clear()


@pytest.fixture
def tenant(hindsight, proxy):
    with contextlib.closing(Tenant(hindsight, proxy)) as it:
        yield it


@pytest.fixture
def connection(connect, tenant):
    return connect(tenant)


@pytest.fixture
def embedded_files(tmp_path, monkeypatch):
    """What an embedded server on port 20001 leaves in the data folder. None runs."""
    handle = Embedded(tmp_path / "data")
    handle.token_file.parent.mkdir(parents=True, exist_ok=True)
    handle.token_file.write_text("the-embedded-token")
    handle.token_file.with_name("port").write_text("20001")
    monkeypatch.setattr(connections, "embedded", lambda: handle)
    return handle
