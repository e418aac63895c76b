"""Every screen, fragment, form and command behind a server that fails, with markup in everything that it holds."""

import contextlib
import io
import json
import re
import signal
import time
import uuid
from dataclasses import replace
from datetime import timedelta
from urllib.parse import quote

import pytest
import time_machine
from django.utils import timezone

from dashboard import cli
from dashboard.access.models import AuditEntry
from dashboard.hindsight import transport
from dashboard.jobs import registry
from dashboard.mirror.models import PageCopy, TreeCopy
from dashboard.problems import explain
from dashboard.repos.scan import scanner
from dashboard.server import connection as connections
from tests.explorer import agents
from tests.support.proxy import Proxy
from tests.walk.posts import KEPT, posts
from tests.walk.screens import Answer, Visit, visits
from tests.walk.world import MARKUP, TEXT, World

#: How to break the server, and the words that name the cause.
FAULTS = {
    "down": (lambda proxy: proxy.down(), "Nothing answers at"),
    "slow": (lambda proxy: proxy.slow(60), "did not answer within|did not accept a connection in time"),
    "401": (lambda proxy: proxy.status(401), "rejected the token"),
    "404": (lambda proxy: proxy.status(404, {"detail": "Not Found"}), "has no such route"),
    "429": (lambda proxy: proxy.status(429), "too busy"),
    "500": (lambda proxy: proxy.status(500, {"detail": TEXT}), "internal error"),
    "html": (lambda proxy: proxy.html(), "answered with a web page"),
    "cut-off json": (lambda proxy: proxy.status(200, '{"items": [{"id": "a"}, {"i'), "was cut off"),
    "no fields": (lambda proxy: proxy.status(200, {}), "The server's answer"),
}
ANY_CAUSE = "|".join(cause for _, cause in FAULTS.values())
#: The screens and chores stand for `serve` and `worker`, and `user` never calls Hindsight.
NO_SERVER = {"serve", "worker", "user", "service"}
#: These show our own records and take only names from an old copy, or sit inside a screen that says it is old.
OWN_RECORDS = {"editing:trash", "search:reflection", "explorer:drift", "pages:rows"}
#: A page's bare text has no room for a notice.
OWN_RECORDS |= {"pages:markdown"}
#: These do their own work whatever the server says, and the screen after them has the fault.
RESCANS = {"repos:add", "repos:check", "repos:remove"}
#: These explain a fault as a plugin would meet it.
OWN_WORDS = {"repos:test": "This set-up does not work"}
#: These take any 200 for a yes, so an answer without fields is no fault to them.
UNREAD_ANSWERS = {"banks:memory_validity", "banks:delete_document", "banks:act_on_operations", "banks:delete"}
FED_BY_CHORES = {"home:home", "banks:list", "repos:list", "repos:repo", "repos:activity", "team:grid", "search:results"}


@pytest.fixture(scope="module")
def _world(hindsight_llm, tmp_path_factory):
    world = World(hindsight_llm, f"walk-{uuid.uuid4().hex[:8]}{MARKUP}", tmp_path_factory.mktemp("home"))

    def only_ours(reply):
        banks = [row for row in reply["banks"] if row["bank_id"] == world.bank]
        return reply | {"banks": banks, "total": len(banks)}

    with contextlib.closing(Proxy(hindsight_llm.url, hindsight_llm.token)) as alone:
        alone.rewrite(only_ours, path="/banks$")
        with contextlib.closing(Proxy(alone.url, alone.token)) as world.proxy:
            yield world
    hindsight_llm.http.delete(f"/v1/default/banks/{quote(world.bank, safe='')}")


@pytest.fixture
def world(_world, connect, client, run_jobs, settings, monkeypatch, tmp_path):
    settings.LOGIN_REQUIRED = True
    monkeypatch.setenv("HOME", str(_world.home))
    monkeypatch.setenv("PATH", agents.without_agents(tmp_path / "tools"))
    settings.AGENT_HOME, settings.AGENT_TMP = _world.home, _world.computer.tmp
    monkeypatch.setattr(transport, "RETRY_PAUSES", ())
    _world.enter(connect(_world.proxy), client, run_jobs)
    connections.current().client.abilities()
    yield _world
    _world.proxy.heal()
    scanner.clear_caches(connections.current())


def forget_copies():
    TreeCopy.objects.all().delete()
    PageCopy.objects.all().delete()


def look(world, client, visit):
    """The answer of a dashboard that holds no copy to fall back on, and the paths that it asked Hindsight for."""
    forget_copies()
    world.proxy.requests.clear()
    return Answer(client, visit), list(dict.fromkeys(request.path for request in world.proxy.requests))


@pytest.fixture
def healthy(world, client):
    """Each visit with its answer and its calls while all is well. A fragment that is just the screen is left out."""
    if not hasattr(world, "healthy"):
        found = {visit: look(world, client, visit) for visit in visits(world, client)}
        plain = {visit.url: answer.text for visit, (answer, _) in found.items() if not visit.headers}
        world.healthy = {v: seen for v, seen in found.items() if not v.headers or seen[0].text != plain[v.url]}
    return world.healthy


