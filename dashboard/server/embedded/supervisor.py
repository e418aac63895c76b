"""The process that installs, starts and watches the server. `Embedded` starts it, holding the supervisor's lock."""

import contextlib
import http.client
import os
import secrets
import signal
import socket
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from dashboard.server.embedded import locks, model_choice, ports
from dashboard.server.embedded.children import ChildFailed, Children
from dashboard.server.embedded.environment import PREFIX, check_settings, named_provider, server_environment
from dashboard.server.embedded.install import Installation
from dashboard.server.embedded.model_choice import NO_MODEL, ModelChoice
from dashboard.server.embedded.postgres import Postgres
from dashboard.server.embedded.state import EmbeddedError, Phase, RunningModel, ServerFolder, SupervisorState

POLL_SECONDS = 0.2
START_SECONDS = 600
ATTEMPTS = 2
MAX_CRASHES = 5
CRASH_WINDOW_SECONDS = 600


class ShutdownRequested(Exception):
    """The last user has gone, or a signal came."""


class Supervisor:
    def __init__(self, folder: ServerFolder, installation: Installation) -> None:
        self.folder = folder
        self.installation = installation
        self.children = Children(folder, self.pause)
        self.state = SupervisorState()
        self.signalled = False
        self.users_lock: BinaryIO | None = None

    def run(self) -> None:
        outcome = SupervisorState()
        try:
            self.children.stop_orphans()
            check_settings(os.environ)
            self.serve()
        except ShutdownRequested:
            self.report("starting", "Stopping Hindsight")
        except EmbeddedError as error:
            outcome = SupervisorState("failed", str(error), steps=self.state.steps)
        except OSError as error:
            outcome = SupervisorState("failed", f"The embedded server cannot run: {error}", steps=self.state.steps)
        finally:
            self.children.stop_all()
        self.folder.publish(outcome)

    def serve(self) -> None:
        crashes: list[float] = []
        while True:
            url, model = self.start()
            self.state = replace(self.state, run=secrets.token_hex(8), model=model)
            self.report("ready", "Hindsight is running", url)
            if not (dead := self.monitor()):
                self.report("starting", "Restarting Hindsight for a change of model")
                self.children.stop_all()
                continue
            now = time.monotonic()
            crashes = [*(moment for moment in crashes if now - moment < CRASH_WINDOW_SECONDS), now]
            if len(crashes) >= MAX_CRASHES:
                raise self.children.failure(dead[0], f"The embedded server keeps stopping ({MAX_CRASHES} times).")
            self.report("starting", f"The {dead[0]} process stopped; starting it again")
            self.children.stop_all()

    def monitor(self) -> list[str]:
        """Returns the processes that have died, or none when another model is pending."""
        while not (dead := [name for name, child in self.children.running.items() if child.poll() is not None]):
            if model_choice.pending(self.folder):
                break
            self.pause()
            for name in self.children.running:
                self.folder.trim_log(name)
        return dead

    def start(self) -> tuple[str, RunningModel]:
        """With the pending model; failing that, the stored one; failing that, none."""
        pending, stored = model_choice.pending(self.folder), model_choice.stored(self.folder)
        if provider := named_provider(os.environ):
            if pending:
                model_choice.settle(self.folder, pending, keep=True)
            name = ModelChoice(provider, os.environ.get(f"{PREFIX}LLM_MODEL") or "The default model")
            return self.start_with(NO_MODEL), RunningModel("" if provider == "none" else str(name), True)
        self.install()
        model = RunningModel(_name(stored))
        if pending:
            try:
                url = self.start_with(pending, attempts=1)
            except EmbeddedError as error:
                model_choice.settle(self.folder, pending, keep=False)
                problem = f"The server could not run with {pending}, so it went back to {stored}. {error}"
                model = replace(model, outcome="undone", problem=problem)
            else:
                model_choice.settle(self.folder, pending, keep=True)
                return url, RunningModel(_name(pending), outcome="changed")
        try:
            return self.start_with(stored), model
        except EmbeddedError as error:
            if stored == NO_MODEL:
                raise
            # Such as a login that has gone. The memories are still worth reaching.
            problem = f"The server could not run with {stored}, so it runs without a model. {error}"
            return self.start_with(NO_MODEL), RunningModel(outcome="dropped", problem=problem)

    def install(self) -> None:
        self.installation.complete(self.children, lambda step: self.report("installing", step))

    def start_with(self, model: ModelChoice, attempts: int = ATTEMPTS) -> str:
        """A second attempt covers a port lost to another process, and files gone from the installation."""
        for attempt in range(1, attempts + 1):
            self.install()
            try:
                return self.start_processes(model)
            except EmbeddedError as error:
                self.children.stop_all()
                if attempt == attempts:
                    raise
                if isinstance(error, ChildFailed) and "ModuleNotFoundError" in error.output:
                    self.installation.invalidate_packages()
        raise AssertionError("unreachable")

    def start_processes(self, model: ModelChoice) -> str:
        self.report("starting", "Starting the database")
        assert self.installation.postgres
        while (database_port := free_port()) == ports.remembered(self.folder):
            pass
        database_url = Postgres(self.installation.postgres, self.children).start(database_port)

        self.report("starting", "Starting Hindsight (about 20 seconds)")
        old_port, port = ports.remembered(self.folder), ports.claim(self.folder, self.pause)
        if old_port not in (0, port):
            self.report("starting", f"Starting Hindsight on port {port}, because port {old_port} is taken")
        # Hindsight lets the nearest .env above its working folder override everything, so give it an empty one.
        self.folder.write(".env", "")
        token = self.folder.secret("token")
        env = server_environment(
            os.environ, self.installation, port=port, token=token, database_url=database_url, choice=model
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
            steps = (*self.state.steps, detail)[-20:]
            self.state = replace(self.state, phase=phase, detail=detail, url=url, steps=steps)
            self.folder.publish(self.state)

    def pause(self) -> None:
        time.sleep(POLL_SECONDS)
        # Kept until this process ends, so that a newcomer waits for a fresh start and never joins a dying server.
        self.users_lock = locks.take(self.folder.users_lock)
        if self.users_lock or self.signalled:
            raise ShutdownRequested

    def on_signal(self, *_: object) -> None:
        self.signalled = True


def _name(model: ModelChoice) -> str:
    return str(model) if model.provider else ""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((ports.HOST, 0))
        return int(probe.getsockname()[1])


def is_healthy(port: int) -> bool:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=2)) as connection:
        try:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False


if __name__ == "__main__":
    supervisor = Supervisor(ServerFolder(Path(sys.argv[1])), Installation(Path(sys.argv[2])))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, supervisor.on_signal)
    supervisor.run()
