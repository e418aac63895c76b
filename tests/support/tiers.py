"""The pytest plugin behind `--quick`, which leaves out the tests that need a server, a browser or a download.

A test is slow if it has the marker `slow` or uses one of SLOW_FIXTURES, however indirectly. Every other test is quick,
and is held to that in every run, with or without the option.
"""

import contextlib
import os
import re
import shlex
import socket
import subprocess
import threading
from pathlib import Path

import pytest

SLOW_FIXTURES = {
    "hindsight",
    "hindsight_llm",
    "browser",
    "live_server",
    "_migrated",  # Under `program` and `user`, whose commands may start the embedded server.
    "installed",
    "log_in",  # The agent CLIs.
}
#: The product's commands that never look for a server.
SERVERLESS = {"user", "check", "migrate", "--help", "--version"}
LOCAL = re.compile(r"localhost|127(\.\d+){3}|0\.0\.0\.0|::1?|")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only the tests that need no server, browser or download")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out by --quick (set by itself if a fixture needs a server)")


def pytest_itemcollected(item):
    if SLOW_FIXTURES & set(item.fixturenames):
        item.add_marker("slow")


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def is_light(words):
    """Whether a quick test may run this command: git on this machine, a Python script, or a command in SERVERLESS."""
    program, *arguments = words
    if Path(program).name == "git":
        hosts = re.findall(r"(?:(?:https?|ssh|git)://(?:\S*@)?|\bgit@)([\w.-]+)", " ".join(arguments))
        return not {"clone", "fetch", "pull", "push", "ls-remote"} & set(arguments) or all(map(LOCAL.fullmatch, hosts))
    if not Path(program).name.startswith("python"):
        return program == "file"  # croniter runs it on import, through platform.architecture().
    match arguments:
        case ["-m", "dashboard", command, *_] | ["manage.py", command, *_]:
            return command in SERVERLESS
    return "-m" not in arguments


@contextlib.contextmanager
def guard():
    """Stops other programs and other hosts from being reached, and fails even if the refusal was caught."""
    refusals = []
    # These belong to earlier tests, or watch over the servers of the session.
    bystanders = set(threading.enumerate()) - {threading.current_thread()}

    def refuse(deed):
        if threading.current_thread() not in bystanders:
            refusals.append(
                f"This test is in the quick tier, which has no servers or downloads, but it tried to {deed}. "
                "Name the fixture that it needs among its arguments, or mark it with @pytest.mark.slow."
            )
            pytest.fail(refusals[-1], pytrace=False)

    def start(self, args, *more, **options):
        words = [os.fsdecode(word) for word in ([args] if isinstance(args, str | bytes | os.PathLike) else args)]
        if not is_light(words):
            refuse(f"run `{shlex.join(words)}`")
        real_start(self, args, *more, **options)

    def look_up(host, *more, **options):
        if not LOCAL.fullmatch(name := os.fsdecode(host or "")):
            refuse(f"reach {name}")
        return real_look_up(host, *more, **options)

    real_start, real_look_up = subprocess.Popen.__init__, socket.getaddrinfo
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subprocess.Popen, "__init__", start)
        patch.setattr(socket, "getaddrinfo", look_up)
        yield
    if refusals:
        pytest.fail(refusals[0], pytrace=False)


# Teardown is not guarded, since the last test's also stops the servers of the session.
@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    with contextlib.nullcontext() if item.get_closest_marker("slow") else guard():
        return (yield)


pytest_runtest_call = pytest_runtest_setup
