"""A fault or a kill at each step of a replacement loses nothing."""

import json
import re
import resource
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from dashboard import hooks
from dashboard.hindsight import errors
from dashboard.web import error_pages
from pages.editing import writing
from pages.editing.history import revisions
from pages.editing.models import Replacement
from pages.editing.writing import Author, Edit
from tests.editing.wiki import said
from tests.support.processes import PROGRAM
from tests.support.proxy import Response
from tests.support.waiting import eventually

OLD, NEW = "The API listens on port 8080.\n", "The API listens on port 9090.\n"
#: Every request of a replacement, in order. Each is the first of its form after the one before.
STEPS = {
    "read the tree": "GET .*/tree$",
    "read the page": "GET .*/mental-models/[^/]+$",
    "read its history": "GET .*/history$",
    "stage": "POST .*/transfer/import$",
    "await the staging": "GET .*/operations/",
    "read the staged copy": "GET .*/pages/kp-staged-",
    "look for refreshes": "GET .*/operations$",
    "read the tree again": "GET .*/tree$",
    "read the page again": "GET .*/mental-models/[^/]+$",
    "delete": "DELETE .*/nodes/",
    "import": "POST .*/transfer/import$",
    "await the import": "GET .*/operations/",
    "read back": "GET .*/pages/",
    "delete the staged copy": "DELETE .*/mm-staged-",
    "read the settings": "GET .*/config$",
    "retain the correction": "POST .*/memories$",
}
WRITES = ["stage", "delete", "import", "delete the staged copy", "retain the correction"]
#: Each write twice: lost on its way to the server, and done with its answer lost.
POINTS = [(step, False) for step in STEPS] + [(step, True) for step in WRITES]


def is_committed(step):
    return list(STEPS).index(step) >= list(STEPS).index("delete")


def at(proxy, step, after, act, *, times=None):
    """Call `act` in place of the answer to that step and, unless `times` is 1, to every request after it."""
    awaited = list(STEPS.values())[: list(STEPS).index(step) + 1]

    def has_come(request):
        if awaited and re.match(awaited[0], f"{request.method} {request.path}"):
            awaited.pop(0)
        return not awaited

    def answer(request, forward):
        if after and rule.hits == 1:
            forward(request)
        return act()

    rule = proxy.rule(answer, when=has_come, times=times)
    return rule


def broken():
    return Response(500, b'{"detail": "The database is gone."}')


def save(wiki, page):
    return writing.replace(wiki.connection, wiki.bank, [Edit(page.id, NEW, OLD)], author=Author.PERSON, correct=True)


def add(wiki):
    return wiki.add(body=OLD, folder="Ops", tags=["type:runbook"], max_tokens=900)


def assert_whole(wiki, page, text):
    model = wiki.model(page)
    assert (wiki.text(page), model.tags, model.max_tokens) == (text, ("type:runbook",), 900)
    assert wiki.paths() == ["Ops/", "Ops/Ports"]
    assert len(wiki.api.models.list(wiki.bank)) == 1
    assert len(wiki.corrections()) == (text == NEW)


def test_the_steps_listed_here_are_all_that_a_replacement_takes(faulty, proxy):
    page = add(faulty)
    faulty.connection.client.abilities()
    proxy.requests.clear()
    save(faulty, page)

    sent = [f"{each.method} {each.path}" for each in proxy.requests if not each.path.endswith("/directives")]
    distinct = [line for line, before in zip(sent, ["", *sent], strict=False) if line != before]
    assert len(distinct) == len(STEPS)
    assert all(re.match(form, line) for form, line in zip(STEPS.values(), distinct, strict=True))