def impatient(monkeypatch):
    """Shortens every deadline. A call without one would outlast the fault, and its screen would name no error."""
    within = transport.Transport.within
    monkeypatch.setattr(transport, "DEFAULT_SECONDS", 0.03)
    monkeypatch.setattr(transport, "SLOW_SECONDS", 0.03)
    monkeypatch.setattr(transport.Transport, "within", lambda self, seconds: within(self, min(seconds, 0.03)))


def defects(visit, answer, well, cause=None):
    if cause and not re.search(cause, answer.text):
        yield f"{visit} does not name the error: {answer}"
    if answer.empty > well.empty:
        yield f"{visit} shows an empty list: {answer}"
    if answer.intrusions:
        yield f"{visit} runs markup: {answer.intrusions}"


def test_every_route_answers_and_markup_stays_text(world, client, healthy):
    found = [f"{visit}: {answer}" for visit, (answer, _) in healthy.items() if answer.status not in (200, 204)]
    found += [defect for visit, (answer, _) in healthy.items() for defect in defects(visit, answer, answer)]
    typed = "&".join(f"{name}={quote(TEXT)}" for name in ("q", "bank", "tag", "repo", "in", "status", "page", "next"))
    for visit in healthy:
        answer = Answer(client, asked := Visit(visit.name, f"{visit.url.partition('?')[0]}?{typed}", visit.headers))
        found += [f"{asked} runs markup: {answer.intrusions}"] if answer.intrusions else []
    assert not found, "\n".join(found)
    assert len({visit.name for visit, (answer, _) in healthy.items() if MARKUP in answer.text}) > 50


@pytest.mark.one_database
@pytest.mark.parametrize("fault", FAULTS)
def test_every_screen_names_the_fault(world, client, healthy, monkeypatch, fault):
    begin, cause = FAULTS[fault]
    begin(world.proxy)
    if fault == "slow":
        impatient(monkeypatch)
    found = []
    for visit, (well, calls) in healthy.items():
        if calls:
            found += defects(visit, look(world, client, visit)[0], well, cause)
    assert not found, "\n".join(found)


@pytest.mark.one_database
def test_one_failed_call_among_several_is_named_too(world, client, healthy):
    found = []
    for visit, (well, calls) in healthy.items():
        for path in calls if len(calls) > 1 else []:
            rule = world.proxy.status(500, path=f"^{re.escape(path)}$")
            answer, _ = look(world, client, visit)
            world.proxy.heal()
            found += [f"{path[-30:]}: {each}" for each in defects(visit, answer, well, rule.hits and "internal error")]
    assert not found, "\n".join(found)


def test_an_old_copy_is_never_passed_off_as_current(world, client, healthy):
    world.proxy.status(500)
    found = []
    for minutes, (visit, (well, _)) in enumerate(healthy.items(), 10):
        world.proxy.requests.clear()
        with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
            answer = Answer(client, visit)
        relies = world.proxy.requests and visit.name not in OWN_RECORDS
        found += defects(visit, answer, well, relies and "internal error")
    assert not found, "\n".join(found)


@pytest.mark.parametrize("fault", ["down", "404", "500", "no fields"])
def test_a_fault_met_in_the_background_reaches_the_screens_that_it_feeds(world, client, healthy, fault):
    begin, cause = FAULTS[fault]
    begin(world.proxy)
    scanner.clear_caches(connections.current())
    scanner._last_scan.clear()
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        for chore in registry.periodic_tasks.values():
            try:
                chore.function(connections.current())
            except Exception as error:
                if explain(error) is None:
                    raise
        fed = {visit: well for visit, (well, _) in healthy.items() if visit.name in FED_BY_CHORES}
        found = [each for visit, well in fed.items() for each in defects(visit, Answer(client, visit), well, cause)]
    assert not found, "\n".join(found)


@pytest.fixture
def forms(world, client, healthy):
    if not hasattr(world, "forms"):
        screens = [(visit, answer) for visit, (answer, _) in healthy.items() if not visit.headers]
        world.forms = list(posts(world, client, screens))
    return world.forms


def is_write(request):
    """Hindsight reads by POST in a recall, and the client detects a model by refreshing a page that does not exist."""
    return request.method != "GET" and not re.search(r"/recall$|/_dashboard-probe/", request.path)


def form_defects(post, client, run_jobs, cause, met=lambda: True):
    """Sends the form, runs its job and reads the screen that it ends on. `met` says whether the fault was met."""
    client.cookies.pop("messages", None)
    logged = AuditEntry.objects.count()
    response = post.send(client)
    entry = AuditEntry.objects.order_by("pk")[logged:].first()
    jobs = run_jobs()
    if not met():
        return
    if response.status_code == 302:
        answer = Answer(client, Visit(post.name, response.url))
    else:
        answer = Answer(client, Visit(post.name, post.url), response)
    if not re.search(OWN_WORDS.get(post.name, cause), answer.text):
        yield f"{post.name} does not name the error: {answer}"
    if answer.intrusions:
        yield f"{post.name} runs markup: {answer.intrusions}"
    # An error screen sends the user back to the form, which the browser has kept.
    if KEPT in str(post.fields) and KEPT not in answer.response.text and "Back button" not in answer.text:
        yield f"{post.name} loses what was typed: {answer}"
    if entry and entry.outcome != "failed" and not jobs and post.name not in RESCANS:
        yield f"{post.name} is logged as {entry.outcome}: {entry.detail}"


