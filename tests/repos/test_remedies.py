"""A server without a model, and fixes that name what this user has. Once one is applied, the row recovers."""

import contextlib

import pytest
from django.urls import reverse

from dashboard.repos.plugin_rules.recommended import unified_settings
from dashboard.repos.scan import scanner
from tests.repos.machines import age, conversation, link, stamp, verdicts, words
from tests.repos.tenants import TEXT, Tenant

BANK = "coding-agent::shop"
REFUSAL = '{"detail":"Reflect requires an LLM provider. Current provider is set to \'none\'."}'


def only(status):
    [agent] = status["agents"]
    return agent["verdict"], f"{agent['cause']} {agent['fix']}"


def queue(tenant, session):
    """A retain as the unified plugin sends it, waited for until it has been stored or has failed once."""
    item = {"content": TEXT, "strategy": "conversation", **conversation(session)}
    tenant.server.api("POST", tenant.prefix + BANK, "/memories", json={"async": True, "items": [item]})
    tenant.server.settle(tenant.prefix + BANK)


def log_refusals(computer, url, version):
    page = f"PATCH {url}/v1/default/banks/{BANK}/knowledge-base/nodes/kp-1 -> 500 Mental model refresh requires an LLM"
    computer.log("deepen_failed", stamp(minutes=9), "deepen", bank=BANK, error=page)
    computer.log("reflect_failed", stamp(minutes=9), error="reflect 400" + f" {REFUSAL}" * (version != "0.4.1"))


@pytest.mark.parametrize(("version", "release"), [("0.4.1", (0, 4)), ("0.8.5", (0, 8))])
def test_a_plugin_that_needs_a_model_fails_is_mended_and_turns_healthy(computer, tenant, connection, version, release):
    shop = computer.repo("shop")
    age(computer.unified(tenant.url, version), hours=1)
    tenant.ask_for_model(BANK)
    computer.session("first", shop, BANK, stamp(minutes=10))
    log_refusals(computer, tenant.url, version)
    queue(tenant, "first")
    for status in (computer.status(), computer.status(connection)):
        verdict, text = only(status)
        assert verdict == "failing"
        assert all(part in text for part in ("no language model", "connect claude-code", "give the server a model"))
        assert "Upgrade" not in text

    computer.unified(tenant.url, version, **unified_settings(release, has_model=False))
    tenant.ask_for_model(BANK, "chunks")
    for status in (computer.status(), computer.status(connection)):
        verdict, text = only(status)
        assert (verdict, "new session in Claude Code: that will confirm it" in text) == ("unconfirmed", True)

    computer.session("second", shop, BANK)
    queue(tenant, "second")
    verdict, text = only(computer.status(connection))
    assert verdict == "healthy"
    assert ("cannot recall" in text, "Upgrade the plugin" in text) == (version == "0.4.1",) * 2
    assert "no language model" not in only(computer.status())[1]


def test_the_failed_operation_is_enough_without_any_log(computer, tenant, connection):
    computer.unified(tenant.url, "0.8.5", autoInject="pages")
    tenant.ask_for_model(BANK)
    computer.session("s", computer.repo("shop"), BANK)
    queue(tenant, "s")
    tenant.ask_for_model(BANK, "chunks")  # The plugin would put its own back.
    verdict, text = only(computer.status(connection))
    assert (verdict, "accepted and never stored" in text, "reflect" in text) == ("failing", True, False)


def test_a_banks_strategy_fails_another_plugin_before_it_has_sent_anything(computer, tenant, connection):
    computer.unpack("cursor-never-ran", tenant.url)
    computer.write("home/.hindsight/cursor.json", {"hindsightApiUrl": tenant.url, "dynamicBankId": True})
    tenant.ask_for_model("cursor::shop")
    verdict, text = only(computer.status(connection))
    assert (verdict, "the bank's retain strategy needs one" in text, "connect cursor" in text) == (
        "failing",
        True,
        True,
    )


