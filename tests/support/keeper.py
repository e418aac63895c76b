"""Keeps the test servers and the scripted model running between test runs, which saves each run their start.

Set TEST_KEEP_SERVERS to a folder and the first run starts this process. `servers.json` in that folder has the
addresses, the tokens and this process's id; end the process, and the servers stop.
"""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from dashboard.server.embedded import locks
from tests.support import servers
from tests.support.model import ModelServer
from tests.support.waiting import eventually

FOLDER = os.environ.get("TEST_KEEP_SERVERS")


def addresses():
    """What `servers.json` holds, starting the keeper first if none is running."""
    folder = Path(FOLDER).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    listing = folder / "servers.json"
    if lock := locks.take(folder / "keeper.lock"):
        listing.unlink(missing_ok=True)
        with lock, (folder / "keeper.log").open("w") as log:
            subprocess.Popen(
                [sys.executable, "-m", __name__, folder],
                cwd=servers.CHECKOUT,
                env={**servers.BASE_ENV, "TEST_INSTALL_DIR": str(servers.INSTALL_DIR)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                start_new_session=True,
            )
    eventually(lambda: listing.exists() or locks.is_free(folder / "keeper.lock"), 900, "the kept servers")
    assert listing.exists(), (folder / "keeper.log").read_text()
    return json.loads(listing.read_text())


def keep(folder):
    model = ModelServer()
    handles = {
        "hindsight": servers.embedded(folder / "plain"),
        "hindsight_llm": servers.embedded(folder / "llm", model.url),
    }
    listing = {"pid": os.getpid(), "model": model.url}
    for handle in handles.values():
        handle.start()
    for name, handle in handles.items():
        status = handle.wait(print)
        listing[name] = {"url": status.url, "token": status.token}
    draft = folder / "servers.draft"
    draft.touch(0o600)
    draft.write_text(json.dumps(listing, indent=2))
    draft.replace(folder / "servers.json")
    signal.pause()


if __name__ == "__main__":
    keep(Path(sys.argv[1]))
