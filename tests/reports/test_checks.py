"""Reports against the banks of the real server."""

from datetime import timedelta

from django.utils import timezone

from dashboard.repos.scan import bank_contents, scanner
from dashboard.repos.team.models import AgentStatus
from tests.reports.people import agent
from tests.repos.machines import Computer, conversation

BANK = "coding-agent::shop"


def repos(person):
    return {repo["name"]: repo["verdict"] for repo in person.status()["repos"]}


def test_one_persons_conversation_proves_nothing_for_another(tenant, connection, person, time_machine):
    one, two = person("dev-1"), person("dev-2")
    tenant.retain(BANK, conversation("first"))
    one.report(agent(session="first", server=tenant.url))
    two.report(agent(session="lost", server=tenant.url))
    scanner.scan(connection)
    assert one.rows() == [("dev-1", "shop", "healthy"), ("dev-2", "shop", "failing")]
    assert len(one.status()["agents"]) == 2  # The row that the bank alone gave has made way.
    assert repos(one) == {"shop": "failing"}
    assert "dev-2 on laptop-1: The last retain was accepted but not stored" in one.browser.get("/repos/").text
    assert "dev-2 on laptop-1" in one.browser.get("/").text

    tenant.retain(BANK, conversation("lost"))
    time_machine.move_to(timezone.now() + timedelta(seconds=30))
    scanner.scan(connection)
    assert repos(one) == {"shop": "healthy"}

    # A service's next turn leaves the row healthy until it is checked. A single report is checked at once.
    one.report(agent(session="next", server=tenant.url))
    assert one.rows()[0] == ("dev-1", "shop", "healthy")
    receipt = one.report(agent(session="next", server=tenant.url), repeats=False).json()
    assert [each["verdict"] for each in receipt["agents"]] == ["failing"]

    calls = len(tenant.proxy.requests)
    one.browser.get("/team/")
    assert len(tenant.proxy.requests) == calls

    tenant.server.api("DELETE", tenant.prefix + BANK)
    for _ in range(2):
        scanner.scan(connection)
    assert {verdict for *_, verdict in one.rows()} == {"failing"}


def test_an_old_session_is_found_in_a_busy_bank_and_an_outage_proves_nothing(tenant, connection, person, monkeypatch):
    monkeypatch.setattr(bank_contents, "LIST_LIMIT", 1)
    monkeypatch.setattr(bank_contents, "KEPT_SESSIONS", 1)
    for session in ("old", "newer", "newest"):
        tenant.retain(BANK, conversation(session))
    scanner.scan(connection)
    dev = person("dev-1")
    dev.report(agent(session="old", server="https://memory.example.com"), at=timezone.now() - timedelta(days=3))
    scanner.scan(connection)
    assert dev.rows() == [("dev-1", "shop", "healthy")]

    # That address has delivered a conversation, so it is this server's.
    dev.report(agent(session="lost", server="https://memory.example.com"), machine=2)
    dev.report(agent(session="other", server="https://elsewhere.example.com"), machine=3)
    scanner.scan(connection)
    assert [verdict for *_, verdict in dev.rows()] == ["failing", "healthy", "unconfirmed"]

    tenant.proxy.down()
    scanner.scan(connection)
    assert [verdict for *_, verdict in dev.rows()] == ["failing", "unconfirmed", "unconfirmed"]


def test_a_retain_that_timed_out_and_arrived_is_no_failure(tenant, connection, person, tmp_path):
    laptop, dev = Computer(tmp_path / "laptop"), person("dev-1")
    laptop.unified(tenant.url)
    laptop.session("slow", laptop.repo("shop"), BANK, retained=False)
    laptop.log("retain_failed", session="slow", error="The operation was aborted due to timeout")
    dev.report_on(laptop)
    scanner.scan(connection)
    assert dev.rows() == [("dev-1", "shop", "failing")]
    tenant.retain(BANK, conversation("slow"))
    AgentStatus.objects.update(check_at=timezone.now())
    scanner.scan(connection)
    assert dev.rows() == [("dev-1", "shop", "healthy")]


def test_a_plugin_without_sessions_is_confirmed_by_the_name_in_its_conversations(tenant, connection, person):
    about = {"task_id": "1798177500123", "project": "shop", "user": "dev-1"}
    tenant.retain("cline::shop", {"document_id": about["task_id"], "context": "cline", "metadata": about})
    one, two = person("dev-1"), person("dev-2")
    for each in (one, two):
        each.report(
            agent("shop", "unconfirmed", plugin="cline", agent="cline", bank="cline::shop", evidence={"provable": True})
        )
    scanner.scan(connection)
    assert one.rows() == [("dev-1", "shop", "healthy"), ("dev-2", "shop", "unconfirmed")]
    assert "connect cline --person" in str(one.status()["agents"])


def test_this_machines_clone_shares_a_row_with_the_teams_and_other_banks_are_pointed_out(
    tenant, connection, person, computer
):
    computer.unified(tenant.url)
    folder = computer.repo("src/my-shop")
    computer.git(folder, "remote", "add", "origin", "git@example.com:acme/shop.git")
    computer.session("mine", folder, "coding-agent::my-shop")
    tenant.retain("coding-agent::my-shop", conversation("mine"))
    dev = person("dev-1")
    dev.report(agent())
    scanner.scan(connection)
    status = dev.status()
    assert [(row["person"], row["repo"], row["verdict"]) for row in status["agents"]] == [
        (None, "my-shop", "healthy"),
        ("dev-1", "my-shop", "failing"),
    ]
    assert repos(dev) == {"my-shop": "failing"}
    assert "different banks" in status["warnings"][0]["text"]
    assert [line.cells for line in dev.browser.get("/team/").context["grid"].lines] == [["failing"], ["healthy"]]
