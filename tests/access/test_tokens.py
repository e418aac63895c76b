from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from dashboard.access import accounts, tokens
from dashboard.access.models import Token

pytestmark = pytest.mark.urls("tests.access.urls")


def script(secret):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}", "Accept": "application/json"})


def test_a_token_is_shown_once_works_without_cookies_and_ends_when_revoked(as_role):
    editor = as_role("editor")
    made = editor.post("/account/tokens/", {"name": "nightly", "role": "editor", "days": ""})
    secret = made.context["secret"]
    assert (secret in made.text, "no-store" in made["Cache-Control"]) == (True, True)
    assert secret not in editor.get("/account/").text + str(list(Token.objects.values()))

    answer = script(secret).post("/example/notes/")
    assert answer.json() == {"user": "editor"}
    assert not any("session" in name for name in answer.cookies)

    revoke = f"/account/tokens/{Token.objects.get().pk}/revoke/"
    assert as_role("viewer").post(revoke).status_code == 404
    editor.post(revoke)
    assert "revoked" in script(secret).get("/example/notes/").json()["error"]


def test_a_token_expires(as_role):
    secret = tokens.issue(as_role("viewer").user, "brief", "viewer", 30)
    assert script(secret).get("/example/notes/").status_code == 200
    with time_machine.travel(timezone.now() + timedelta(days=31)):
        assert script(secret).get("/example/notes/").status_code == 401


def test_a_token_never_does_more_than_its_account_or_an_editor(as_role):
    assert "more than its account" in as_role("viewer").post("/account/tokens/", {"name": "x", "role": "editor"}).text
    admin, _ = as_role("admin"), as_role("admin", "second")
    assert admin.post("/account/tokens/", {"name": "x", "role": "admin"}).status_code == 400
    client = script(tokens.issue(admin.user, "x", "editor", None))
    assert client.post("/account/tokens/", {"name": "offspring", "role": "editor"}).status_code == 403
    accounts.set_role(admin.user, "viewer")
    assert client.post("/example/notes/").status_code == 403


def test_a_foreign_bearer_token_does_not_lift_the_csrf_check_of_a_session(as_role):
    client = script("from-a-sign-on-proxy")
    client.force_login(as_role("editor").user)
    assert client.get("/example/notes/").status_code == 200
    assert "another site" in client.post("/example/notes/").json()["error"]
