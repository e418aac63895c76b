import pytest

from dashboard.server import connection as connections
from dashboard.server.embedded import Embedded, ports
from dashboard.server.embedded.state import ServerFolder


@pytest.fixture
def stopped(tmp_path, monkeypatch, db):
    """The folder of an embedded server that has run before, as the dashboard's own. Nothing starts it."""
    folder = ServerFolder(tmp_path / "data/hindsight")
    folder.create()
    folder.secret("token")
    ports.claim(folder, lambda: None)
    handle = Embedded(tmp_path / "data", env={})
    monkeypatch.setattr(handle, "start", lambda: None)
    monkeypatch.setattr(connections, "embedded", lambda: handle)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".hindsight").mkdir()
    return folder
