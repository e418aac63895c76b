"""The settings that the service takes over from the shell that installs it."""

import os
import re
import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from django.conf import settings

from dashboard.problems import Problem

_CERTIFICATES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")
#: Where agents keep their logins, and plugins their files.
_AGENT_PATHS = (
    *("DASHBOARD_AGENT_HOME", "DASHBOARD_AGENT_TMP", "TMPDIR"),
    *("CLAUDE_CONFIG_DIR", "CODEX_HOME", "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "CURSOR_PLUGIN_DATA"),
    *("HINDSIGHT_CONFIG", "HINDSIGHT_CONFIG_PATH", "HINDSIGHT_DIAG_FILE", "HINDSIGHT_LOG_FILE", "HINDSIGHT_USAGE_FILE"),
)
_PATHS = (
    *(*_CERTIFICATES, *_AGENT_PATHS, "DASHBOARD_*_DIR", "DASHBOARD_*_FILE"),
    *("HINDSIGHT_API_TOKEN_FILE", "DATABASE_URL_FILE", "CELERY_BROKER_URL_FILE"),
)
_FOR_BOTH = (
    *(*_AGENT_PATHS, "HOME", "PATH", "LANG", "LC_*", "TZ", "XDG_*_HOME", "PYTHON", "PYTHONPATH"),
    # The way to servers and package indexes.
    *(*_CERTIFICATES, "SSL_CERT_DIR", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "PIP_*", "UV_*"),
)
_FOR_DASHBOARD = (
    *(*_PATHS, "DASHBOARD_*", "HINDSIGHT_*", "DATABASE_URL", "CELERY_BROKER_URL"),
    *("HF_ENDPOINT", "HF_HOME", "HF_HUB_*"),
)
_FOR_REPORTER = ("DASHBOARD_REPORT_TOKEN", "DASHBOARD_REPORT_TOKEN_FILE")
_AGENT_KEYS = (
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CODEX_API_KEY",
    "OPENAI_API_KEY",
)
_PATH_LISTS = {"DASHBOARD_EXPLORE_FOLDERS": ",", "PYTHONPATH": os.pathsep}
_HEAD = """\
# The service's settings, secrets included: this runs its arguments with them.
# Written by `hindsight-dashboard service install`, which replaces it.
"""


def for_dashboard(also: Sequence[str]) -> dict[str, str]:
    """A provider's key comes along only if a setting or `also` asks for it."""
    wanted = [*_FOR_DASHBOARD]
    provider = os.environ.get("DASHBOARD_EXPLORE_MODEL", "").partition(":")[0].upper()
    if provider and not os.environ.get("DASHBOARD_EXPLORE_BASE_URL"):
        wanted += [f"{provider}_API_KEY", f"{provider}_BASE_URL"]
    found = _in_force(wanted, also)
    return {name: value for name, value in found.items() if name in also or name not in _FOR_REPORTER}


def for_reporter(also: Sequence[str]) -> dict[str, str]:
    return _in_force(_FOR_REPORTER, also)


def _in_force(own: Sequence[str], also: Sequence[str]) -> dict[str, str]:
    """Paths are made absolute."""
    for name in also:
        if not (_is_name(name) and name in os.environ):
            raise Problem("--keep takes the name of a variable that is set and exported in this shell.")
    wanted = [*_FOR_BOTH, *own, *(name.upper() for name in also)]
    found = {name: value for name, value in os.environ.items() if _is_name(name) and _matches(name, wanted)}
    found["DASHBOARD_DATA_DIR"] = str(settings.DATA_DIR)
    return {name: _from_anywhere(name, value) for name, value in sorted(found.items())}


def keys_left_out(variables: dict[str, str]) -> list[str]:
    return [name for name in _AGENT_KEYS if os.environ.get(name) and name not in variables]


def script(variables: dict[str, str]) -> str:
    """A shell script, because launchd reads no file of variables and prints those of an agent to whoever asks."""
    exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in variables.items())
    return f'{_HEAD}{exports}exec "$@"\n'


def _is_name(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII))


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name.upper(), pattern) for pattern in patterns)


def _from_anywhere(name: str, value: str) -> str:
    if re.search("[\ud800-\udfff]", value):
        raise Problem(f"{name} is not valid UTF-8, so the service cannot take it over.")
    if name == "PATH":
        return os.pathsep.join(filter(os.path.isabs, value.split(os.pathsep)))
    if separator := _PATH_LISTS.get(name):
        return separator.join(_absolute(part.strip()) for part in value.split(separator) if part.strip())
    return _absolute(value.strip()) if value.strip() and _matches(name, _PATHS) else value


def _absolute(path: str) -> str:
    return str(Path(os.path.expanduser(path)).absolute())
