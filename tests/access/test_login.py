from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from dashboard.access import accounts, links, throttle
from dashboard.access.models import AuditEntry
from tests.access.conftest import PASSWORD

pytestmark = pytest.mark.usefixtures("login_on")
TWICE = {"password": PASSWORD, "again": PASSWORD}


def attempt(name="editor", password="wrong", url="/login/", address="192.0.2.1"):
    return Client().post(url, {"username": name, "password": password}, REMOTE_ADDR=address)


def test_the_first_run_link_makes_one_admin_and_then_dies(client):
    link = links.first_run()
    assert link not in client.get("/login/").text
    assert client.post(link.replace(":", ":0", 1), {"username": "first", **TWICE}).status_code == 404
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert client.get(link).status_code == 404
    assert "too common" in client.post(link, {"username": "first", "password": "password123", "again": "x"}).text

    assert client.post(link, {"username": "First", **TWICE}).url == "/"
    assert client.get("/people/").status_code == 200
    assert Client().post(link, {"username": "second", **TWICE}).status_code == 404
    assert [(user.username, user.is_superuser) for user in User.objects.all()] == [("first", True)]


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/search/?q=a", "/search/?q=a"), *((url, "/") for url in ("//a.example", "/\\a.example", "http://a", "/%0Aa"))],
)
def test_signing_in_leads_on_only_within_the_dashboard(wanted, reached):
    accounts.create("editor", "editor", PASSWORD)
    assert attempt(" EDITOR ", PASSWORD, f"/login/?next={wanted}").url == reached


@pytest.mark.parametrize("name", ["editor", "unknown"])
def test_guesses_are_throttled_alike_for_known_and_unknown_names(name):
    accounts.create("editor", "editor", PASSWORD)
    for _ in range(5):
        assert "The name or the password is wrong" in attempt(name).text
    refused = attempt(name.upper(), PASSWORD)
    assert (refused.status_code, "Try again in 15 minutes" in refused.text) == (429, True)
    assert attempt("editor", PASSWORD, address="192.0.2.2").status_code == 302
    with time_machine.travel(timezone.now() + throttle.WINDOW):
        assert attempt("editor", PASSWORD).status_code == 302
    assert set(AuditEntry.objects.filter(outcome="refused").values_list("user", flat=True)) == {
        "editor" * (name == "editor")
    }


def test_guesses_spread_over_names_or_addresses_are_throttled_too():
    for number in range(throttle.PER_ADDRESS):
        assert throttle.check_password(f"name{number}", "wrong", f"2001:db8::{number}") is None
    assert attempt("another", address="2001:db8::ffff").status_code == 429
    for number in range(throttle.PER_NAME):
        assert throttle.check_password("editor", "wrong", f"198.51.100.{number}") is None
    assert attempt("editor").status_code == 429


def test_signing_out_ends_the_session_on_the_server(as_role):
    client, copy = as_role("viewer"), Client()
    copy.cookies.load(client.cookies.output(header="", attrs=[], sep=";"))
    assert copy.get("/account/").status_code == 200
    client.post("/logout/")
    assert copy.get("/account/").status_code == 302


def test_changing_the_password_needs_the_old_one_and_ends_other_sessions(as_role):
    client, other = as_role("viewer"), Client()
    other.force_login(client.user)
    new = {"password": "quince-meadow-anvil", "again": "quince-meadow-anvil"}
    assert "not your current password" in client.post("/account/password/", {"current": "wrong", **new}).text
    assert client.post("/account/password/", {"current": PASSWORD, **new}, follow=True).status_code == 200
    assert other.get("/account/").status_code == 302
    assert attempt("viewer", new["password"]).status_code == 302
