"""A user with a scratch home, whose `systemctl` and `launchctl` never are the machine's own."""

import json
import shlex
import shutil
import sys

import pytest

from tests.service import stand_in
from tests.support import processes
from tests.support.servers import CHECKOUT

ODD = """it's 100% "$HOME" %h \\n café; 汇率"""


class User:
    def __init__(self, folder, database):
        self.folder, self.home, self.data, self.bin = folder, folder / "home", folder / ODD, folder / "bin"
        for each in (self.data, self.bin):
            each.mkdir(parents=True)
        shutil.copy(database, self.data)
        self.env = processes.environment(folder, DASHBOARD_DATA_DIR=self.data, PYTHONPATH=CHECKOUT)
        self.env["PATH"] = f"{self.bin}:{self.env['PATH']}"
        self.manager, self.port, self.program = stand_in.StandIn(self.home), processes.free_port(), None
        self.unit = self.home / ".config/systemd/user/hindsight-dashboard.service"
        self.reporter = stand_in.StandIn(self.home, stand_in.REPORTER)
        self.has("systemd", answering=False)

    def has(self, manager, *, answering=True):
        self.kind = manager
        for name in ("systemctl", "launchctl"):
            line = shlex.join(["exec", sys.executable, stand_in.__file__, name]) + ' "$@"' if answering else "exit 1"
            (self.bin / name).write_text(f"#!/bin/sh\n{line}\n")
            (self.bin / name).chmod(0o755)

    def use(self, server):
        self.env |= {"HINDSIGHT_API_URL": server.url, "HINDSIGHT_API_TOKEN": server.token}

    def run(self, *arguments, **env):
        program = self.program or [sys.executable, "-m", "tests.service.as_if", self.kind]
        return processes.command("service", *arguments, program=program, env=self.env | env, cwd=self.folder)

    def report(self, *arguments, status=0, **env):
        done = self.run(*arguments, "--json", **env)
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout)

    def install(self, *arguments, **options):
        return self.report("install", "--port", self.port, *arguments, **options)

    def files(self):
        everything = [*self.home.rglob("*"), *self.data.glob("service*"), *self.data.glob("reporter*")]
        return {path: path.read_bytes() for path in everything if path.is_file() and "manager" not in path.parts}


@pytest.fixture
def user(tmp_path, _migrated):
    it = User(tmp_path / "user", _migrated)
    yield it
    it.manager.stop()
    it.reporter.stop()
