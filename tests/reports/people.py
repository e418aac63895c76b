"""Accounts that report, and reports to send."""

import json

from django.test import Client
from django.utils import timezone

from dashboard import __version__
from dashboard.access import accounts, tokens
from dashboard.repos.scan import scanner
from dashboard.repos.team.composing import compose

JSON_ONLY = {"Accept": "application/json"}


class Person:
    def __init__(self, name, role="viewer", token_role="reporter"):
        self.user = accounts.create(name, role)
        self.token = tokens.issue(self.user, "laptop", token_role, None)
        self.browser = Client()
        self.browser.force_login(self.user)

    def send(self, body):
        script = Client(headers={"Authorization": f"Bearer {self.token}"}, enforce_csrf_checks=True)
        body = body if isinstance(body, bytes | str) else json.dumps(body)
        return script.post("/team/reports/", body, content_type="application/json")

    def report(self, *agents, **more):
        return self.send(report(*agents, **more))

    def report_on(self, computer):
        response = self.send(compose(scanner.read_once(computer.machine), repeats=True).model_dump_json())
        assert response.status_code == 200, response.text

    def status(self):
        return self.browser.get("/repos/", headers=JSON_ONLY).json()

    def rows(self):
        return sorted((row["person"], row["repo"], row["verdict"]) for row in self.status()["agents"] if row["person"])


def agent(repo="shop", verdict="failing", session="", **more):
    """With a session, one that only the bank can confirm."""
    retain = {"at": timezone.now().isoformat(), "session": session}
    evidence = {"provable": True, "retain": retain} if session else {}
    return {
        "repo": repo,
        "remote": f"example.com/acme/{repo}",
        "bank": f"coding-agent::{repo}",
        "agent": "claude-code",
        "plugin": "coding-agents",
        "verdict": "unconfirmed" if session else verdict,
        "cause": "The server rejected the token.",
        "fix": "Set `apiToken`.",
        "evidence": evidence,
    } | more


def report(*agents, at=None, machine=1, **more):
    return {
        "format": 1,
        "release": __version__,
        "machine": {"id": f"{machine:016x}", "name": f"laptop-{machine}"},
        "sent_at": (at or timezone.now()).isoformat(),
        "repeats": True,
        "agents": agents,
    } | more
