import pytest

from dashboard.server.embedded import Embedded, EmbeddedError
from tests.support import servers


def test_a_failed_install_names_its_cause_hides_the_password_and_can_be_tried_again(tmp_path, proxy):
    proxy.status(404)
    index = proxy.url.replace("://", "://me:hunter2secret@")
    env = {"HOME": str(tmp_path), "PIP_CONFIG_FILE": "/dev/null", "PIP_INDEX_URL": f"{index}/simple"}
    handle = Embedded(tmp_path / "data", env=env)
    try:
        for _ in range(2):
            proxy.requests.clear()
            handle.start()
            with pytest.raises(EmbeddedError, match=r"packages could not be installed.*install\.log") as failure:
                handle.wait()
            assert "hunter2secret" not in str(failure.value)
            assert proxy.seen("^/simple/")
    finally:
        handle.release()
    assert not servers.embedded_processes(tmp_path / "data")


def test_a_data_folder_that_cannot_be_used_is_named(tmp_path):
    (tmp_path / "hindsight").write_text("a file in the way")
    handle = Embedded(tmp_path, env={})
    with pytest.raises(EmbeddedError, match="Check DASHBOARD_DATA_DIR"):
        handle.wait()
    handle.release()
