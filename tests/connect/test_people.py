import html
import json
import re
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.plugins.catalog import CLINE, CURSOR, KITSONK, UNIFIED
from dashboard.plugins.installs import Install
from dashboard.plugins.machine import Machine, host_name
from dashboard.problems import Problem
from dashboard.repos.connect import people
from dashboard.repos.connect.targets import TargetAgent
from tests.access.conftest import as_role, login_on  # noqa: F401
from tests.repos.machines import Computer
from tests.repos.test_real_cursor import Cursor
from tests.support.waiting import eventually

SCREEN = "/repos/connect/?agent=codex"


def target(plugin, home=Path("/nowhere"), *, is_copy=True, installs=()):
    return TargetAgent(Machine(home, home, is_copy), plugin.agent or "codex", plugin, [], [*installs], [], None)


def test_the_real_cursor_hooks_store_the_person(program, hindsight, new_bank):
    program.use(hindsight)
    computer, bank, name = Computer(program.folder), new_bank("coding-agent::shop"), 'Dév "2" $x'
    cursor = Cursor(computer, computer.repo(f"src/{bank.partition('::')[2]}"))
    config = computer.write("home/.hindsight/cursor.json", {"retainMetadata": {"team": "pay", "user": "earlier"}})

    def connect(*words):
        return json.loads(program.run("connect", *words, "--yes", "--json").stdout)

    result = connect("cursor", "--person", name)
    assert (result["person"], len(result["backups"])) == (name, 1)
    assert [each["old"] for each in result["changes"] if each["key"] == "retainMetadata.user"] == ['"earlier"']
    cursor.run([sys.executable, "-m", "hindsight_cursor.cli", "init", "--no-mcp"])
    cursor.session("monday")
    client = hindsight.client
    [listed] = eventually(lambda: client.banks.resolve(bank) and client.documents.list(bank).items, 120, "the retain")
    stored = client.documents.get(bank, listed.id)
    assert stored.metadata.items() >= {"user": name, "machine": host_name(), "team": "pay"}.items()
    assert [*stored.tags] == ["monday"]

    assert connect("cursor").items() >= {"status": "unchanged", "person": name}.items()
    assert connect("cursor", "--no-person")["person"] is None
    assert json.loads(config.read_text())["retainMetadata"] == {"team": "pay"}
    assert "MCP client has no setting" in connect("mcp", "--person", name)["error"]


def test_a_name_may_hold_a_joiner():
    assert people.clean_name("\u0639\u0644\u06cc\u200c\u0631 ") == "\u0639\u0644\u06cc\u200c\u0631"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (" ", "1 to 150"),
        ("x" * 151, "1 to 150"),
        ("{user}", "placeholder"),
        ("a\nb", "control"),
        ("a\u202e", "invisible"),
    ],
)
def test_a_bad_name_is_refused(name, cause):
    with pytest.raises(Problem, match=cause):
        people.clean_name(name)


@given(st.text(max_size=20), st.sampled_from([UNIFIED, CURSOR, CLINE]), st.booleans())
def test_naming_replaces_the_earlier_person_and_can_be_undone(text, plugin, is_copy):
    name, agent = "dev", target(plugin, is_copy=is_copy)
    with suppress(Problem):
        name = people.clean_name(text)
    old = {"retainTags": ["mine"], "banks": {"a": {"retainMetadata": {}}}}
    new = people.with_person(people.with_person(old, agent, "earlier"), agent, name)
    assert new["retainMetadata"] == {"user": name} | ({} if is_copy else {"machine": host_name()})
    assert people.with_person(new, agent, "") == old


def test_the_name_goes_wherever_the_plugin_would_look():
    old = {"harnesses": {"codex": {"retainMetadata": {"a": "b"}}, "pi": {"logLevel": "warn"}}}
    assert people.with_person(old, target(UNIFIED), "dev") == {
        "harnesses": {"codex": {"retainMetadata": {"a": "b", "user": "dev"}}, "pi": {"logLevel": "warn"}},
        "retainMetadata": {"user": "dev"},
    }
    assert people.with_person({"retain_metadata": {}}, target(CLINE), "dev") == {"retain_metadata": {"user": "dev"}}


def test_what_stands_in_the_way_is_said(tmp_path):
    with pytest.raises(Problem, match=r"retainMetadata in ~/\.hindsight/cursor\.json is not a JSON object"):
        people.with_person({"retainMetadata": ["x"]}, target(CURSOR, tmp_path), "dev")
    agent = target(CLINE, installs=[Install(KITSONK, "cline", tmp_path)])
    unsure, tagged = people.notes({"retainTags": ["user:earlier", "user:dev"]}, agent, "dev")
    assert ("may name nobody" in unsure, "a person: `user:earlier`." in tagged) == (True, True)


def test_the_screen_shows_a_typed_name_before_it_writes_it(client, computer, connection):
    config = computer.home / ".hindsight/coding-agent.json"

    def press_connect(page, name):
        action, shown = re.search(r'(?s)action="(/repos/connect/[^"]+)".*?"shown" value="(\w+)"', page.text).groups()
        return client.post(html.unescape(action), {"shown": shown, "person": name}, follow=True)

    refused = press_connect(client.get(SCREEN), "{user}")
    assert ("placeholder" in refused.text, 'name="shown"' in refused.text) == (True, False)
    preview = press_connect(client.get(SCREEN), "<b> & co")
    assert ("+ retainMetadata.user: &quot;&lt;b&gt; &amp; co" in preview.text, config.exists()) == (True, False)
    assert 'value="&lt;b&gt; &amp; co"' in press_connect(preview, "<b> & co").text
    assert json.loads(config.read_text())["retainMetadata"]["user"] == "<b> & co"
    press_connect(client.get(SCREEN + "&person="), "")
    assert "retainMetadata" not in json.loads(config.read_text())


def test_with_login_on_the_command_names_the_account_or_what_was_typed(as_role, computer, connection):  # noqa: F811
    viewer = as_role("viewer", "dev")
    page = viewer.get(SCREEN).text
    assert ('name="person" value="dev"' in page, "connect codex --person=dev " in page) == (True, True)
    assert "--person='a; b' " in html.unescape(viewer.get(SCREEN + "&person=a;+b").text)
    assert "connect codex" not in viewer.get(SCREEN + "&person={x}").text
