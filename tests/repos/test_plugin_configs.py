"""The one reader of the plugins' configs, as discovery and Repos use it. No server is asked."""

import json

import pytest
from django.template import Context, Template

from dashboard.plugins.catalog import UNIFIED
from dashboard.plugins.servers import configured_servers
from dashboard.plugins.settings import load_setup
from dashboard.repos.diagnosis.findings import MODEL_BUTTON, can_connect
from dashboard.server import discovery

ONE, TWO = "http://one.invalid", "http://two.invalid"
UNIFIED_CONFIG = "home/.hindsight/coding-agent.json"


def found():
    return [(candidate.url, candidate.token) for candidate in discovery.from_plugins()]


def test_discovery_reads_the_agents_home_and_keeps_each_token_with_its_url(computer):
    computer.write(UNIFIED_CONFIG, {"apiUrl": ONE, "harnesses": {"codex": {"apiUrl": TWO, "apiToken": "codex's"}}})
    computer.write("home/.hindsight/cursor.json", {"hindsightApiToken": "without a URL"})
    computer.write("home/.hindsight/cline.json", {"hindsight_api_url": f"{TWO}/", "hindsight_api_token": "cline's"})
    assert found() == [(ONE, ""), (TWO, "cline's")]


def test_discovery_follows_hindsight_config(computer, settings, monkeypatch):
    settings.AGENT_HOME = None
    computer.write(UNIFIED_CONFIG, {"apiUrl": ONE, "apiToken": "one"})
    monkeypatch.setenv("HOME", str(computer.home))
    monkeypatch.setenv("HINDSIGHT_CONFIG", str(computer.write("moved.json", {"apiUrl": TWO})))
    assert found() == [(TWO, "")]


@pytest.mark.parametrize("config", [{"apiUrl": ONE, "serverMode": "daemon"}, {"apiUrl": 5}, {"apiUrl": "a b"}, [], "{"])
def test_a_config_that_names_no_usable_server_is_passed_over(computer, config):
    computer.write(UNIFIED_CONFIG, config)
    assert found() == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "utf-32-be"])
def test_an_encoding_that_the_plugin_rejects_is_reported_and_still_names_the_server(computer, encoding):
    computer.write(UNIFIED_CONFIG, json.dumps({"apiUrl": ONE}).encode(encoding))
    assert "invalid JSON to the plugin" in load_setup(computer.machine, UNIFIED).config_problem
    assert found() == [(ONE, "")]


def test_a_section_takes_the_other_half_of_its_address_from_the_one_around_it(computer):
    codex = {"apiUrl": TWO, "banks": {"b": {"apiToken": "inner"}, "plain": {"disabled": True}}}
    computer.write(UNIFIED_CONFIG, {"apiUrl": ONE, "apiToken": "top", "harnesses": {"codex": codex}})
    assert [(each.source.section, each.url, each.token) for each in configured_servers(computer.machine)] == [
        ((), ONE, "top"),
        (("harnesses", "codex"), TWO, "top"),
        (("harnesses", "codex", "banks", "b"), TWO, "inner"),
    ]


def test_connect_is_offered_by_where_the_url_is_set_and_not_by_a_sections_name(computer):
    computer.write(UNIFIED_CONFIG, {"harnesses": {"x (banks.y": {"apiUrl": ONE}}, "banks": {"b": {"apiUrl": TWO}}})
    setup = load_setup(computer.machine, UNIFIED, "x (banks.y")
    assert can_connect(setup)
    assert not can_connect(setup.for_bank("b"))
    assert str(setup.for_bank("b").source("apiUrl")) == "~/.hindsight/coding-agent.json (banks.b)"


def test_buttons_come_from_their_field_and_an_earlier_report_has_none():
    def drawn(**agent):
        return Template("{% load repos %}{% fix_links agent.buttons 1 %}").render(Context({"agent": agent}))

    html = drawn(buttons=["cursor", MODEL_BUTTON, "cursor"])
    assert (html.count("?agent=cursor"), html.count('href="/server/model/"')) == (1, 1)
    assert not drawn(fix="Run `hindsight-dashboard connect cursor`.").strip()
