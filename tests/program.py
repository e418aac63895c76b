"""`hindsight-dashboard` as a user runs it: the `program` fixture, which keeps one scratch home for many commands."""

import contextlib
import shutil

from tests.support import processes
from tests.support.servers import CHECKOUT


class Program:
    def __init__(self, folder, database=None):
        self.folder, self.home, self.data, self.tmp = folder, folder / "home", folder / "data", folder / "tmp"
        for each in (self.data, self.tmp):
            each.mkdir(parents=True, exist_ok=True)
        if database:
            shutil.copy(database, self.data)
        self.env = processes.environment(folder, TMPDIR=self.tmp, PYTHONPATH=CHECKOUT)
        self._running = contextlib.ExitStack()

    @classmethod
    def migrated_database(cls, folder):
        """A database to start from, which saves each test its migrations."""
        program = cls(folder)
        done = processes.command("migrate", program=processes.MANAGE, env=program.env)
        assert done.returncode == 0, done.stderr
        return program.data / "dashboard.sqlite3"

    def use(self, server):
        self.env |= {"HINDSIGHT_API_URL": server.url, "HINDSIGHT_API_TOKEN": server.token}
        return self

    def run(self, *args, input=None, **env):
        """Run a command to its end. Returns the CompletedProcess, with text output."""
        return processes.command(*args, input=input or "", env=self.env | env, cwd=self.folder)

    def start(self, *args, **env):
        """Start a command. Its output goes to the file `.log` of the Popen that this returns."""
        return self._start(args, env).popen

    def serve(self, *args, **env):
        """Start the dashboard on a free port. The Popen has its `.url`, without the last slash."""
        process = self._start(("serve", "--port", 0, "--no-browser", *args), env)
        process.popen.url = process.wait_for(processes.ADDRESS)[1]
        return process.popen

    def _start(self, args, env):
        process = self._running.enter_context(processes.Process(*args, env=self.env | env, cwd=self.folder))
        process.popen.log = process.log_path
        return process

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._running.close()
