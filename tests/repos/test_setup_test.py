"""“Test this set-up”: it fails whenever a real session would, and leaves the real bank alone."""

import contextlib
import json
import re

import pytest

from dashboard.jobs.models import Job
from dashboard.repos import tasks
from dashboard.repos.plugin_rules.recommended import unified_settings
from dashboard.repos.scan import scanner
from tests.repos.machines import conversation, link
from tests.repos.tenants import Tenant

BANK = "coding-agent::shop"
NO_MODEL = unified_settings((0, 8), has_model=False)


def form_of(page):
    return dict(re.findall(r'name="(plugin|agent|bank|configured_server)" value="([^"]*)"', page))


def failed_steps(job):
    return [step["step"].split()[0] for step in job.result["outcomes"] if not step["passed"]]


@pytest.fixture
def press_test(client, connection, run_jobs):
    def press(repo="shop"):
        screen = link(connection, repo)
        outcome = client.post(screen + "test/", form_of(client.get(screen).text)).url
        [job] = run_jobs()
        return job, client.get(outcome).text

    return press


@pytest.fixture
def try_setup(computer, connection, press_test):
    def press(url, token, **config):
        computer.unified(url, apiToken=token, **(config or NO_MODEL))
        computer.session("s", computer.repo("shop"), "coding-agent::shop")
        scanner.scan(connection)
        job, page = press_test()
        assert token not in json.dumps([job.args, job.result, job.error])
        return [step["passed"] for step in job.result["outcomes"]], page

    return press


def test_a_working_setup_passes_and_leaves_no_scratch_bank(try_setup, tenant):
    tenant.retain("coding-agent::shop", conversation("s"))
    passed, page = try_setup(tenant.url, tenant.token)
    assert passed == [True] * 5
    assert "URL and token work" in page
    assert tenant.banks() == ["coding-agent::shop"]
    assert [*tenant.tags("coding-agent::shop")] == ["conversation:s"]


def test_the_plugins_own_server_is_called_only_by_the_test_and_with_its_own_token(try_setup, proxy_for, hindsight):
    other = proxy_for(hindsight)
    passed, page = try_setup(other.url, "the-plugins-key")
    assert passed == [False]
    assert "Set <code>apiToken</code> in <code>~/.hindsight/coding-agent.json</code>" in page
    [request] = other.requests
    assert "Bearer the-plugins-key" in request.headers.values()


def test_the_scratch_bank_is_removed_after_a_failure_too(try_setup, tenant):
    tenant.proxy.status(500, {"detail": "secret words"}, method="POST", path="/memories$")
    passed, page = try_setup(tenant.url, tenant.token)
    assert passed == [True, True, False, True]
    assert "secret words" not in page
    assert tenant.banks() == []


def test_a_scratch_bank_that_was_left_is_removed_later_unless_someone_uses_it(try_setup, tenant, connection):
    tenant.proxy.status(500, method="DELETE", times=1)
    try_setup(tenant.url, tenant.token)
    [left] = tenant.banks()
    Job.objects.update(status="interrupted")
    tenant.server.client.banks.create(tenant.prefix + "dashboard-test-0123456789ab")
    tenant.retain(left, conversation("mine"))
    tenant.server.settle(tenant.prefix + left)
    tasks.remove_scratch_banks(connection)
    assert left in tenant.banks()

    connection.client.documents.delete(left, "conversation:mine")
    tenant.server.settle(tenant.prefix + left)
    tasks.remove_scratch_banks(connection)
    assert tenant.banks() == ["dashboard-test-0123456789ab"]


def test_a_test_never_goes_to_a_url_that_the_user_did_not_see(
    client, computer, tenant, connection, run_jobs, proxy_for
):
    computer.unified(tenant.url)
    computer.session("s", computer.repo("shop"), "coding-agent::shop")
    scanner.scan(connection)
    screen, other = link(connection, "shop"), proxy_for(tenant.server)
    form = form_of(client.get(screen).text)
    assert client.post(screen + "test/", {**form, "configured_server": other.url}).status_code == 400
    client.post(screen + "test/", form)
    computer.unified(other.url)
    assert "has changed" in run_jobs()[0].error
    assert other.requests == []


