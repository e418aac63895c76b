"""Links, tokens and logins work until the time that docs/access.md gives, and not after."""

from datetime import timedelta

import pytest
from django.test import Client

from dashboard.access import accounts, links
from tests.access.conftest import PASSWORD

pytestmark = pytest.mark.usefixtures("login_on", "still_clock")
MINUTE = timedelta(minutes=1)
TWICE = {"password": PASSWORD, "again": PASSWORD}


def test_the_first_admins_link_lasts_a_day(client, time_machine):
    link = links.first_run()
    time_machine.shift(timedelta(days=1) - MINUTE)
    assert client.get(link).status_code == 200
    time_machine.shift(2 * MINUTE)
    assert "has expired" in client.post(link, {"username": "late", **TWICE}).text
    assert not accounts.has_admin()


def test_an_invitation_lasts_three_days_and_a_new_one_then_works(as_role, client, time_machine):
    admin = as_role("admin")
    link = admin.post("/people/", {"username": "newcomer", "role": "editor"}).context["link"]
    time_machine.shift(timedelta(days=3) - MINUTE)
    assert client.get(link).status_code == 200
    time_machine.shift(2 * MINUTE)
    assert "Ask an admin for a new one" in client.post(link, TWICE).text
    assert not (newcomer := accounts.find("newcomer")).check_password(PASSWORD)
    assert client.post(admin.post(f"/people/{newcomer.pk}/reset/").context["link"], TWICE).status_code == 302


def test_a_token_lasts_the_days_that_were_chosen_however_much_it_is_used(as_role, time_machine):
    def script(days):
        made = viewer.post("/account/tokens/", {"name": f"for {days}", "role": "viewer", "days": days})
        return Client(headers={"Authorization": f"Bearer {made.context['secret']}", "Accept": "application/json"})

    viewer = as_role("viewer")
    brief, lasting = script(30), script("")
    time_machine.shift(timedelta(days=30) - MINUTE)
    assert brief.get("/templates/").status_code == 200
    time_machine.shift(2 * MINUTE)
    assert "expired" in brief.get("/templates/").json()["error"]
    assert lasting.get("/templates/").status_code == 200


def test_a_login_lasts_two_weeks_and_a_late_form_changes_nothing(client, time_machine, hindsight, bank):
    accounts.create("editor", "editor", PASSWORD)
    client.post("/login/", {"username": "editor", "password": PASSWORD})
    time_machine.shift(timedelta(weeks=2) - MINUTE)
    assert client.get("/account/").status_code == 200
    time_machine.shift(2 * MINUTE)
    late = client.post("/new-bank/", {"id": bank})
    assert (late.status_code, "Copy anything that you have typed" in late.text) == (401, True)
    assert not hindsight.client.banks.exists(bank)
    assert client.get("/account/").url.startswith("/login/")
