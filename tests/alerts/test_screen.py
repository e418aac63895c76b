import html
import logging

import pytest
from django.test import Client

from dashboard.access import accounts
from dashboard.access.models import AuditEntry
from dashboard.alerts.models import Notice, Target
from tests.alerts.conftest import failure
from tests.alerts.webhook import SECRET
from tests.support.browser import assert_accessible


@pytest.fixture
def as_role(settings, transactional_db):
    def sign_in(role):
        settings.LOGIN_REQUIRED = True
        client = Client()
        client.force_login(accounts.create(role, role, "plum-harbour-lantern"))
        return client

    return sign_in


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"address": ""}, "required"),
        ({"address": SECRET}, "begins with its kind"),
        ({"address": f"{SECRET.replace('-', '')}://x"}, "knows no service"),
        ({"address": f"slack://{SECRET}"}, "That Slack address lacks a part"),
        ({"address": f"mailtos://:{SECRET}@"}, "lacks a part"),
        ({"address": f"https:///{SECRET}"}, "no valid host"),
        ({"address": f"http://127.0.0.1:99999/{SECRET}"}, "no valid port"),
        ({"address": f"http://[::1/{SECRET}"}, "no valid host"),
        ({"address": f"json://127.0.0.1/{SECRET}\njson://127.0.0.1"}, "Give one address"),
        ({"address": f"json://127.0.0.1/{SECRET * 200}"}, "at most 2000"),
        ({"address": f"mqtt://127.0.0.1/{SECRET}"}, "needs a package"),
        ({"address": "Ops", "label": f"json://127.0.0.1/{SECRET}"}, "cannot be an address"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause_and_never_repeated(as_role, caplog, fields, cause):
    caplog.set_level(logging.DEBUG)
    admin = as_role("admin")
    answers = [
        admin.post("/alerts/add/", fields, headers={"Accept": kind}) for kind in ("text/html", "application/json")
    ]
    assert all(cause in each.text for each in answers) and not Target.objects.exists()
    everything = f"{[each.text for each in answers]} {list(AuditEntry.objects.values())} {caplog.text}"
    assert "s3cr3t" not in everything


def test_only_admins_change_targets_and_nobody_sees_an_address(as_role, new_webhook):
    hook, admin = new_webhook(), as_role("admin")
    seen = admin.post("/alerts/add/", {"address": hook.url, "label": "<b>Ops"}, follow=True).text
    assert "&lt;b&gt;Ops" in seen and "<b>" not in seen
    seen += (again := admin.post("/alerts/add/", {"address": hook.url}).text)
    assert "“<b>Ops” has that address already" in html.unescape(again)
    chosen = {"target": Target.objects.get().pk}
    for other in map(as_role, ("viewer", "editor")):
        seen += (screen := other.get("/alerts/").text)
        assert "Ops" in screen and 'action="/alerts/' not in screen
        for action in ("add", "test", "remove"):
            assert other.post(f"/alerts/{action}/", chosen | {"address": f"{hook.url}2"}).status_code == 403
    assert Client().get("/alerts/").status_code == 302

    seen += admin.post("/alerts/test/", chosen, follow=True).text
    assert hook.wait_for("Test: ")["message"] == "http://testserver/alerts/"
    seen += admin.post("/alerts/remove/", chosen, follow=True).text
    assert not (Target.objects.exists() or Notice.objects.exists())
    for gone in (chosen, {"target": "9" * 30}, {}):
        assert "no such target" in admin.post("/alerts/test/", gone).text
    assert SECRET not in f"{seen} {list(AuditEntry.objects.values())}"


def test_a_screen_without_a_recent_check_does_not_say_that_nothing_fails(
    client, transactional_db, failing, rounds, time_machine
):
    assert "Nothing has been checked yet" in client.get("/alerts/").text
    rounds()
    assert "Nothing. Checked" in client.get("/alerts/").text
    time_machine.shift(600)
    assert "The last check was" in client.get("/alerts/").text


def test_the_owner_adds_a_target_in_a_narrow_browser(live_server, webhook, new_webhook, failing, rounds, new_page):
    webhook.status = 404
    failing[:] = [failure("Cursor in shop, on <laptop-1>", "x" * 300)]
    rounds(15)
    page, hook = new_page(viewport={"width": 390, "height": 800}), new_webhook()
    page.goto(f"{live_server.url}/alerts/")
    page.get_by_label("Address").fill(hook.url)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Send a test to Webhook").click()
    assert hook.wait_for("Test: ")["message"] == f"{live_server.url}/alerts/"
    page.get_by_role("link", name="Team").click()
    page.get_by_role("link", name="Alerts").click()
    page.wait_for_url("**/alerts/")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert_accessible(page)
    page.get_by_role("button", name="Remove Ops").click()
    page.get_by_text("Removed “Ops”.").wait_for()
