"""Stands in for `systemctl --user` and `launchctl`. It reads the real unit or agent, and runs its command for real.

A service's state is in `manager/NAME` in the home, and a file `deaf` there makes it overlook the unit.
"""

import os
import plistlib
import re
import subprocess
import sys
from pathlib import Path

import psutil

DASHBOARD, REPORTER = "hindsight-dashboard", "hindsight-dashboard-reporter"


def unit_command(file):
    """ExecStart by the rules of systemd.service(5), for a unit that names no variable or specifier."""
    [line] = re.findall(r"^ExecStart=(.*)", file.read_text(), re.M)
    assert not re.search("[%$]", line.replace("%%", "").replace("$$", ""))
    words = [quoted or bare for quoted, bare in re.findall(r'"((?:\\.|[^"\\])*)"|([^\s"\'\\]+)', line)]
    return [re.sub(r'\\(["\\])', r"\1", word).replace("%%", "%").replace("$$", "$") for word in words]


class StandIn:
    def __init__(self, home, name=DASHBOARD):
        self.home, self.state = home, home / "manager" / name
        self.unit = home / f".config/systemd/user/{name}.service"
        self.state.mkdir(parents=True, exist_ok=True)
        self.loaded = self.state / "loaded"

    def process(self):
        try:
            pid, born = (self.state / "process").read_text().split()
            process = psutil.Process(int(pid))
            return process if process.create_time() == float(born) and process.status() != "zombie" else None
        except (OSError, psutil.Error):
            return None

    def start(self, command):
        with (self.state / "log").open("a") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            pid = subprocess.Popen(command, env={}, cwd=self.home, start_new_session=True, **streams).pid
        (self.state / "process").write_text(f"{pid} {psutil.Process(pid).create_time()!r}")

    def stop(self):
        if process := self.process():
            process.terminate()
            while self.process():
                psutil.wait_procs([process], 0.1)
        (self.state / "process").unlink(missing_ok=True)

    def has_failed(self):
        return (self.state / "process").exists() and not self.process()

    def systemctl(self, scope, verb, *_):
        assert scope == "--user"
        unit = self.unit
        if verb == "show":
            known = unit.exists() and not (self.state / "deaf").exists()
            states = ("activating", "auto-restart") if self.has_failed() else ("inactive", "dead")
            active, sub = ("active", "running") if self.process() else states
            print(f"ActiveState={active}\nSubState={sub}\nFragmentPath={unit if known else ''}")
        elif verb == "daemon-reload":
            for each in (StandIn(self.home, name) for name in (DASHBOARD, REPORTER)):
                each.loaded.write_text(each.unit.read_text() if each.unit.exists() else "")
        elif verb == "restart":
            self.stop()
            self.start(unit_command(self.loaded))
        elif verb == "stop":
            self.stop()
        else:
            return verb != "disable"
        return 0

    def launchctl(self, verb, target, file=None):
        if verb == "print" and target.count("/") == 2:
            if not self.loaded.exists():
                return 113
            state, code = "running" if self.process() else "not running", 1 if self.has_failed() else "(never exited)"
            print(
                f"{target} = {{\n\tpath = {self.loaded.read_text()}\n\tstate = {state}\n\tlast exit code = {code}\n}}"
            )
        elif verb == "bootstrap":
            if self.loaded.exists():
                return 5
            self.loaded.write_text(file)
            self.start(plistlib.loads(Path(file).read_bytes())["ProgramArguments"])
        elif verb == "bootout":
            self.stop()
            self.loaded.unlink()
        return 0


if __name__ == "__main__":
    meant = REPORTER if any(REPORTER in Path(word).name for word in sys.argv[2:]) else DASHBOARD
    sys.exit(int(getattr(StandIn(Path(os.environ["HOME"]), meant), sys.argv[1])(*sys.argv[2:])))
