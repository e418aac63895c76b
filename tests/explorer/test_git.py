"""The git plumbing that all apps share."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.git import errors, process, urls
from dashboard.git.checkouts import checkout_at, checkout_of, commits_between, head_of
from dashboard.git.repository import locate
from dashboard.plugins.machine import Machine
from explorer.citations import forges
from explorer.citations.syntax import CommitRef

HOSTS = st.from_regex(r"[a-z]{1,8}\.[a-z]{2,3}", fullmatch=True)
PATHS = st.from_regex(r"[\w-]{1,8}(/[\w-]{1,8}){0,2}", fullmatch=True)
SPELLINGS = ["https://{}/{}", "https://me:p@ss@{}/{}.git/", "ssh://git@{}:22/{}.git", "git@{}:{}.git", "{}:/{}"]


@given(HOSTS, PATHS, st.sampled_from(SPELLINGS))
def test_every_spelling_of_a_url_gives_the_same_host_path_and_name(host, path, spelling):
    text = spelling.format(host.upper(), path)
    url = urls.parse(text)
    assert (url.host, url.path, urls.name_in(text)) == (host, path, path.split("/")[-1])
    assert "p@ss" not in urls.without_credentials(text)


@pytest.mark.parametrize("folder", ["/srv/shop.git", "../shop", "C:/code/shop", "file:///srv/shop/"])
def test_a_folder_is_no_url_but_has_a_name(folder):
    assert (urls.parse(folder), urls.looks_remote(folder), urls.name_in(folder)) == (None, False, "shop")


@pytest.mark.parametrize(
    ("remote", "home"),
    [
        ("git@work:team/shop.git", None),
        ("http://forge.example:3000/team/shop.git", "http://forge.example:3000/team/shop"),
        ("git@ssh.dev.azure.com:v3/org/team/shop", "https://dev.azure.com/org/team/_git/shop"),
        ("https://forge.example", None),
    ],
)
def test_a_remote_leads_to_its_forge_unless_it_names_none(remote, home):
    assert forges.forge_home(remote) == home


AZURE = "https://dev.azure.com/org/team/_git/shop/commit/abc1234"


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("git@github.com-work:team/shop.git", None),
        ("git@gitlab.com-work:team/shop.git", None),
        ("git@gitlab.work:team/shop.git", None),
        ("ssh://git@work/team/shop.git", None),
        ("ssh://git@bitbucket.corp.example:7999/team/shop.git", None),
        ("https://bitbucket.corp.example/scm/team/shop.git", None),
        ("https://git.example/team/shop.git", None),
        ("https://notgitlab.example/team/shop.git", None),
        ("ssh://org@vs-ssh.visualstudio.com:22/team/_ssh/shop", None),
        ("https://org.visualstudio.com/DefaultCollection/team/_git/shop", AZURE),
        ("org@vs-ssh.visualstudio.com:v3/org/team/shop", AZURE),
        ("ssh://git@ssh.github.com:443/team/shop.git", "https://github.com/team/shop/commit/abc1234"),
        ("git@gitlab.company.example:team/shop.git", "https://gitlab.company.example/team/shop/-/commit/abc1234"),
    ],
)
def test_only_a_forge_that_we_know_is_linked_to(remote, address):
    assert forges.link(remote, "abc1234", CommitRef("abc1234")) == address


def test_only_a_fetch_sees_the_users_git_configuration(tmp_path, monkeypatch):
    (tmp_path / ".gitconfig").write_text("[user]\nname = Ada\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", "'user.name=Injected'")
    assert process.run("config", "user.name", cwd=tmp_path, accept=(1,)) == b""
    assert process.run("config", "user.name", cwd=tmp_path, env=process.fetch_environment("https")) == b"Ada\n"


def test_reading_allows_no_transport(shop):
    with pytest.raises(errors.GitFailed, match="not allowed"):
        process.run("ls-remote", f"file://{shop}")


def test_the_layout_and_head_are_found_without_a_process(shop, tmp_path, monkeypatch):
    shop.git("worktree", "add", "--detach", tmp_path / "feature")
    head = shop.head
    monkeypatch.delattr(subprocess, "Popen")
    for checkout in (checkout_of(tmp_path / "feature/shop", Machine.at(tmp_path)), checkout_at(tmp_path / "feature")):
        assert (checkout.common_dir.resolve(), head_of(checkout)) == (shop.path / ".git", head)
    assert checkout_at(shop.path / "shop") is None


def test_packed_refs_and_distances_are_asked_of_git(shop):
    first, second = shop.head, shop.commit({"a.py": ""})
    shop.git("pack-refs", "--all")
    assert head_of(checkout_at(shop.path)) == second
    assert commits_between(shop.path / ".git", first, second) == 1
    assert commits_between(shop.path / ".git", "0" * 40, second) is None


def test_a_commit_is_pushed_only_where_a_branch_of_the_linked_remote_holds_it(shop):
    first = shop.head
    shop.git("remote", "add", "origin", "https://me:secret@forge.example/shop.git")
    assert (locate(shop.path).remote, locate(shop.path).is_pushed(first)) == ("https://forge.example/shop.git", False)
    shop.git("update-ref", "refs/remotes/origin/main", first)
    later = shop.commit({"new.py": "x = 1\n"})
    shop.git("update-ref", "refs/remotes/fork/main", later)
    assert [locate(shop.path).is_pushed(commit) for commit in (first, later, "0" * 40)] == [True, False, False]
