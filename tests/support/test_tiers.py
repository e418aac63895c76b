"""Tests fall into their tier by themselves, and a quick one cannot start a server."""

import contextlib
import socket
import sys

import pytest

from tests.support import processes, tiers

SAMPLE = """
import subprocess, sys, pytest

@pytest.fixture
def hindsight(): ...
@pytest.fixture
def wiki(hindsight): ...

def test_plain(): ...
def test_other(): ...
def test_indirect(wiki): ...
@pytest.mark.slow
def test_marked(): subprocess.run([sys.executable, "-m", "this"])
def test_unmarked(): subprocess.run([sys.executable, "-m", "this"])
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "outcome"),
    [
        ([], "1 failed, 4 passed"),
        (["--quick"], "1 failed, 2 passed, 2 deselected"),
        (["--quick", "-k", "plain or indirect"], "1 passed, 4 deselected"),
    ],
)
def test_fixtures_and_the_marker_decide_the_tier(tmp_path, options, outcome):
    (tmp_path / "test_sample.py").write_text(SAMPLE)
    env = processes.environment(tmp_path, PYTHONPATH=processes.CHECKOUT, PYTEST_DISABLE_PLUGIN_AUTOLOAD=1)
    done = processes.command(
        *options, program=[sys.executable, "-m", "pytest", "-p", tiers.__name__], env=env, cwd=tmp_path
    )
    assert outcome in done.stdout
    assert ("mark it with @pytest.mark.slow" in done.stdout) == ("failed" in outcome)


@pytest.mark.parametrize(
    ("command", "light"),
    [
        ("git log", True),
        ("git clone http://127.0.0.1:1/shop.git", True),
        ("git remote add origin https://example.invalid/shop.git", True),
        ("git clone https://example.invalid/shop.git", False),
        ("git fetch git@example.invalid:shop.git", False),
        ("python -m dashboard user list", True),
        ("python -m dashboard status", False),
        ("python manage.py runserver", False),
        ("python -m pip install shop", False),
        ("redis-server", False),
    ],
)
def test_only_light_commands_are_allowed(command, light):
    assert tiers.is_light(command.split()) == light


def test_a_refusal_that_is_caught_still_fails_the_test(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: [])
    with (
        pytest.raises(pytest.fail.Exception, match=r"tried to reach example\.invalid"),
        tiers.guard(),
        contextlib.suppress(BaseException),
    ):
        socket.getaddrinfo("example.invalid", 443)