def test_a_recall_of_observations_alone_finds_nothing_without_a_model(computer, tenant, connection):
    computer.unified(tenant.url, "0.8.5", **unified_settings((0, 8), has_model=False) | {"recallOptions": {}})
    computer.session("s", computer.repo("shop"), BANK)
    tenant.retain(BANK, conversation("s"))
    computer.log("inject_recall", count=0)
    verdict, text = only(computer.status(connection))
    assert (verdict, "only for observations" in text) == ("failing", True)


def test_giving_the_server_a_model_mends_it_too(computer, connect, proxy_for, hindsight_llm):
    with contextlib.closing(Tenant(hindsight_llm, proxy_for(hindsight_llm))) as tenant:
        computer.unified(tenant.url, "0.8.5")
        computer.session("s", computer.repo("shop"), BANK, stamp(minutes=10), retained=False)
        log_refusals(computer, tenant.url, "0.8.5")
        verdict, text = only(computer.status(connect(tenant)))
    assert (verdict, "The server has one now" in text) == ("unconfirmed", True)


def test_a_token_that_has_been_renewed_waits_for_a_new_session(computer, tenant, connection):
    computer.unpack("unified8-401-after-success", tenant.url)
    verdict, text = only(computer.status(connection))
    assert (verdict, "the token that the dashboard uses" in text, "connect claude-code" in text) == (
        "failing",
        True,
        True,
    )
    computer.unified(tenant.url, apiToken=tenant.token)
    verdict, text = only(computer.status(connection))
    assert (verdict, "that will confirm it" in text) == ("unconfirmed", True)


def test_a_server_that_the_config_has_left_is_forgotten_though_no_ingester_runs_again(computer, tenant, connection):
    computer.unpack("unified-healthy", "http://127.0.0.1:8899")
    computer.unified(tenant.url, apiToken=tenant.token, **unified_settings((0, 4), has_model=False))
    assert "failing" not in words(computer.status(connection))
    computer.session("new", computer.home / "src/shop", BANK)
    tenant.retain(BANK, conversation("new"))
    status = computer.status(connection)
    assert ("shop", "claude-code", "healthy") in verdicts(status)
    assert "8899" not in words(status)


@pytest.mark.parametrize(
    ("port", "token", "error", "phrases"),
    [
        (20001, "old", "reflect 401", ["the token in `", "hindsight/token`", "connect claude-code"]),
        (20001, "the-embedded-token", f"reflect 400 {REFUSAL}", ["Connection screen (`/server/model/`)"]),
        (20001, "the-embedded-token", "connect ECONNREFUSED", ["runs only with the dashboard", "service install"]),
        (20000, "the-embedded-token", "", ["has moved to port 20001", "still names port 20000", "connect claude-code"]),
    ],
)
def test_fixes_for_the_embedded_server_name_its_own_things(computer, embedded_files, port, token, error, phrases):
    computer.unified(f"http://localhost:{port}", "0.8.5", apiToken=token)
    computer.session("s", computer.repo("shop"), BANK, stamp(minutes=1))
    if error:
        computer.log("reflect_failed", error=error)
    verdict, text = only(computer.status())
    assert (verdict, [phrase for phrase in phrases if phrase not in text]) == ("failing", [])
    assert "HINDSIGHT_API" not in text
    assert "the-embedded-token" not in text


def test_the_repos_screen_links_to_both_fixes(client, computer, tenant, connection, embedded_files):
    embedded_files.token_file.with_name("port").write_text(tenant.url.rpartition(":")[2])
    computer.unified(tenant.url, "0.8.5")
    computer.session("s", computer.repo("shop"), BANK, stamp(minutes=10))
    log_refusals(computer, tenant.url, "0.8.5")
    scanner.scan(connection, bank_seconds=0)
    page = client.get(link(connection, "shop")).text
    assert 'href="/repos/connect/?agent=claude-code"' in page
    assert f'href="{reverse("server:model")}"' in page
