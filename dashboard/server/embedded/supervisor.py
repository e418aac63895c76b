"""The process that installs, starts and watches the server. `Embedded` starts it, holding the supervisor's lock."""

import contextlib
import http.client
import os
import signal
import socket
import sys
import time
from pathlib import Path
from typing import BinaryIO

from dashboard.server.embedded import locks, ports
from dashboard.server.embedded.children import Children
from dashboard.server.embedded.environment import check_settings, server_environment
from dashboard.server.embedded.install import Installation
from dashboard.server.embedded.postgres import Postgres
from dashboard.server.embedded.state import EmbeddedError, Folder, Phase, State

POLL_SECONDS = 0.2
START_SECONDS = 600
ATTEMPTS = 2
MAX_CRASHES = 5
CRASH_WINDOW_SECONDS = 600


class Dismissed(Exception):
    """Nobody needs the server any more."""


class Supervisor:
    def __init__(self, folder: Folder, installation: Installation) -> None:
        self.folder = folder
        self.installation = installation
        self.children = Children(folder, self.pause)
        self.state = State()
        self.signalled = False
        self.closed_door: BinaryIO | None = None

    def run(self) -> None:
        outcome = State()
        try:
            self.children.stop_orphans()
            check_settings(os.environ)
            self.serve()
        except Dismissed:
            self.report("starting", "Stopping Hindsight")
        except EmbeddedError as error:
            outcome = State("failed", str(error), steps=self.state.steps)
        except OSError as error:
            outcome = State("failed", f"The embedded server cannot run: {error}", steps=self.state.steps)
        finally:
            self.children.stop_all()
        self.folder.publish(outcome)

    def serve(self) -> None:
        crashes: list[float] = []
        while True:
            self.report("ready", "Hindsight is running", self.start())
            while not (dead := [name for name, child in self.children.running.items() if child.poll() is not None]):
                self.pause()
                for name in self.children.running:
                    self.folder.trim_log(name)
            now = time.monotonic()
            crashes = [*(moment for moment in crashes if now - moment < CRASH_WINDOW_SECONDS), now]
            if len(crashes) >= MAX_CRASHES:
                raise self.children.failure(dead[0], f"The embedded server keeps stopping ({MAX_CRASHES} times).")
            self.report("starting", f"The {dead[0]} process stopped; starting it again")
            self.children.stop_all()

    def start(self) -> str:
        """A second attempt covers a port lost to another process, and files gone from the installation."""
        for attempt in range(1, ATTEMPTS + 1):
            self.installation.complete(self.children, lambda step: self.report("installing", step))
            try:
                return self.start_processes()
            except EmbeddedError as error:
                if attempt == ATTEMPTS:
                    raise
                self.children.stop_all()
                if "ModuleNotFoundError" in str(error):
                    self.installation.damaged()
        raise AssertionError("unreachable")

    def start_processes(self) -> str:
        self.report("starting", "Starting the database")
        assert self.installation.postgres
        while (database_port := free_port()) == ports.remembered(self.folder):
            pass
        database_url = Postgres(self.installation.postgres, self.children).start(database_port)

        self.report("starting", "Starting Hindsight (about 20 seconds)")
        port = ports.claim(self.folder, self.pause)
        # Hindsight lets the nearest .env above its working folder override everything, so give it an empty one.
        self.folder.write(".env", "")
        env = server_environment(
            os.environ, self.installation, port=port, token=self.folder.secret("token"), database_url=database_url
        )
        self.children.start("hindsight", [self.installation.python, "-I", "-u", "-m", "hindsight_api.main"], env)
        deadline = time.monotonic() + START_SECONDS

        def ready() -> bool:
            if time.monotonic() > deadline:
                raise self.children.failure("hindsight", f"Hindsight did not answer within {START_SECONDS} seconds.")
            return is_healthy(port)

        self.children.wait_until("hindsight", ready, "Hindsight did not start.")
        return f"http://127.0.0.1:{port}"

    def report(self, phase: Phase, detail: str, url: str = "") -> None:
        if detail != self.state.detail:
            self.state = State(phase, detail, url, (*self.state.steps, detail)[-20:])
            self.folder.publish(self.state)

    def pause(self) -> None:
        time.sleep(POLL_SECONDS)
        # Kept until this process ends, so that a newcomer waits for a fresh start and never joins a dying server.
        self.closed_door = locks.take(self.folder.users_lock)
        if self.closed_door or self.signalled:
            raise Dismissed

    def on_signal(self, *_: object) -> None:
        self.signalled = True


def free_port(preferred: int = 0) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", preferred))
        except (OSError, OverflowError):
            probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def is_healthy(port: int) -> bool:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=2)) as connection:
        try:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False


if __name__ == "__main__":
    supervisor = Supervisor(Folder(Path(sys.argv[1])), Installation(Path(sys.argv[2])))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, supervisor.on_signal)
    supervisor.run()
