"""The real hindsight-cursor package against the real server."""

import json
import os
import subprocess
import sys

from dashboard.repos.reports.report_json import summary
from dashboard.repos.scan import scanner
from tests.repos.machines import link, verdicts, words
from tests.support.waiting import eventually


class Cursor:
    """Calls the hooks that the package registered, as the editor does."""

    def __init__(self, computer, repo):
        self.computer, self.repo = computer, repo
        self.env = {"HOME": str(computer.home), "PATH": f"{os.path.dirname(sys.executable)}:/usr/bin:/bin"}

    def run(self, command, **options):
        subprocess.run(command, cwd=self.repo, env=self.env, check=True, capture_output=True, text=True, **options)

    def configure(self, url, token):
        config = {"hindsightApiUrl": url, "hindsightApiToken": token, "dynamicBankId": True}
        self.computer.write("home/.hindsight/cursor.json", config)

    def hook(self, name, session):
        turns = [("user", "Where do refunds live?"), ("assistant", "Refunds are handled in billing/refunds.py.")]
        lines = [json.dumps({"role": role, "content": text}) for role, text in turns]
        transcript = self.computer.write(f"{session}.jsonl", "\n".join(lines))
        event = {"hook_event_name": name, "conversation_id": session, "transcript_path": str(transcript)}
        [registered] = json.loads((self.repo / ".cursor/hooks.json").read_text())["hooks"][name]
        self.run(registered["command"].split(), input=json.dumps({**event, "workspace_roots": [str(self.repo)]}))

    def session(self, name):
        for hook in ("sessionStart", "stop", "sessionEnd"):
            self.hook(hook, name)


def test_cursor_is_healthy_then_fails_with_a_wrong_key_then_recovers(client, computer, tenant, connection):
    def status():
        return summary(scanner.scan(connection))

    cursor = Cursor(computer, computer.repo("src/my café"))
    cursor.configure(tenant.url, tenant.token)
    cursor.run([sys.executable, "-m", "hindsight_cursor.cli", "init", "--no-mcp"])
    assert verdicts(status()) == [("my café", "cursor", "waiting")]

    cursor.session("first")
    eventually(lambda: verdicts(status()) == [("my café", "cursor", "healthy")], 120, "the retain to be stored")
    assert [status()["agents"][0]["bank"]] == tenant.banks() == ["cursor::my%20caf%C3%A9"]

    cursor.configure(tenant.url, "a-wrong-key")
    cursor.session("second")
    failing = status()
    assert verdicts(failing) == [("my café", "cursor", "failing")]
    assert "rejected the plugin's token (401)" in words(failing)
    assert "a-wrong-key" not in words(failing)

    cursor.hook("stop", "third")  # Overwrites the failed retain with a skip.
    assert "Recall and retain fail" in words(status())

    cursor.configure(tenant.url, tenant.token)
    cursor.session("fourth")
    eventually(lambda: verdicts(status()) == [("my café", "cursor", "healthy")], 120, "the set-up to recover")

    # The third session never started, and only the fourth found memories.
    totals = client.get(link(connection, "my café") + "activity/", headers={"accept": "application/json"}).json()[
        "totals"
    ]
    assert [*totals.values()] == [3, 1, None, None, None, ["sessions", "given_memory"]]
