"""One process's handle on the embedded server: starts it, reports its status and releases it."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dashboard.server.embedded import locks, model_check, model_choice, ports
from dashboard.server.embedded.environment import named_provider
from dashboard.server.embedded.install import Installation
from dashboard.server.embedded.state import EmbeddedError, Phase, RunningModel, ServerFolder, SupervisorState

POLL_SECONDS = 0.2
STOP_SECONDS = 45
IMPORT_ROOT = Path(__file__).parents[3]
STARTING = SupervisorState("starting", "Starting the embedded server")
RESTARTING = SupervisorState("starting", "Restarting Hindsight for a change of model")


@dataclass(frozen=True)
class Status:
    """`log` has the steps, then the installer's output. The fields after it count when the phase is "ready"."""

    phase: Phase
    detail: str = ""
    log: list[str] = field(default_factory=list)
    url: str = ""
    token: str = field(default="", repr=False)
    run: str = ""
    model: RunningModel = field(default_factory=RunningModel)


class Embedded:
    """Thread-safe. The server runs from `start()` until every process that called it has released it or ended.

    Whoever starts the server decides its settings, through `env` (by default this process's environment).
    `advice` gives what a user who has waited for it should be told once it is ready.
    """

    def __init__(
        self, data_dir: Path, *, env: Mapping[str, str] | None = None, advice: Callable[[], Iterable[str]] = tuple
    ) -> None:
        self.advice = advice
        self._env = os.environ if env is None else env
        self._folder = ServerFolder(data_dir.expanduser().resolve() / "hindsight")
        self._install_dir = Path(self._env.get("DASHBOARD_INSTALL_DIR") or self._folder.path / "install").expanduser()
        self._lock = threading.Lock()
        self._monitor_thread: threading.Thread | None = None
        self._released = threading.Event()
        self._wanted = threading.Event()
        self._problem = ""
        self._supervisor: subprocess.Popen[bytes] | None = None

    @property
    def token_file(self) -> Path:
        """Where a user finds the token, to point an agent at this server."""
        return self._folder.path / "token"

    @property
    def token(self) -> str:
        """Empty before the first start."""
        return self._folder.read("token")

    @property
    def is_held(self) -> bool:
        """Whether this process is among the server's users."""
        return self._monitor_thread is not None

    @property
    def port(self) -> int:
        """Its port, whether it runs or not. 0 before the first start."""
        return ports.remembered(self._folder)

    @property
    def former_ports(self) -> list[int]:
        return ports.former(self._folder)

    @property
    def chosen_model(self) -> model_choice.ModelChoice:
        return model_choice.stored(self._folder)

    @property
    def model_is_pinned(self) -> bool:
        """Whether an environment decides the model: this process's, or that of the one which started the server."""
        return bool(named_provider(self._env)) or self.status().model.from_environment

    def try_model(self, model: model_choice.ModelChoice) -> None:
        """Raises EmbeddedError unless the model answers. The server is not involved."""
        model_check.run(self._folder, Installation(self._install_dir.resolve()), self._env, model)

    def change_model(self, model: model_choice.ModelChoice) -> None:
        """Have the server restarted with this model, and return at once. `status().model` tells how that went."""
        model_choice.request(self._folder, model)

    def owns_port(self, host: str, port: int, token: str) -> bool:
        """Whether no other program is, or was last seen, at this loopback address. `token` is not the server's."""
        try:
            return ports.is_ours(self._folder, host, port, token)
        except OSError:
            return False

    def start(self) -> None:
        """Join the running server or have it started, and return at once. After a failure, try again."""
        with self._lock:
            monitoring = self._monitor_thread is not None and self._monitor_thread.is_alive()
            if monitoring and self.status().phase != "failed":
                return
            self._problem = ""
            self._wanted.set()
            if not monitoring:
                self._released.clear()
                self._monitor_thread = threading.Thread(target=self._monitor, name="embedded-server", daemon=True)
                self._monitor_thread.start()
        # Joining a running server takes no time, and the caller's next status() should say "ready".
        deadline = time.monotonic() + POLL_SECONDS
        while self._wanted.is_set() and time.monotonic() < deadline:
            time.sleep(0.002)

    def status(self) -> Status:
        if self._problem:
            return Status("failed", self._problem)
        try:
            state = self._state()
            log = [*state.steps, *(self._folder.tail("install", 5) if state.phase == "installing" else ())]
            token = self.token if state.phase == "ready" else ""
        except OSError as error:
            return Status("failed", self._unusable(error))
        return Status(state.phase, state.detail, log, state.url, token, state.run, state.model)

    def wait(
        self, on_progress: Callable[[str], object] | None = None, on_poll: Callable[[Status], object] | None = None
    ) -> Status:
        """Start the server if need be and block until it is ready.

        `on_progress` gets each new step and then the advice; `on_poll` gets every status that is seen meanwhile.
        """
        if self._monitor_thread is None:
            self.start()
        told = ""
        while (status := self.status()).phase != "ready":
            if status.phase in ("failed", "stopped"):
                raise EmbeddedError(status.detail or "The embedded server was stopped before it was ready.")
            if on_progress and status.detail != told:
                on_progress(told := status.detail)
            if on_poll:
                on_poll(status)
            time.sleep(POLL_SECONDS)
        if on_progress:
            for line in self.advice():
                on_progress(line)
        return status

    def release(self) -> None:
        """Let go. The last user waits here until the server's processes are gone."""
        with self._lock:
            if self._monitor_thread is None:
                return
            self._released.set()
            self._monitor_thread.join()
            self._monitor_thread = None
            self._wanted.clear()
            deadline = time.monotonic() + STOP_SECONDS
            while not self._problem and self._supervised() and time.monotonic() < deadline:
                if self._has_other_users():
                    return
                time.sleep(0.05)
            if self._supervisor and not self._supervised():
                self._supervisor.wait()

    def _state(self) -> SupervisorState:
        if self._wanted.is_set():
            return STARTING
        # Read first: the supervisor has left "ready" by the time that it settles a choice.
        pending = model_choice.pending(self._folder)
        supervised, state = self._supervised(), self._folder.state()
        if supervised and pending and state.phase == "ready":
            return RESTARTING
        if state.phase == "failed" or (supervised and state.phase != "stopped"):
            return state
        return STARTING if self._monitor_thread else SupervisorState()

    def _supervised(self) -> bool:
        lock = self._folder.supervisor_lock
        return lock.exists() and not locks.is_free(lock, shared=True)

    def _has_other_users(self) -> bool:
        lock = self._folder.users_lock
        return not locks.is_free(lock) and locks.is_free(lock, shared=True)

    def _monitor(self) -> None:
        """Hold the users' lock, and see to it that there is a supervisor."""
        try:
            if not locks.SUPPORTED:
                raise EmbeddedError("The embedded server needs Linux, macOS or WSL. Set HINDSIGHT_API_URL to a server.")
            self._folder.create()
            while not (lease := locks.take(self._folder.users_lock, shared=True)):
                if self._released.wait(POLL_SECONDS):
                    return
            with lease:
                while True:
                    self._ensure_supervisor()
                    if self._released.wait(POLL_SECONDS):
                        return
        except EmbeddedError as error:
            self._problem = str(error)
        except OSError as error:
            self._problem = self._unusable(error)
        finally:
            self._wanted.clear()

    def _ensure_supervisor(self) -> None:
        if self._supervisor and (code := self._supervisor.poll()) is not None:
            self._supervisor = None
            if code > 0:
                said = " ".join(self._folder.tail("supervisor", 2))
                raise EmbeddedError(f"The embedded server's supervisor crashed: {said}")
        wanted = self._wanted.is_set()
        if self._supervised():
            if wanted and self._folder.state().phase != "failed":
                self._wanted.clear()
            return
        if self._folder.state().phase == "failed" and not wanted:
            return
        if lock := locks.take(self._folder.supervisor_lock):
            self._folder.publish(STARTING)
            with lock, self._folder.open_log("supervisor") as log:
                # Its own session keeps a terminal's Ctrl-C from stopping a server that others still use.
                self._supervisor = subprocess.Popen(
                    [sys.executable, "-m", f"{__package__}.supervisor", self._folder.path, self._install_dir.resolve()],
                    cwd=IMPORT_ROOT,
                    env=self._env,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=[lock.fileno()],
                    start_new_session=True,
                )
            self._wanted.clear()

    def _unusable(self, error: OSError) -> str:
        return f"The embedded server cannot use {self._folder.path}: {error.strerror}. Check DASHBOARD_DATA_DIR."
