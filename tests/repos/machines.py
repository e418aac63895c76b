"""Developers' machines for tests: recorded ones, and ones built a file at a time.

Each file in samples/ holds what a real plugin wrote when its hooks were fed a short session (`files`, as under
/home/dev and /tmp), and what the server held afterwards (`banks`). Tokens are fake; prose is taken out. The
unified8-* files come from release 0.4.1, altered to log and behave as the source of 0.8 reads.
"""

import json
import os
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

from dashboard.plugins.machine import Machine
from dashboard.repos.reports import report_store
from dashboard.repos.reports.report_json import summary
from dashboard.repos.scan import scanner

SAMPLES = Path(__file__).parent / "samples"
RECORDED_URL = "http://127.0.0.1:8888"
NEW_LOG = ".hindsight/coding-agents-logs/diag.jsonl"
SECRETS = ("hsk_FAKE", "invoice totals", "Invoice totals", "Totals: cents", "rounding test", "Example memory")


def stamp(**ago):
    return (datetime.now(UTC) - timedelta(**ago)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Computer:
    def __init__(self, folder):
        self.folder, self.home, self.tmp = folder, folder / "home", folder / "tmp"
        self.home.mkdir(parents=True, exist_ok=True)
        self.tmp.mkdir(exist_ok=True)
        self.machine = Machine.at(self.home, self.tmp)
        self.event_log = self.machine.event_log

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def unpack(self, sample, url=RECORDED_URL):
        """Lay a sample out as if it were recorded two hours ago against `url`, and return its banks."""
        then = datetime.now(UTC) - timedelta(hours=2)
        text = (SAMPLES / f"{sample}.json").read_text().replace(RECORDED_URL, url)
        text = text.replace("2026-12-25T05", f"{then:%Y-%m-%dT%H}").replace("2026-12-25 05", f"{then:%Y-%m-%d %H}")
        recorded = json.loads(text)
        for name, content in recorded["files"].items():
            self.write(name, content).chmod(0o755)
        return recorded.get("banks", {})

    def unified(self, url=RECORDED_URL, version="", **config):
        if version:
            self.write("home/.hindsight/coding-agents/package.json", {"version": version})
            self.event_log = self.home / NEW_LOG if version >= "0.5" else self.event_log
        script = self.write("home/.hindsight/coding-agents/dist/claude-hook.js", "")
        self.write("home/.claude/settings.json", {"hooks": {"Stop": [{"hooks": [{"command": f'node "{script}"'}]}]}})
        return self.write("home/.hindsight/coding-agent.json", {"serverMode": "self-hosted", "apiUrl": url, **config})

    def log(self, event, at=None, harness="claude-code", **fields):
        self.event_log.parent.mkdir(parents=True, exist_ok=True)
        with self.event_log.open("a") as log:
            print(json.dumps({"ts": at or stamp(), "harness": harness, "event": event, **fields}), file=log)

    def session(self, name, folder, bank, at=None, retained=True):
        """A session of the unified plugin, as its hooks record it."""
        self.write(f"tmp/hindsight-claude-code/{name}.root", str(folder))
        self.log("session_start", at, bank=bank, cold=False)
        if retained:
            self.write(f"tmp/hindsight-claude-code/{name}.retain.json", {"turns": 4, "bank": bank})
            self.log("retain_ok", at, session=name, turns=4)

    def git(self, folder, *arguments):
        identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
        done = subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def repo(self, name):
        folder = self.home / name
        folder.mkdir(parents=True, exist_ok=True)
        self.git(folder, "init", "-q")
        self.commit(folder)
        return folder

    def commit(self, folder):
        self.git(folder, "commit", "-q", "--allow-empty", "-m", "Work")
        return self.git(folder, "rev-parse", "HEAD")

    def status(self, connection=None):
        return summary(scanner.scan_once(self.machine, connection))


def age(path, **ago):
    os.utime(path, ((datetime.now(UTC) - timedelta(**ago)).timestamp(),) * 2)


def link(connection, name):
    return f"/repos/{report_store.rows_of(connection).get(name=name).key}/"


def verdicts(status):
    return [(agent["repo"], agent["agent"], agent["verdict"]) for agent in status["agents"]]


def warnings(status):
    return sorted((warning["repo"], warning["kind"]) for warning in status["warnings"])


def words(status):
    return json.dumps(status, default=str, ensure_ascii=False)


def conversation(session, harness="claude-code", **more):
    return {"document_id": f"conversation:{session}", "tags": ["source:chat", f"harness:{harness}"], **more}