@pytest.mark.one_database
@pytest.mark.parametrize("fault", FAULTS)
def test_every_form_names_the_fault_keeps_what_was_typed_and_is_logged_as_failed(
    world, client, forms, run_jobs, monkeypatch, fault
):
    begin, cause = FAULTS[fault]
    begin(world.proxy)
    if fault == "slow":
        impatient(monkeypatch)
        # A write that was merely held would reach the server afterwards, and change the world of the other tests.
        world.proxy.rule(lambda request, forward: time.sleep(10), when=is_write)
    sent = [post for post in forms if fault != "no fields" or post.name not in UNREAD_ANSWERS]
    with time_machine.travel(timezone.now() + timedelta(hours=1)):  # No copy is fresh enough to hide the fault.
        found = [each for post in sent for each in form_defects(post, client, run_jobs, cause)]
    assert not found, "\n".join(found)


def test_a_form_whose_reads_succeed_and_whose_write_fails_says_so_too(world, client, forms, run_jobs):
    found, met = [], 0
    for post in forms:
        rule = world.proxy.status(500, when=is_write)
        found += form_defects(post, client, run_jobs, "internal error", lambda rule=rule: rule.hits)
        met += bool(rule.hits)
    assert not found, "\n".join(found)
    assert met > 30


def test_every_form_answers_a_script_in_json_when_it_fails(world, client, forms):
    world.proxy.status(500)
    found = []
    for post in forms:
        for sent, cause in ((post, "internal error"), (replace(post, fields={}), ".")):
            response = sent.send(client, Accept="application/json")
            if response.status_code == 302 or post.name == "editing:scope":  # It went to a job, or is a preview.
                continue
            if response.status_code < 400 or not re.search(cause, response.json()["error"]):
                found.append(f"{post.name} {list(sent.fields)}: {response.status_code} {response.text[:200]}")
    assert not found, "\n".join(found)


MISSING = {
    "ids": ["id", "bank_id", "operation_id", "mental_model_id", "document_id"],
    "names and texts": ["name", "text", "content", "body", "description", "source_query", "original_text", "tags"],
    "times and counts": [
        "timestamp",
        "created_at",
        "updated_at",
        "last_refreshed_at",
        "trigger",
        "max_tokens",
        "total",
    ],
}


@pytest.mark.one_database
@pytest.mark.parametrize("change", [*MISSING, "extra"])
def test_missing_fields_never_crash_a_screen_and_extra_ones_change_nothing(world, client, healthy, change):
    world.proxy.extra() if change == "extra" else world.proxy.without(*MISSING[change])
    found = []
    for visit, (well, calls) in healthy.items():
        if calls:
            answer, _ = look(world, client, visit)
            if change == "extra" and (answer.status != well.status or re.search(ANY_CAUSE, answer.text)):
                found.append(f"{visit} fails: {answer}")
            elif change != "names and texts":  # A page whose text is left out is an empty page on old servers.
                found += defects(visit, answer, well, answer.status != well.status and "The server's answer")
    assert not found, "\n".join(found)


@pytest.fixture
def commands(world, tmp_path, monkeypatch, capsys):
    """Runs each command in this process, and gives its words, exit status, JSON and standard error."""
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/Note.md").write_text("A note")
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    bank = world.bank
    lines = [
        ["explore", world.repo, "--bank", bank, "--runner", "static", "--max-facts", "3"],
        ["seed", bank, "library"],
        ["page", "get", bank, "Ports"],
        ["page", "put", bank, "Ports"],
        ["export", bank, tmp_path / "export"],
        ["import", bank, tmp_path / "notes"],
        ["sync", bank],
        ["search", "Gateway", "--bank", bank],
        ["status"],
        ["connect", "cursor", "--dry-run"],
    ]
    assert {line[0] for line in lines} | NO_SERVER == set(cli.commands())

    def run():
        for line in lines:
            forget_copies()
            monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Port 9090")))
            status = cli.main([*map(str, line), "--json"])
            output = capsys.readouterr()
            yield " ".join(line[: 1 + (line[0] == "page")]), status, json.loads(output.out), output.err

    return run


@pytest.mark.one_database
@pytest.mark.parametrize("fault", FAULTS)
def test_every_command_names_the_fault_and_fails(world, commands, monkeypatch, fault):
    begin, cause = FAULTS[fault]
    begin(world.proxy)
    if fault == "slow":
        impatient(monkeypatch)
    found = [
        f"{name} exits {status}: {printed} {said}"
        for name, status, printed, said in commands()
        # A search may still succeed, with hits from our own copy.
        if not (status or printed.get("results")) or not re.search(cause, json.dumps(printed)) or "Traceback" in said
    ]
    assert not found, "\n".join(found)