@pytest.mark.parametrize(
    ("version", "config", "strategies", "failing"),
    [
        ("0.8.5", {}, "", ["Get", "Set", "Retain"]),
        ("0.8.5", NO_MODEL, "verbose", []),
        ("0.8.5", NO_MODEL | {"recallOptions": None}, "", ["Get", "Recall"]),
        ("0.8.5", NO_MODEL | {"pages": False}, "", ["Set"]),
        ("0.8.5", NO_MODEL | {"autoInject": "pages"}, "chunks", []),
        ("0.8.5", NO_MODEL | {"manageBankConfig": False}, "verbose", ["Retain"]),
        ("0.8.5", NO_MODEL | {"disabled": True}, "", ["Check"]),
        ("0.4.1", NO_MODEL, "chunks", ["Get", "Set", "Retain"]),
        ("0.4.1", unified_settings((0, 4), has_model=False), "chunks", []),
        ("0.4.1", unified_settings((0, 4), has_model=False), "verbose", ["Retain"]),
    ],
)
def test_without_a_model_it_fails_where_a_session_would(
    computer, tenant, connection, press_test, version, config, strategies, failing
):
    if strategies:
        tenant.ask_for_model(BANK, strategies)
    computer.unified(tenant.url, version, apiToken=tenant.token, **config)
    computer.session("s", computer.repo("shop"), BANK)
    scanner.scan(connection)
    job, page = press_test()
    assert failed_steps(job) == failing
    assert ("give the server a model" in page) == (failing not in ([], ["Check"]))
    assert ("A new session will confirm" in page) == (not failing)
    writes = [r.path for r in tenant.proxy.requests if r.method != "GET" and "shop" in r.path]
    assert all(path.endswith("/recall") for path in writes)
    assert tenant.banks() == [BANK] * bool(strategies)


def test_cursor_fails_in_a_bank_whose_default_strategy_needs_a_model(computer, tenant, connection, press_test):
    computer.unpack("cursor-success")
    config = {"hindsightApiUrl": tenant.url, "hindsightApiToken": tenant.token, "dynamicBankId": True}
    computer.write("home/.hindsight/cursor.json", config)
    tenant.ask_for_model("tools")
    tenant.alias("tools", "cursor::shop")
    scanner.scan(connection)
    job, page = press_test()
    assert failed_steps(job) == ["Retain"]
    assert "/repos/connect/?agent=cursor" in page
    tenant.ask_for_model("tools", "chunks")
    assert failed_steps(press_test()[0]) == []


def test_with_a_model_the_plugins_strategy_is_used_and_nothing_is_reflected(
    computer, connect, proxy_for, hindsight_llm, client, run_jobs
):
    with contextlib.closing(Tenant(hindsight_llm, proxy_for(hindsight_llm))) as tenant:
        tenant.configure(BANK, retain_mission="Keep decisions.", enable_observations=False)
        computer.unified(tenant.url, "0.8.5", apiToken=tenant.token)
        computer.session("s", computer.repo("shop"), BANK)
        scanner.scan(connection := connect(tenant))
        screen = link(connection, "shop")
        client.post(screen + "test/", form_of(client.get(screen).text))
        [job] = run_jobs()
    assert (len(job.result["outcomes"]), failed_steps(job)) == (6, [])
    sent = {r.path.rpartition("/")[2]: r.body.decode() for r in tenant.proxy.requests if r.method != "GET"}
    assert "Keep decisions." in sent["config"] and "concise" in sent["config"]
    assert json.loads(sent["memories"])["items"][0]["strategy"] == "conversation"
    assert "reflect" not in sent


def test_a_path_with_its_own_server_is_tested_there_with_its_own_token(
    computer, tenant, connection, press_test, proxy_for, hindsight
):
    other = proxy_for(hindsight)
    paths = {"~/work": {"apiUrl": other.url, "apiToken": "the-clients-key"}}
    computer.unified(tenant.url, "0.8.5", apiToken="the-usual-key", paths=paths)
    computer.session("s", computer.repo("work/client"), "coding-agent::client")
    scanner.scan(connection)
    assert "(paths.~/work)" in press_test("client")[1]
    assert [request.headers["authorization"] for request in other.requests] == ["Bearer the-clients-key"]
    assert not any("-key" in str(request.headers) for request in tenant.proxy.requests)
