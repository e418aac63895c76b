"""`hindsight-dashboard` as a user runs it."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from tests.support.waiting import eventually

CHECKOUT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "dashboard"]


class Program:
    def __init__(self, folder, database=None):
        self.folder, self.home, self.data, self.tmp = folder, folder / "home", folder / "data", folder / "tmp"
        for each in (self.home, self.data, self.tmp):
            each.mkdir(parents=True, exist_ok=True)
        if database:
            shutil.copy(database, self.data)
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "TMPDIR": str(self.tmp),
            "PYTHONPATH": str(CHECKOUT),
            "DASHBOARD_DATA_DIR": str(self.data),
            "DASHBOARD_PROBE_URLS": "",
        }
        self.processes = []

    @classmethod
    def migrated_database(cls, folder):
        """A database to start from, which saves each test its migrations."""
        program = cls(folder)
        subprocess.run([sys.executable, CHECKOUT / "manage.py", "migrate", "-v0"], env=program.env, check=True)
        return program.data / "dashboard.sqlite3"

    def use(self, server):
        self.env |= {"HINDSIGHT_API_URL": server.url, "HINDSIGHT_API_TOKEN": server.token}
        return self

    def run(self, *args, input=None, **env):
        """Run a command to its end. Returns the CompletedProcess, with text output."""
        command = [*COMMAND, *map(str, args)]
        return subprocess.run(
            command, input=input or "", env=self.env | env, cwd=self.folder, capture_output=True, text=True, timeout=600
        )

    def start(self, *args, **env):
        """Start a command. Its output goes to the file `.log` of the process that this returns."""
        log = self.folder / f"{len(self.processes)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*COMMAND, *map(str, args)],
                env=self.env | env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        process.log = log
        self.processes.append(process)
        return process

    def serve(self, *args, **env):
        """Start the dashboard on a free port. The process has its `.url`, without the last slash."""
        process = self.start("serve", "--port", 0, "--no-browser", *args, **env)

        def announced():
            assert process.poll() is None, process.log.read_text()
            return re.search(r"Dashboard: (\S+)/", process.log.read_text())

        eventually(announced, 180, "the dashboard to start")
        process.url = announced()[1]
        return process

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.processes:
            process.send_signal(signal.SIGTERM)
            try:
                process.wait(60)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
