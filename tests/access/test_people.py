import json

import pytest
from django.test import Client

from dashboard.access import accounts, tokens
from tests.access.conftest import PASSWORD

TWICE = {"password": PASSWORD, "again": PASSWORD}


def test_an_added_person_sets_a_password_through_a_link_that_works_once(as_role):
    link = as_role("admin").post("/people/", {"username": "newcomer", "role": "editor"}).context["link"]
    newcomer = Client()
    assert newcomer.post(link, TWICE).status_code == 302
    assert newcomer.get("/account/").context["can"].role == "editor"
    assert Client().post(link, TWICE).status_code == 404


@pytest.mark.parametrize(("name", "cause"), [("ADMIN", "already an account"), ("a b", "no spaces"), ("<b>", "letters")])
def test_a_bad_name_is_refused_with_its_cause(as_role, name, cause):
    assert cause in as_role("admin").post("/people/", {"username": name, "role": "viewer"}).text


def test_a_new_role_a_reset_and_a_removal_take_effect_at_once(as_role):
    admin, second, third = as_role("admin"), as_role("admin", "second"), as_role("viewer")
    admin.post(f"/people/{second.user.pk}/", {"role": "viewer"})
    assert second.get("/people/").status_code == 403

    secret = tokens.issue(second.user, "script", "viewer", None)
    admin.post(f"/people/{second.user.pk}/reset/")
    admin.post(f"/people/{third.user.pk}/remove/")
    assert [client.get("/account/").status_code for client in (second, third)] == [302, 302]
    assert tokens.check(secret) is None


def test_the_last_admin_stays(as_role):
    admin = as_role("admin")
    assert "only admin" in admin.post(f"/people/{admin.user.pk}/", {"role": "editor"}).text
    assert "only admin" in admin.post(f"/people/{admin.user.pk}/remove/").text
    assert accounts.has_admin()


def test_the_user_command_manages_accounts(program):
    assert "/first-run/" in program.run("user", "link").stdout
    weak = program.run("user", "add", "boss", "--role", "admin", "--password-stdin", input="short\n")
    assert (weak.returncode, "too short" in weak.stderr) == (1, True)
    program.run("user", "add", "boss", "--role", "admin", "--password-stdin", input=f"\ufeff{PASSWORD}\r\n")
    link = program.run("user", "add", "reader", DASHBOARD_PUBLIC_URL="https://memory.example/dash").stdout
    assert link.startswith("https://memory.example/dash/password/")
    assert "only admin" in program.run("user", "remove", "boss").stderr
    assert "no account named" in program.run("user", "role", "ghost", "editor").stderr
    program.run("user", "role", "reader", "editor")
    listed = json.loads(program.run("user", "list", "--json").stdout)["users"]
    assert [(user["name"], user["role"]) for user in listed] == [("boss", "admin"), ("reader", "editor")]
