"""PostgreSQL and Redis from the system's packages, each on a free loopback port with its data in a scratch folder.

`python -m tests.support.services COMMAND...` runs a command with such a database in TEST_DATABASE_URL.
"""

import contextlib
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from dashboard.server.embedded import unprivileged
from tests.support.processes import Process, free_port


def executable(name):
    """A missing one skips the test, except in CI."""
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1])]
    if not (found := shutil.which(name, path=os.pathsep.join(folders))):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed.")
    return found


@contextlib.contextmanager
def postgresql():
    """Yields the URL of an empty database."""
    initdb, postgres = executable("initdb"), executable("postgres")
    with tempfile.TemporaryDirectory(prefix="postgresql-") as name:
        folder, port, password = Path(name), free_port(), secrets.token_hex(8)
        (folder / "password").write_text(password)
        unprivileged.hand_over(folder)
        prefix, env = unprivileged.command_prefix([folder]), {"HOME": name, "PATH": os.defpath}
        create = [initdb, "data", "--username=dashboard", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
        create += ["--encoding=UTF8", "--locale=C" if sys.platform == "darwin" else "--locale=C.UTF-8"]
        subprocess.run([*prefix, *create], cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL)
        options = ["--listen_addresses=127.0.0.1", f"--port={port}", "--unix_socket_directories=", "--fsync=off"]
        with Process("-D", "data", *options, program=[*prefix, postgres], cwd=folder, env=env) as server:
            server.wait_for("ready to accept connections")
            yield f"postgresql://dashboard:{password}@127.0.0.1:{port}/postgres"


def redis(folder, port):
    """A Process that keeps nothing on disk, so stopping it loses every message."""
    options = ["--bind", "127.0.0.1", "--port", port, "--save", ""]
    server = Process(*options, program=[executable("redis-server")], cwd=folder, env={"HOME": str(folder)})
    server.wait_for("Ready to accept connections")
    return server


if __name__ == "__main__":
    with postgresql() as url:
        sys.exit(subprocess.run(sys.argv[1:], env={**os.environ, "TEST_DATABASE_URL": url}).returncode)
