"""Which repos may be explored: folders, and git URLs served by servers that these tests start."""

import os
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from dashboard.access import accounts
from dashboard.problems import Problem
from explorer.git import remotes, sources
from explorer.models import AllowlistEntry, Exploration
from explorer.runs import allowlist, starting
from explorer.runs.options import Options
from tests.explorer.following import NEW_TYPE, alarms, states
from tests.explorer.repos import SHOP, Repo


class GitHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.path)
        if not self.server.moved_to:
            return super().do_GET()
        self.send_response(302)
        self.send_header("Location", self.server.moved_to + self.path)
        return self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def git_server(shop):
    """Makes servers that offer the shop at their `.url`."""

    def start():
        shop.git("update-server-info")
        (served := shop.path.parent / "served").mkdir(exist_ok=True)
        if not (served / "shop.git").exists():
            (served / "shop.git").symlink_to(shop.path / ".git")
        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), partial(GitHandler, directory=served)))
        server.seen, server.moved_to, server.host = [], "", f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}/shop.git"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        stack.callback(server.shutdown)
        return server

    with ExitStack() as stack:
        yield start


@pytest.fixture
def as_role(settings, connection):
    settings.LOGIN_REQUIRED = True

    def sign_in(role):
        client = Client()
        client.force_login(accounts.create(role, role, "plum-harbour-lantern"))
        return client

    return sign_in


def test_a_repo_is_explored_by_url_and_fetched_again_when_it_moves_on(git_server, explore, shop):
    server = git_server()
    allowlist.add("host", server.host)

    run = explore(server.url, bank="", dry_run=True)

    assert (run.status, run.bank, run.commit) == ("done", "coding-agent::shop", shop.head), run.job.error
    assert "Ledger" in run.draft["pages"][1]["markdown"]
    shop.commit({"shop/tax.py": "RATE = 19\n"})
    shop.git("update-server-info")
    assert explore(server.url, dry_run=True).commit == shop.head
    assert "could not be fetched" in explore(server.url.replace("shop", "other"), dry_run=True).job.error


def test_a_url_is_fetched_on_a_schedule_and_a_remote_that_is_down_is_shown(
    git_server, explore, shop, rounds, connection, published, settings
):
    shop.git("branch", "stable")
    server = git_server()
    allowlist.add("host", server.host)
    explore(server.url, ref="stable", max_facts=0)
    rounds(connection)
    shop.commit({"shop/stray.py": 'class Stray:\n    """Only on main."""\n'})
    shop.git("checkout", "--quiet", "stable")
    shop.commit(NEW_TYPE)
    shop.git("update-server-info")
    assert rounds(connection) == []

    settings.FOLLOW_FETCH_SECONDS, server.moved_to = 0, server.url
    rounds(connection)
    assert "redirects elsewhere" in alarms(connection)
    server.moved_to = ""
    rounds(connection)

    body = published()["Core concepts"].body
    assert ("TaxRate" in body, "Stray" in body, states(connection)) == (True, False, ["Current"])


def test_a_host_that_is_not_allowed_is_never_contacted(git_server, explore, client, run_jobs):
    allowed, other = git_server(), git_server()
    allowlist.add("host", allowed.host)
    assert f"Cloning from {other.host} is not allowed" in client.post("/explore/", {"repo": other.url}).text

    allowed.moved_to = f"http://{other.host}"
    assert "redirects are not followed" in explore(allowed.url, dry_run=True).job.error

    allowlist.add("host", other.host)
    client.post("/explore/", {"repo": other.url, "dry_run": "on"})
    AllowlistEntry.objects.filter(value=other.host).delete()
    assert "is not allowed" in run_jobs()[0].error
    assert not other.seen


def test_all_spellings_of_a_url_name_one_repo():
    spellings = ["https://Git.example/a/b", "https://git.example:443/a/b.git/", "git@git.example:a/b.git"]
    assert {remotes.parse(url).identity for url in [*spellings, "ssh://git@git.example/a/b"]} == {"git.example/a/b"}


@pytest.mark.parametrize(
    "url",
    [
        *("https://me:hunter2@git.example/a", "https://hunter2@git.example/a", "ext::sh -c x", "ftp://git.example/a"),
        *("https://git.example/../a", "https://git.example/", "ssh://-x/a", "git@git.example:-x", "https://a#@b/c"),
    ],
)
def test_an_odd_url_is_refused_without_being_repeated(url):
    with pytest.raises(Problem) as refusal:
        remotes.parse(url)
    assert "hunter2" not in str(refusal.value)


@given(st.sampled_from(["https://", "ssh://"]), st.lists(st.sampled_from([*"@:/.#?\\%-", "a", "b", "git@", "1"])))
def test_the_host_that_is_checked_is_the_one_in_the_url(scheme, pieces):
    try:
        remote = remotes.parse(f"{scheme}{''.join(pieces)}/repo")
    except Problem:
        return
    assert urlsplit(remote.url).hostname == remote.host.partition(":")[0]


def test_with_login_only_an_admin_opens_folders_and_nothing_outside_them_is_read(as_role, shop, tmp_path):
    admin, editor = as_role("admin"), as_role("editor")
    outside = Repo(tmp_path / "private", SHOP)
    (shop.path.parent / "link").symlink_to(outside.path)
    outside.git("worktree", "add", "--quiet", shop.path.parent / "worktree")
    allow = {"kind": "folder", "value": shop.path.parent}

    def starts(path):
        return editor.post("/explore/", {"repo": path, "dry_run": "on"}).status_code == 302

    assert not starts(shop)
    assert editor.post("/explore/sources/", allow).status_code == 403
    assert admin.post("/explore/sources/", {**allow, "value": "code"}).status_code == 400
    admin.post("/explore/sources/", allow)

    assert starts(shop)
    for path in (outside, shop.path.parent / "link", shop.path.parent / "worktree", f"{shop}/../../private"):
        assert not starts(path)
    assert "private" not in editor.get("/explore/folders/", {"in": tmp_path}).text
    assert "link" not in [row.name for row in editor.get("/explore/", {"in": shop.path.parent}).context["listing"].rows]
    assert Exploration.objects.get().job.user == "editor"
    removal = f"/explore/sources/{AllowlistEntry.objects.get().pk}/remove/"
    assert editor.post(removal).status_code == 403
    admin.post(removal)
    assert editor.post(f"/explore/runs/{Exploration.objects.get().pk}/again/").status_code == 403
    assert as_role("viewer").get("/explore/").url == "/explore/runs/"


def test_a_path_is_understood_as_people_paste_it(db, shop):
    for text in (f' "{shop}" ', f"{shop}/shop/", shop.path.as_uri()):
        assert sources.resolve(text).location == str(shop)


def test_a_folder_whose_name_is_not_utf8_can_be_picked_and_explored(client, connection, run_jobs, tmp_path):
    Repo(tmp_path / "odd" / os.fsdecode(b"caf\xe9 app"), SHOP)
    (row,) = client.get("/explore/", {"in": tmp_path / "odd"}).context["listing"].rows
    client.post("/explore/", {"repo": row.path, "dry_run": "on"})
    assert [(job.status, job.error) for job in run_jobs()] == [("done", "")]


def test_a_viewer_sees_no_button_on_a_run(as_role, connection, shop):
    (run,) = starting.submit(
        connection, starting.args_for([sources.resolve(str(shop), any_folder=True)], "", Options()), ""
    )
    for role, has_button in (("editor", True), ("viewer", False)):
        assert ("<button" in as_role(role).get(run.get_absolute_url()).text.partition("<main")[2]) is has_button
