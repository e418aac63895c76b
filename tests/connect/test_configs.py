"""What a config becomes. No server is needed."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.plugins.catalog import CLINE, CURSOR, OPENCODE
from dashboard.repos.connect import configs
from dashboard.repos.connect.changes import changes
from dashboard.repos.connect.server import TargetServer
from dashboard.repos.plugin_rules.recommended import PAGE_NAMES
from pages import standard_pages

URL, OTHER = "http://127.0.0.1:9001", "https://memory.example.com"
PLAIN, WITH_MODEL = TargetServer(URL, "our-token", has_model=False), TargetServer(URL, "our-token")
ADDRESS = {"serverMode": "self-hosted", "apiUrl": URL, "apiToken": "our-token"}
PAGES = {"codebaseSurvey": False, "pages": {topic.name: False for topic in standard_pages.STANDARD_PAGES}}
NO_MODEL = {
    "retainExtractionMode": "chunks",
    "autoInject": "recall",
    "recallOptions": {"types": ["world", "experience"]},
}
EARLY, LATE = (0, 4, 1), (0, 8, 5)
PROFILES = [
    (LATE, PLAIN, PAGES | NO_MODEL),
    (None, PLAIN, PAGES | NO_MODEL),
    (LATE, WITH_MODEL, PAGES),
    (EARLY, PLAIN, {"codebaseSurvey": False, "autoSeed": False, "autoReflect": False}),
    (EARLY, WITH_MODEL, {"codebaseSurvey": False, "autoSeed": False}),
]


def unified(old, server=PLAIN, version=LATE):
    return configs.for_unified(old, "claude-code", server, version)


@pytest.mark.parametrize(("version", "server", "settings"), PROFILES)
def test_settings_follow_the_version_and_the_server_whatever_was_connected_before(version, server, settings):
    assert unified({}, server, version) == ADDRESS | settings
    for earlier_version, earlier_server, _ in PROFILES:
        earlier = unified({"logLevel": "debug"}, earlier_server, earlier_version)
        assert unified(earlier, server, version) == {"logLevel": "debug"} | ADDRESS | settings


def test_the_users_choices_stay():
    old = {"autoInject": "none", "pages": {"Runbook": True}, "recallOptions": {"budget": "high"}, "disabled": True}
    new = unified(old)
    assert (new["autoInject"], new["disabled"]) == ("none", True)
    assert new["pages"] == {"Runbook": True, **dict.fromkeys(PAGE_NAMES, False)}
    assert new["recallOptions"] == {"budget": "high", "types": ["world", "experience"]}
    assert "autoInject" not in unified({"autoReflect": False})
    assert unified({"retainExtractionMode": "verbatim"}, WITH_MODEL)["retainExtractionMode"] == "verbatim"


def test_the_agents_own_section_cannot_undo_the_connection():
    own = {"apiUrl": OTHER, "apiToken": "theirs", "codebaseSurvey": True, "logLevel": "warn"}
    new = unified({"harnesses": {"claude-code": own, "codex": {**own}}})["harnesses"]
    assert new["claude-code"] == {"apiUrl": URL, "apiToken": "our-token", "codebaseSurvey": False, "logLevel": "warn"}
    assert new["codex"] == own


@pytest.mark.parametrize("kind", ["paths", "banks", "harnesses"])
def test_no_token_reaches_another_server_through_a_section_with_half_an_address(kind):
    sections = {"a": {"apiUrl": "https://client.example.com"}, "b": {"apiToken": "b-token"}, "c": {"disabled": True}}
    assert unified({"apiUrl": OTHER, "apiToken": "theirs", kind: sections})[kind] == {
        "a": {"apiUrl": "https://client.example.com", "apiToken": "theirs"},
        "b": {"apiUrl": OTHER, "apiToken": "b-token"},
        "c": {"disabled": True},
    }
    assert unified({kind: {"a": {"apiUrl": OTHER}}})[kind]["a"]["apiToken"] == ""


def test_a_server_without_a_token_is_not_sent_the_last_ones():
    assert "apiToken" not in unified({"apiUrl": OTHER, "apiToken": "theirs"}, TargetServer(URL))
    old = {"hindsightApiUrl": OTHER, "hindsightApiToken": "theirs"}
    assert "hindsightApiToken" not in configs.for_per_agent(old, CURSOR, TargetServer(URL))


def test_per_agent_plugins_share_the_unified_plugins_bank():
    shared = {"hindsightApiUrl": URL, "hindsightApiToken": "our-token", "dynamicBankId": True}
    shared["agentName"] = "coding-agent"
    assert configs.for_per_agent({"bankId": "cursor"}, CURSOR, WITH_MODEL) == {"bankId": "cursor", **shared}
    assert configs.for_per_agent({}, OPENCODE, WITH_MODEL) == shared | {
        "dynamicBankGranularity": ["agent", "gitProject"],
        "retainEveryNTurns": 1,
        "retainTags": ["opencode"],
    }
    cline = configs.for_per_agent({"hindsight_api_url": OTHER, "recall_types": ["observation"]}, CLINE, PLAIN)
    assert (cline["hindsight_api_url"], cline["recall_types"]) == (URL, ["observation", "world", "experience"])
    assert "hindsightApiUrl" not in cline


KEYS = [*ADDRESS, *PAGES, *NO_MODEL, "autoSeed", "autoReflect", "harnesses", "paths", "banks", "claude-code", "types"]
KEYS += ["hindsightApiUrl", "hindsightApiToken", "recallTypes", "retainTags", "recallMaxTokens", "theirs"]
LEAVES = st.none() | st.booleans() | st.integers(-1, 9) | st.sampled_from(["", URL, OTHER, "none", "chunks"])
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4)
)


@given(st.dictionaries(st.sampled_from(KEYS), VALUES), VALUES, st.sampled_from(PROFILES))
def test_any_config_keeps_its_other_keys_is_settled_at_once_and_shows_no_token(old, theirs, profile):
    version, server, _ = profile
    old = old | {"theirs": theirs, "apiToken": "old-secret", "hindsightApiToken": "old-secret"}
    untouched = json.dumps(old)
    for change in (
        lambda each: unified(each, server, version),
        lambda each: configs.for_per_agent(each, CLINE, server),
    ):
        new = change(old)
        assert (new["theirs"], json.dumps(old)) == (theirs, untouched)
        assert change(new) == new
        shown = str([*changes(old, new)])
        assert "our-token" not in shown
        assert "old-secret" not in shown
