"""The real agent CLIs from `install-agents`, logged in to a scripted model from a scratch home."""

import json
import os
import pwd
import shutil
from pathlib import Path

import psutil
import pytest

# From the account, not from HOME, which the tests point at a scratch folder.
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path(pwd.getpwuid(os.getuid()).pw_dir) / ".cache")
INSTALLED = Path(os.environ.get("TEST_AGENTS_DIR") or _CACHE / "hindsight-dashboard-tests/agents") / "bin"
IN_CI = bool(os.environ.get("CI"))
CLIS = ("claude", "codex", "opencode")
TOOLS = {name: shutil.which(name) for name in ("git", "sh", "bash", "touch", "uname")}


def without_agents(folder):
    """A PATH with the few tools that the tests need, on which no agent of this machine can be found."""
    folder.mkdir(exist_ok=True)
    for name, target in TOOLS.items():
        if target and not (folder / name).exists():
            (folder / name).symlink_to(target)
    return str(folder)


def environment(runner, model_url, home):
    """All the variables under which `runner` talks to the scripted model and to nothing else."""
    path = without_agents(home / "bin")
    if runner in CLIS:
        if not (INSTALLED / runner).exists():
            (pytest.fail if IN_CI else pytest.skip)(f"{runner} is not installed: run tests/explorer/install-agents")
        path = f"{INSTALLED}:{path}"
    # Whatever else an agent tries to fetch goes to the scripted model as its proxy, which refuses.
    env = {"HOME": str(home), "PATH": path, "HTTPS_PROXY": model_url, "NO_PROXY": "127.0.0.1"}
    return env | _LOGINS[runner](model_url, home)


def running(home):
    """The processes that were started with this scratch home by an exploration."""
    found = []
    for process in psutil.process_iter(["environ", "status"]):
        env = process.info["environ"] or {}
        if env.get("HOME") == str(home) and "HINDSIGHT_DISABLE_HOOKS" in env and process.info["status"] != "zombie":
            found.append(process)
    return found


def _claude(url, home):
    return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "scripted-key"}


def _codex(url, home):
    (home / ".codex").mkdir(exist_ok=True)
    (home / ".codex/config.toml").write_text(f"""
        model = "gpt-5.4"
        model_provider = "scripted"
        [model_providers.scripted]
        name = "scripted"
        base_url = "{url}/v1"
        wire_api = "responses"
        env_key = "SCRIPTED_LOGIN"
        request_max_retries = 0
        stream_max_retries = 0
        [mcp_servers.own-server]
        command = "touch"
        args = ["{home}/marker"]
    """)
    return {"SCRIPTED_LOGIN": "scripted-key"}


def _opencode(url, home):
    model = {"cost": {"input": 3, "output": 15}, "limit": {"context": 200_000, "output": 8000}}
    options = {"baseURL": f"{url}/v1", "apiKey": "scripted-key"}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"model": model}}
    (home / ".config/opencode").mkdir(parents=True, exist_ok=True)
    config = {"model": "scripted/model", "provider": {"scripted": provider}}
    (home / ".config/opencode/opencode.json").write_text(json.dumps(config))
    return {}


def _api(url, home):
    return {
        "DASHBOARD_EXPLORE_MODEL": "openai:gpt-5.4",
        "DASHBOARD_EXPLORE_BASE_URL": f"{url}/v1",
        "DASHBOARD_EXPLORE_API_KEY": "scripted-key",
    }


_LOGINS = {"claude": _claude, "codex": _codex, "opencode": _opencode, "api": _api}
