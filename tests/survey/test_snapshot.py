import os
import shutil

import pytest

from dashboard.git import errors
from dashboard.git.repository import locate
from dashboard.git.snapshot import Limits, Reason, Snapshot
from dashboard.git.snapshot.errors import UnknownCommit
from tests.explorer.repos import SHOP, Repo

KEY = "ghp_" + "a1B2" * 9


def exported(snapshot, folder):
    snapshot.export(folder)
    return {str(file.relative_to(folder)): file.read_text() for file in folder.rglob("*") if not file.is_dir()}


@pytest.mark.parametrize(
    ("name", "error", "cause"),
    [
        ("missing", errors.PathMissing, "does not exist"),
        ("file.txt", errors.PathMissing, "is a file"),
        ("plain", errors.NotARepository, "not a git repository"),
        ("empty", errors.NoCommits, "no commits yet"),
    ],
)
def test_a_path_that_cannot_be_explored_names_the_cause(tmp_path, name, error, cause):
    (tmp_path / "file.txt").touch()
    (tmp_path / "plain").mkdir()
    Repo(tmp_path / "empty")
    with pytest.raises(error, match=cause):
        Snapshot(tmp_path / name)


def test_an_address_is_told_apart_from_a_missing_folder():
    with pytest.raises(errors.PathMissing, match="Clone the repo"):
        locate("https://forge.example/team/shop.git")


def test_an_unreadable_folder_names_the_permission(make_repo, monkeypatch):
    repo = make_repo(SHOP)
    repo.path.chmod(0)
    if os.geteuid() == 0:  # root may read anything
        monkeypatch.setattr(os, "access", lambda *_: False)
    try:
        with pytest.raises(errors.PathUnreadable, match="permission denied"):
            locate(repo.path)
    finally:
        repo.path.chmod(0o700)


def test_a_machine_without_git_is_told_to_install_it(make_repo, monkeypatch):
    repo = make_repo(SHOP)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(errors.GitMissing):
        locate(repo.path)


def test_a_worktree_has_its_own_commit_and_its_main_repos_name(make_repo, tmp_path):
    repo = make_repo(SHOP)
    first = repo.head
    repo.git("worktree", "add", "--detach", tmp_path / "feature")
    repo.commit({"later.txt": "x"})
    with Snapshot(tmp_path / "feature" / "shop") as snapshot:
        assert (snapshot.repo.name, snapshot.commit) == ("shop", first)
    shutil.rmtree(repo.path)
    with pytest.raises(errors.NotARepository, match="main repo has moved"):
        locate(tmp_path / "feature")


def test_bare_and_sha256_repos_are_read(make_repo, tmp_path):
    repo = make_repo(SHOP)
    repo.git("clone", "--bare", ".", tmp_path / "bare.git")
    shutil.rmtree(repo.path / ".git")
    repo.git("init", "--object-format=sha256")
    repo.commit({})
    for path in (tmp_path / "bare.git", repo.path):
        with Snapshot(path) as snapshot:
            assert snapshot.read("README.md") == SHOP["README.md"]
            assert next(snapshot.log()).hash == snapshot.commit


def test_a_damaged_repo_gives_gits_reason(make_repo):
    repo = make_repo(SHOP)
    tree = repo.git("rev-parse", "HEAD:shop")
    (repo.path / ".git" / "objects" / tree[:2] / tree[2:]).unlink()
    with pytest.raises(errors.GitFailed, match="could not read the repo"):
        Snapshot(repo.path)


def test_only_what_is_committed_is_read(make_repo):
    repo = make_repo(SHOP)
    (repo.path / "README.md").write_text("draft")
    (repo.path / "new.py").write_text("draft")
    with Snapshot(repo.path) as snapshot:
        assert snapshot.read("README.md") == SHOP["README.md"]
        assert "new.py" not in snapshot.files


def test_the_export_holds_nothing_that_an_agent_must_not_see(make_repo, tmp_path):
    repo = make_repo(SHOP)
    (tmp_path / "outside.txt").write_text("private")
    (repo.path / "link.txt").symlink_to(tmp_path / "outside.txt")
    unwanted = {
        ".env": Reason.SECRET,
        "deploy/.ENV.production": Reason.SECRET,
        "certs/server.pem": Reason.SECRET,
        "dist/app.js": Reason.BUILD_OUTPUT,
        "demo.mp4": Reason.BINARY,
        "scratch/notes.txt": Reason.IGNORED,
        "shop/local.cfg": Reason.IGNORED,
        "CLAUDE.md": Reason.AGENT,
        "shop/AGENTS.md": Reason.AGENT,
        ".claude/settings.json": Reason.AGENT,
        ".codex/config.toml": Reason.AGENT,
        "opencode.json": Reason.AGENT,
        ".mcp.json": Reason.AGENT,
        "legal/contract.txt": Reason.EXCLUDED,
    }
    rules = {".gitignore": "scratch/\r\n", "shop/.gitignore": "*.cfg\n"}
    repo.commit({**dict.fromkeys(unwanted, "private"), **rules, "blob.dat": b"\0\1", "conf.py": f'KEY = "{KEY}"\n'})
    before = repo.contents()
    with Snapshot(repo.path, exclude=["./legal"]) as snapshot:
        assert snapshot.left_out == {**unwanted, "link.txt": Reason.SYMLINK}
        files = exported(snapshot, tmp_path / "export")
    assert files.keys() == {*SHOP, *rules, "conf.py"}
    assert files["conf.py"] == 'KEY = "[masked]"\n'
    assert repo.contents() == before


