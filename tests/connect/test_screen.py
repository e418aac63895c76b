import json
import re

from playwright.sync_api import expect

from tests.access.conftest import as_role, login_on  # noqa: F401
from tests.support.browser import assert_accessible

SCREEN = "/repos/connect/?agent=codex"
NAME = "home/.hindsight/coding-agent.json"


def test_the_button_connects_without_javascript(site, new_page, computer, connection, hindsight):
    config = computer.write(NAME, {"apiUrl": "https://old.example.com", "apiToken": "old-secret", "logLevel": "warn"})
    page = new_page(viewport={"width": 390, "height": 800})
    page.goto(site + SCREEN)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert_accessible(page)
    page = new_page(java_script_enabled=False)
    page.goto(site + SCREEN)
    expect(page.get_by_text(f'+ apiUrl: "{hindsight.url}"')).to_be_visible()
    expect(page.get_by_text("hindsight-coding-agents install codex")).to_be_visible()
    assert [secret for secret in (hindsight.token, "old-secret") if secret in page.content()] == []
    page.get_by_role("button", name="Connect Codex").press("Enter")
    expect(page.get_by_text("Its config points at this server")).to_be_visible()
    assert json.loads(config.read_text()).items() >= {"apiToken": hindsight.token, "logLevel": "warn"}.items()


def test_only_what_was_shown_is_written(client, computer, connection):
    shown = re.search(r'name="shown" value="(\w+)"', client.get(SCREEN).text)[1]
    config = computer.write(NAME, "{}")
    response = client.post(SCREEN, {"shown": shown})
    assert (response.status_code, config.read_text()) == (409, "{}")
    assert "has changed since" in response.text


def test_a_bad_config_is_named_and_gets_no_button(client, computer, connection):
    computer.write(NAME, "{ // mine\n}")
    page = client.get(SCREEN).text
    assert "coding-agent.json has a comment" in page
    assert 'name="shown"' not in page
    assert client.get("/repos/connect/?agent=;rm").status_code == 404


def test_with_login_on_it_gives_the_command_only(as_role, computer, hindsight):  # noqa: F811
    admin = as_role("admin")
    page = admin.get(SCREEN).text
    assert f"hindsight-dashboard connect codex --person=admin --api-url {hindsight.url}" in page
    assert [text for text in (hindsight.token, 'name="shown"', "coding-agent.json") if text in page] == []
    assert admin.post(SCREEN).status_code == 403
    assert not (computer.folder / NAME).exists()
