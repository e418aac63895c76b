import os
import re
import time

import pytest
from django.test import Client

from dashboard.repos.scan import scanner
from dashboard.server import connection as connections
from dashboard.server.embedded import Status
from tests.access.conftest import as_role, login_on  # noqa: F401
from tests.banks.conftest import Screen
from tests.explorer.repos import SHOP, Repo
from tests.repos.machines import conversation, stamp

BANK = "coding-agent::shop"


def ticked(screen):
    return re.findall(r"(Add a repo|Connect an agent|See its first memory) : done", screen.text)


def remember(computer, tenant):
    computer.unified(tenant.url)
    computer.session("s", computer.repo("src/shop"), BANK)
    tenant.retain(BANK, conversation("s"))


def test_each_step_is_ticked_by_what_happened(look, client, computer, tenant):
    assert ticked(look()) == []
    repo = Repo(computer.home / "src/shop", SHOP).path
    client.post("/explore/", {"repo": str(repo), "runner": "static"})
    assert ticked(Screen(client.get("/"))) == ["Add a repo"]

    computer.unified("https://elsewhere.example.com", disabled=True)
    home = look()
    assert ticked(home) == ["Add a repo"]
    assert "Claude Code:" in home
    computer.unified("https://elsewhere.example.com")
    home = look()
    assert ticked(home) == ["Add a repo"]
    assert "Claude Code: It uses another server" in home
    computer.unified(tenant.url)
    assert ticked(look()) == ["Add a repo", "Connect an agent"]

    # A hook that says it retained proves nothing until the bank holds the conversation.
    computer.session("s", repo, BANK)
    assert "See its first memory" not in ticked(look())
    tenant.retain(BANK, conversation("s"))
    home = look()
    assert len(ticked(home)) == 3
    assert "Claude Code retained a session in shop" in home
    assert home.links_to(f"/banks/{BANK}/documents/conversation:s/")

    computer.log("retain_failed", session="s", error="POST -> 401 Unauthorized")
    home = look()
    assert ticked(home) == ["Add a repo", "See its first memory"]
    assert "Your agent remembers" not in home

    assert "of 3 done" not in Screen(Client().get("/"))
    assert "of 3 done" not in Screen(client.post("/first-steps/hide/", follow=True))


def test_somebody_whose_agents_remember_already_is_not_led_through_them(look, computer, tenant):
    remember(computer, tenant)
    assert "of 3 done" not in look()


def test_hidden_steps_leave_the_next_step(look, client, computer):
    client.post("/first-steps/hide/")
    home = look()
    assert "of 3 done" not in home
    assert "No repos yet" in home
    assert home.links_to("/explore/")


def test_a_viewer_gets_no_steps(as_role, computer, connection):  # noqa: F811
    home = Screen(as_role("viewer").get("/"))
    assert "No repos yet" in home
    assert not home.links_to("/explore/")


@pytest.mark.parametrize(("phase", "said"), [("installing", "You can add a repo"), ("failed", "did not start")])
def test_the_steps_show_before_the_embedded_server_runs(client, computer, connection, monkeypatch, phase, said):
    def not_yet(self):
        raise connections.ServerStarting(Status(phase=phase, detail="Fetching the packages"))

    monkeypatch.setattr(connections.Connection, "client", property(not_yet))
    home = Screen(client.get("/"))
    monkeypatch.undo()
    assert [words for words in (said, "Fetching the packages", "0 of 3 done") if words not in home] == []


def test_a_new_exploration_brings_a_scan_at_once(client, computer, connection, monkeypatch):
    monkeypatch.setattr(scanner, "BACKOFF_FACTOR", 0)
    scanner.scan_if_due(connection)
    scanner.scan_if_due(connection)
    client.post("/explore/", {"repo": str(Repo(computer.home / "src/shop", SHOP).path), "runner": "static"})
    scanner.scan_if_due(connection)
    assert "Writing pages" in Screen(client.get("/"))


def test_connecting_an_agent_that_retained_elsewhere_ticks_the_step_until_a_retain_is_lost(look, computer, tenant):
    repo = computer.repo("src/shop")
    computer.session("before", repo, BANK, stamp(minutes=3))
    config = computer.unified(tenant.url, apiToken=tenant.token)
    assert "Connect an agent" in ticked(look())
    os.utime(config, (time.time() - 120,) * 2)
    computer.session("after", repo, BANK, stamp(minutes=1))
    assert "accepted but not stored" in look()
