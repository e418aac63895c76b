"""A repo's identity, name, cache name and bank are stored, so each layout must keep giving the same ones."""

import hashlib
import os

import pytest

from dashboard.git import errors
from dashboard.git.repository import locate
from explorer.git import remotes, sources
from tests.explorer.repos import Repo


def lay_out(top):
    shop = Repo(top / "shop", {"src/a.py": ""})
    shop.git("worktree", "add", "--detach", top / "feature")
    shop.git("clone", "--bare", ".", top / "mirror.git")
    shop.git("-C", top / "mirror.git", "worktree", "add", "--detach", top / "of-mirror")
    shop.git("clone", "--bare", ".", top / "hub/.bare")
    (top / "hub/.git").write_text("gitdir: ./.bare\n")
    shop.git("-C", top / "hub", "worktree", "add", "--detach", top / "hub/main")
    shop.git("clone", "--separate-git-dir", top / "store", ".", top / "apart")
    shop.git("clone", "--bare", ".", top / "shop/inner.git")
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", top / "mirror.git", "lib")
    (top / "shop/hollow/.git").mkdir(parents=True)
    (top / "link").symlink_to(top / "shop")


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    lay_out(top := tmp_path_factory.mktemp("layouts").resolve())
    return top


@pytest.mark.parametrize(
    ("given", "location", "identity", "name", "bank"),
    [
        ("shop", "shop", "shop/.git", "shop", "shop"),
        ("shop/src", "shop", "shop/.git", "shop", "shop"),
        ("shop/hollow", "shop", "shop/.git", "shop", "shop"),
        ("shop/.git/refs", "shop/.git", "shop/.git", "shop", "shop"),
        ("link/src", "shop", "shop/.git", "shop", "shop"),
        ("feature/src", "feature", "shop/.git", "shop", "shop"),
        ("mirror.git", "mirror.git", "mirror.git", "mirror", "mirror.git"),
        ("of-mirror", "of-mirror", "mirror.git", "mirror", "mirror.git"),
        ("hub", "hub/.bare", "hub/.bare", "hub", ".bare"),
        ("hub/main", "hub/main", "hub/.bare", "hub", ".bare"),
        ("apart", "apart", "store", "apart", "store"),
        ("shop/inner.git", "shop/inner.git", "shop/inner.git", "inner", "shop"),
        ("shop/lib", "shop/lib", "shop/.git/modules/lib", "lib", "lib"),
    ],
)
def test_each_layout_keeps_its_identity_name_cache_and_bank(db, top, given, location, identity, name, bank):
    source = sources.resolve(str(top / given), any_folder=True)
    assert (source.location, source.identity, source.name) == (str(top / location), str(top / identity), name)
    assert locate(top / given).cache_name == hashlib.sha256(bytes(top / identity)).hexdigest()[:24]
    assert source.banks()[0].bank == f"coding-agent::{bank}"


def test_the_worktree_of_a_repo_whose_name_is_not_utf8_is_found(tmp_path):
    repo = Repo(tmp_path / os.fsdecode(b"caf\xe9"), {"a.py": ""})
    repo.git("worktree", "add", "--quiet", "--detach", tmp_path / "feature")
    found = locate(tmp_path / "feature")
    assert (found.common_dir, found.name) == (repo.path / ".git", "caf\ufffd")


@pytest.mark.parametrize("content", ["gitdir: ../gone\n", "nonsense"])
def test_a_broken_git_file_does_not_lead_to_the_repo_around_it(tmp_path, content):
    repo = Repo(tmp_path / "shop", {"lib/a.py": ""})
    (repo.path / "lib/.git").write_text(content)
    with pytest.raises((errors.NotARepository, errors.GitFailed)):
        locate(repo.path / "lib")


@pytest.mark.parametrize(
    ("url", "identity"),
    [
        ("https://Forge.example/Team/shop.git/", "forge.example/Team/shop"),
        ("HTTPS://forge.example:443/Team/shop", "forge.example/Team/shop"),
        ("git@forge.example:/Team/shop.git", "forge.example/Team/shop"),
        ("ssh://git@forge.example:2222/~me/shop.git", "forge.example:2222/~me/shop"),
        ("git@forge:shop.git", "forge/shop"),
        ("git@forge:22/shop", "forge/22/shop"),
    ],
)
def test_a_url_keeps_its_identity_and_its_clones_folder(url, identity):
    remote = remotes.parse(url)
    assert (remote.identity, remote.name) == (identity, "shop")
    assert remote.clone.parts[-2:] == (hashlib.sha256(identity.encode()).hexdigest()[:16], "shop.git")