def test_no_program_that_the_repos_config_names_is_run(make_repo, surveyed, tmp_path):
    repo = make_repo({**SHOP, ".gitattributes": "* filter=mark diff=mark\n", ".gitignore": "*.log\n"})
    marker, program = tmp_path / "ran", tmp_path / "mark.sh"
    program.write_text(f"#!/bin/sh\ntouch {marker}\n")
    program.chmod(0o755)
    for key in ("core.fsmonitor", "core.pager", "filter.mark.smudge", "diff.mark.textconv", "gpg.program"):
        repo.git("config", key, program)
    repo.git("config", "log.showSignature", "true")
    surveyed(repo)
    with Snapshot(repo.path) as snapshot:
        snapshot.export(tmp_path / "export")
    assert not marker.exists()


def test_odd_names_are_read_or_named(make_repo, surveyed, tmp_path):
    undecodable = os.fsdecode(b"caf\xe9.py")
    kept = ["my app/main file.py", "données/été.py", "-rf.py", "a`b.py", "c:d.py", "[x]*.py"]
    repo = make_repo(dict.fromkeys([*kept, undecodable, "two\nlines.py"], "class Thing:\n    pass\n"))
    with Snapshot(repo.path) as snapshot:
        assert exported(snapshot, tmp_path / "export").keys() == set(kept)
        assert snapshot.left_out == {"caf\\xe9.py": Reason.BAD_NAME, "two\\nlines.py": Reason.BAD_NAME}
    assert "`my app/main file.py:1`" in surveyed(repo).pages[0].markdown


@pytest.mark.parametrize("saved", ["é\r\nb\r\n".encode(name) for name in ("utf-8-sig", "utf-16", "utf-32")])
def test_a_file_saved_on_windows_reads_like_a_clean_one(make_repo, saved):
    with Snapshot(make_repo({"a.txt": saved}).path) as snapshot:
        assert snapshot.lines("a.txt") == ["é", "b"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_file_without_a_byte_order_mark_is_read_and_masked_even_when_cut(make_repo, encoding):
    saved = f"key {KEY}\ncaf😀".encode(encoding)
    with Snapshot(make_repo({"a.txt": saved}).path) as snapshot:
        assert snapshot.read("a.txt") == "key [masked]\ncaf😀"
        assert dict(snapshot.read_many(["a.txt"], len(saved) - 1)) == {"a.txt": "key [masked]\ncaf\ufffd".encode()}


def test_bytes_that_are_not_utf8_are_replaced_and_not_guessed(make_repo):
    with Snapshot(make_repo({"a.txt": "café\nb\n".encode("cp1252")}).path) as snapshot:
        assert snapshot.lines("a.txt") == ["caf\ufffd", "b"]


def test_a_binary_file_is_skipped_even_if_it_starts_like_utf16_or_utf32(make_repo):
    blobs = [b"\0\1", b"\0asm\1\0\0\0", b"\0\0\0\x18ftypmp42", b"x\0token=abcd", b"\1\0\0\0\xff\xff\xff\xff", b"ELF\0"]
    files = {f"{number}.dat": blob for number, blob in enumerate(blobs)}
    with Snapshot(make_repo(files).path) as snapshot:
        assert list(snapshot.read_many(list(files))) == []


def test_a_commit_message_is_masked_and_one_about_excluded_paths_is_left_out(make_repo):
    repo = make_repo(SHOP)
    repo.commit({"a.py": ""}, f"Rotate the token\n\nThe old one was {KEY}.")
    repo.commit({"legal/deal.txt": "x"}, "Buy the other firm")
    with Snapshot(repo.path, exclude=["legal/"]) as snapshot:
        assert [(commit.subject, commit.body) for commit in snapshot.log()] == [
            ("Rotate the token", "The old one was [masked]."),
            ("Start", ""),
        ]
        assert snapshot.find_commit(repo.head) is None


def test_an_unknown_commit_is_refused(make_repo):
    with pytest.raises(UnknownCommit):
        Snapshot(make_repo(SHOP).path, commit="--all")


def test_the_byte_cap_keeps_manifests_and_names_the_rest(make_repo):
    repo = make_repo({"package.json": "{}", "a.js": "x" * 900, "b.js": "x" * 900})
    with Snapshot(repo.path, limits=Limits(max_bytes=1000)) as snapshot:
        assert snapshot.files.keys() == {"package.json", "a.js"}
        assert [(gap.reason, gap.paths) for gap in snapshot.coverage().not_read] == [(Reason.BYTE_CAP, ("b.js",))]
