"""The embedded server's PostgreSQL: loopback only, with a generated password."""

import contextlib
import os
import shutil
import sys
from pathlib import Path

import psutil

from dashboard.server.embedded import unprivileged
from dashboard.server.embedded.children import Children

USER = "hindsight"
OPTIONS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    # The one zone that needs no time zone files, which slim systems lack.
    "timezone": "GMT",
    "log_timezone": "GMT",
    "work_mem": "32MB",
    "maintenance_work_mem": "256MB",
    # A container's /dev/shm is too small for parallel queries.
    "max_parallel_workers": "0",
    "jit": "off",
}


class Postgres:
    def __init__(self, home: Path, children: Children) -> None:
        self.bin = home / "bin"
        self.children = children
        self.folder = children.folder
        self.env = {"PATH": os.defpath, "LD_LIBRARY_PATH": str(home / "lib")}
        self.prefix = unprivileged.command_prefix([self.bin, self.folder.path])

    def start(self, port: int) -> str:
        """Start the database, creating it first if need be, and return its URL."""
        password = self.folder.secret("database-password")
        if not self.folder.database.exists():
            self._create(password)
        # Copies and volume mounts loosen the mode, and PostgreSQL insists on it.
        self.folder.database.chmod(0o700)
        unprivileged.hand_over(self.folder.database)
        self._forget_dead_owner()
        options = [f"--{name}={value}" for name, value in OPTIONS.items()]
        command = [*self.prefix, str(self.bin / "postgres"), "-D", str(self.folder.database), "-p", str(port), *options]
        pid = str(self.children.start("postgres", command, self.env).pid)

        def ready() -> bool:
            lines = self._pid_file()
            return lines[0] == pid and lines[-1] == "ready"

        self.children.wait_until("postgres", ready, "PostgreSQL did not start.")
        return f"postgresql://{USER}:{password}@127.0.0.1:{port}/postgres"

    def _create(self, password: str) -> None:
        """Built aside and moved into place, so a database folder that exists is whole."""
        draft = self.folder.path / "database.new"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        (draft / "password").write_text(password)
        unprivileged.hand_over(draft)
        locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        command = [*self.prefix, str(self.bin / "initdb"), f"--pgdata={draft / 'data'}", f"--username={USER}"]
        command += [f"--pwfile={draft / 'password'}", "--auth=scram-sha-256", "--encoding=UTF8", f"--locale={locale}"]
        if not self.children.run("postgres", command, self.env):
            raise self.children.failure("postgres", "The database could not be created.")
        (draft / "data").rename(self.folder.database)
        shutil.rmtree(draft)

    def _pid_file(self) -> list[str]:
        return self.folder.read("database/postmaster.pid").split("\n")

    def _forget_dead_owner(self) -> None:
        """PostgreSQL will not start while any process has its old id, be that a zombie or a stranger after a reboot."""
        with contextlib.suppress(ValueError, psutil.Error):
            if Path(psutil.Process(int(self._pid_file()[0])).cwd()) == self.folder.database:
                return
        (self.folder.database / "postmaster.pid").unlink(missing_ok=True)