@pytest.mark.parametrize(("step", "after"), POINTS)
def test_an_outage_that_begins_at_any_step_is_finished_or_undone(faulty, proxy, step, after):
    page = add(faulty)
    rule = at(proxy, step, after, broken)

    try:
        claimed = bool(save(faulty, page))
    except (errors.HindsightError, writing.Unfinished) as error:
        claimed = False
        assert isinstance(error, writing.Unfinished) == is_committed(step)
    assert rule.hits
    assert claimed == (step in list(STEPS)[-3:])

    writing.recover(faulty.connection)  # While it is still down.
    proxy.heal()
    faulty.settle()
    writing.recover(faulty.connection)

    assert_whole(faulty, page, NEW if is_committed(step) else OLD)
    if step not in list(STEPS)[:3]:
        kept = revisions.of_page(faulty.connection, faulty.bank, page.id).values_list("body", "status")
        assert set(kept) == {(OLD, "saved"), (NEW, "saved" if is_committed(step) else "unsaved")}
    assert not Replacement.objects.exclude(step="discard").exists()


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("step", ["delete", "import"])
def test_one_dropped_connection_while_the_page_is_gone_is_mended_at_once(faulty, proxy, step, after):
    page = add(faulty)
    rule = at(proxy, step, after, lambda: None, times=1)

    assert [each.body for each in save(faulty, page)] == [NEW]

    assert rule.hits == 1
    assert_whole(faulty, page, NEW)


def test_an_import_that_only_claims_success_deletes_nothing(faulty, proxy):
    page = add(faulty)
    done = faulty.api.operations.list(faulty.bank).items[0].id
    proxy.status(202, {"operation_id": done}, path="transfer/import")

    with pytest.raises(errors.WriteNotConfirmed):
        save(faulty, page)

    assert not proxy.seen("/nodes/", "DELETE")
    assert_whole(faulty, page, OLD)


def test_a_staged_copy_that_arrives_late_is_removed(faulty, proxy):
    page, held = add(faulty), []
    proxy.rule(lambda request, forward: held.append(lambda: forward(request)), path="transfer/import")
    with pytest.raises(errors.Unreachable):
        save(faulty, page)
    writing.recover(faulty.connection)

    held[0]()
    faulty.settle()
    assert len(faulty.paths()) == 3
    assert "being saved" not in said(faulty.get("pages:bank"))
    writing.recover(faulty.connection)

    assert_whole(faulty, page, OLD)
    assert not Replacement.objects.exists()


def test_a_move_and_a_new_name_that_come_during_staging_are_kept(faulty, proxy):
    page = add(faulty)
    folder = faulty.api.knowledge.create_folder(faulty.bank, "Elsewhere", None)

    def move(request, forward):
        faulty.api.knowledge.update(faulty.bank, page.id, name="Sockets", parent_id=folder.id)
        return forward(request)

    proxy.rule(move, path="/pages/kp-staged-", times=1)
    save(faulty, page)

    assert (faulty.paths(), faulty.text(page)) == (["Elsewhere/", "Elsewhere/Sockets", "Ops/"], NEW)


def stopped_at(wiki, proxy, step):
    page = add(wiki)
    at(proxy, step, False, broken)
    with pytest.raises(writing.Unfinished):
        save(wiki, page)
    proxy.heal()
    return page


def test_a_page_whose_name_was_taken_while_it_was_gone_comes_back_beside_the_newcomer(faulty, proxy):
    page = stopped_at(faulty, proxy, "import")
    newcomer = faulty.add("Ports", "From a plugin", parent_id=page.parent_id)

    writing.recover(faulty.connection)

    assert faulty.paths() == ["Ops/", "Ops/Ports", "Ops/Ports (edited)"]
    assert (faulty.text(page), faulty.text(newcomer)) == (NEW, "From a plugin")


def test_a_page_whose_folder_was_deleted_while_it_was_gone_brings_the_folder_back(faulty, proxy):
    page = stopped_at(faulty, proxy, "import")
    faulty.api.knowledge.delete(faulty.bank, page.parent_id)
    writing.recover(faulty.connection)
    assert_whole(faulty, page, NEW)


def test_text_that_someone_wrote_during_the_outage_stands(faulty, proxy):
    page = stopped_at(faulty, proxy, "delete")
    faulty.rewrite(page, "Theirs")

    writing.recover(faulty.connection)

    assert_whole(faulty, page, "Theirs")
    assert "9090" in said(faulty.get("history", page.id))


def test_recovery_does_not_bring_a_deleted_bank_back(faulty, proxy):
    stopped_at(faulty, proxy, "import")
    faulty.api.banks.delete(faulty.bank)

    writing.recover(faulty.connection)

    assert not faulty.api.banks.exists(faulty.bank)
    assert not Replacement.objects.exists()


def test_a_waiting_text_is_on_the_home_screen_and_in_the_editor(faulty, proxy):
    page = stopped_at(faulty, proxy, "import")
    assert [each.level for each in hooks.attention.collect(faulty.connection) if "“Ports”" in each.text] == ["bad"]
    assert "port 9090" in said(faulty.get("edit", page.id))


