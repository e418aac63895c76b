"""The product as a user runs it: its own process, with a scratch home and data folder."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import uuid
from functools import cached_property
from pathlib import Path

import httpx
import psutil

from tests.support.ports import free_port as free_port
from tests.support.servers import BASE_ENV, CHECKOUT
from tests.support.waiting import eventually

PROGRAM = (sys.executable, "-m", "dashboard")
MANAGE = (sys.executable, "manage.py")
ADDRESS = re.compile(r"(?:Dashboard:|development server at) (http://\S+?)/?\s")
_LOGS = tempfile.TemporaryDirectory(prefix="process-logs-")


def environment(folder, server=None, **variables):
    """None of the developer's settings, and no search for servers. Without `server`, the embedded one is used."""
    home = Path(folder, "home")
    home.mkdir(parents=True, exist_ok=True)
    return {
        **{name: value for name, value in BASE_ENV.items() if not name.startswith("XDG_")},
        "HOME": str(home),
        "PYTHONUNBUFFERED": "1",
        "DASHBOARD_DATA_DIR": str(Path(folder, "data")),
        "DASHBOARD_AGENT_TMP": str(Path(folder, "tmp")),
        "DASHBOARD_PROBE_URLS": "",
        **({"HINDSIGHT_API_URL": server.url, "HINDSIGHT_API_TOKEN": server.token} if server else {}),
        **{name: str(value) for name, value in variables.items()},
    }


def command(*arguments, env, program=PROGRAM, cwd=CHECKOUT, **options):
    """Run one command to its end."""
    words = [*program, *map(str, arguments)]
    return subprocess.run(words, env=env, cwd=cwd, capture_output=True, text=True, timeout=600, **options)


class Process:
    """A long-running command, such as `serve` or `worker`. Leaving the `with` block sends Ctrl-C."""

    def __init__(self, *arguments, env, program=PROGRAM, cwd=CHECKOUT, **options):
        self.log_path = Path(_LOGS.name, f"{uuid.uuid4().hex}.log")
        with self.log_path.open("w") as log:
            self.popen = subprocess.Popen(
                [*program, *map(str, arguments)],
                env=env,
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=_heed_ctrl_c,
                **options,
            )
        self.pid = self.popen.pid

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def wait_for(self, pattern):
        """The match of a regular expression in the output, once it is there."""
        eventually(lambda: re.search(pattern, self.log) or self.popen.poll() is not None, 300, f"{pattern} in the log")
        found = re.search(pattern, self.log)
        assert found, f"The process ended with {self.popen.returncode}:\n{self.log}"
        return found

    @cached_property
    def url(self):
        """The dashboard's address without a final slash, once it listens."""
        return self.wait_for(ADDRESS)[1].replace("localhost", "127.0.0.1").replace("0.0.0.0", "127.0.0.1")

    def answers_at(self, port):
        """Wait for a server that does not announce itself."""

        def listening():
            assert self.popen.poll() is None, self.log
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        eventually(listening, 180)
        self.url = f"http://127.0.0.1:{port}"

    @cached_property
    def http(self):
        return httpx.Client(base_url=self.url, trust_env=False, timeout=120)

    def resident_megabytes(self):
        return psutil.Process(self.pid).memory_info().rss / 1e6

    def stop(self):
        if "http" in vars(self):
            self.http.close()
        if self.popen.poll() is None:
            # To the whole group, as a terminal does.
            os.killpg(self.pid, signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self.popen.wait(90)
        self.popen.kill()
        raise AssertionError(f"Ctrl-C did not stop the process:\n{self.log}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


def _heed_ctrl_c():
    # A shell starts background jobs with SIGINT ignored, and children would inherit that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def serve(*arguments, env, **options):
    return Process("serve", "--port", "0", "--no-browser", *arguments, env=env, **options)
