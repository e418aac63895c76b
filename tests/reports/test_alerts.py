"""How an alert about a reported row ends."""

from dashboard.repos.scan import scanner
from dashboard.repos.team.models import ReportingMachine
from tests.alerts.conftest import add, rounds  # noqa: F401
from tests.alerts.webhook import Webhook
from tests.reports.people import agent


def test_only_a_row_that_is_still_reported_recovers(connection, person, client, add, rounds):  # noqa: F811
    dev = person("dev-1")
    client.force_login(person("lead", "admin").user)
    scanner.scan(connection, bank_seconds=0)
    with Webhook() as webhook:
        add(webhook.url)
        dev.report(agent("shop"), agent("blog"))
        rounds(15)
        dev.report(agent("shop", "off"), agent("journal"))
        rounds(60)
        ReportingMachine.objects.filter(user=dev.user).delete()
        rounds(60)
    assert sorted(title.removesuffix(", dev-1 on laptop-1") for title in webhook.titles) == [
        "Closed: Claude Code in blog",
        "Closed: Claude Code in journal",
        "Failing: Claude Code in blog",
        "Failing: Claude Code in journal",
        "Failing: Claude Code in shop",
        "Recovered: Claude Code in shop",
    ]
    assert (webhook.messages[-1]["type"], webhook.messages[-1]["message"]) == (
        "info",
        "Not known to be fixed: Its machine was forgotten, or its account removed.\nhttp://testserver/alerts/",
    )