def put_and_kill(wiki, proxy, program, step, after):
    command = [*PROGRAM, "page", "put", wiki.bank, "Ops/Ports"]
    with subprocess.Popen(command, env=program.use(proxy).env, stdin=subprocess.PIPE, text=True) as process:
        at(proxy, step, after, process.kill, times=1)
        process.communicate(NEW)
    assert process.returncode == -9
    wiki.settle()


@pytest.mark.parametrize(
    ("step", "after"),
    [
        *((step, after) for step in WRITES[:3] for after in (False, True)),
        ("delete the staged copy", False),
        ("retain the correction", True),
    ],
)
def test_a_kill_at_any_write_is_finished_or_undone_by_the_next_command(faulty, proxy, program, step, after):
    page = add(faulty)
    put_and_kill(faulty, proxy, program, step, after)

    expected = NEW if is_committed(step) else OLD
    assert json.loads(program.run("page", "get", faulty.bank, "Ops/Ports", "--json").stdout)["markdown"] == expected
    assert_whole(faulty, page, expected)
    with closing(sqlite3.connect(program.data / "dashboard.sqlite3")) as database:
        assert {body for (body,) in database.execute("SELECT body FROM editing_revision")} == {OLD, NEW}


def test_a_dashboard_that_starts_after_a_kill_puts_the_page_back_unasked(faulty, proxy, program):
    page = add(faulty)
    put_and_kill(faulty, proxy, program, "delete", True)
    assert "Ops/Ports" not in faulty.paths()
    # Keeps its other chores away from the banks of other tests.
    proxy.rewrite(lambda _: {"banks": [{"bank_id": faulty.bank}], "total": 1}, path="/banks$")

    program.serve()

    eventually(faulty.corrections)
    assert_whole(faulty, page, NEW)


def test_get_waits_for_a_page_that_another_process_is_saving(faulty, proxy, program):
    page, readers = add(faulty), []

    def read_in_the_gap(request, forward):
        answer = forward(request)
        before = len(proxy.seen("/tree$", "GET"))
        readers.append(program.use(proxy).start("page", "get", faulty.bank, "Ops/Ports"))
        eventually(lambda: len(proxy.seen("/tree$", "GET")) > before)
        time.sleep(0.5)
        return answer

    proxy.rule(read_in_the_gap, path="/nodes/", times=1)
    assert program.use(proxy).run("page", "put", faulty.bank, "Ops/Ports", input=NEW).returncode == 0

    assert (readers[0].wait(60), readers[0].log.read_text()) == (0, NEW)
    assert_whole(faulty, page, NEW)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit a running process")
@pytest.mark.parametrize("step", ["read its history", "stage", "delete", "retain the correction"])
def test_a_disk_that_fills_up_during_a_save_loses_nothing(faulty, proxy, program, step):
    page = add(faulty)
    command = [*PROGRAM, "page", "put", faulty.bank, "Ops/Ports"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}

    def fill(request, forward):
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, 0))
        return forward(request)

    with subprocess.Popen(command, env=program.use(proxy).env, text=True, **pipes) as process:
        proxy.rule(fill, when=lambda request: re.match(STEPS[step], f"{request.method} {request.path}"), times=1)
        message = process.communicate(NEW)[1]

    expected = NEW if is_committed(step) else OLD
    assert (process.returncode, "disk" in message, "Traceback" in message) == (1, True, False), message
    assert faulty.text(page) == expected  # Agents can read it even before there is space again.
    assert program.run("page", "get", faulty.bank, "Ops/Ports").stdout == expected
    assert_whole(faulty, page, expected)
    if step != "read its history":
        with closing(sqlite3.connect(program.data / "dashboard.sqlite3")) as database:
            kept = set(database.execute("SELECT body, status FROM editing_revision"))
        assert kept == {(OLD, "saved"), (NEW, "saved" if is_committed(step) else "unsaved")}


def test_an_unfinished_save_is_not_shown_as_impossible(rf):
    response = error_pages.from_error(rf.post("/", headers={"HX-Request": "true"}), writing.Unfinished(Exception()))
    assert "Not written yet" in response.text and "cannot be done" not in response.text
