"""The product built and installed outside the checkout, from the files as they are now."""

import shutil
import subprocess
import sys

import pytest
import uv as uv_package

from dashboard.server.embedded.indexes import uv_environment
from tests.support.servers import BASE_ENV, CHECKOUT


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=uv_environment(BASE_ENV), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def commit_all(folder):
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "All", cwd=folder)


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """A git repo that holds what a commit of the checkout would."""
    folder = tmp_path_factory.mktemp("source")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT).split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    commit_all(folder)
    return folder


@pytest.fixture(params=["wheel", "git URL"])
def installed(request, source, tmp_path):
    """The path of `hindsight-dashboard` in an environment that has only what the package declares."""
    uv, venv = uv_package.find_uv_bin(), tmp_path / "venv"
    package = f"git+{source.as_uri()}"
    if request.param == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}", cwd=source)
        [package] = tmp_path.glob("*.whl")
    run(uv, "venv", "--no-project", "--python", sys.executable, venv, cwd=tmp_path)
    run(uv, "pip", "install", "--python", venv, "--constraints", source / "requirements/app.txt", package, cwd=tmp_path)
    return venv / "bin/hindsight-dashboard"
