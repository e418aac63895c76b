"""The environment that an agent's process gets: what it needs to start and log in, and nothing of ours."""

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase

_SYSTEM = (
    *("PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_*", "TZ", "TMPDIR", "XDG_*", "DBUS_SESSION_BUS_ADDRESS"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"),
)
_OURS = ("HINDSIGHT_", "DASHBOARD_", "DJANGO_", "CELERY_", "DATABASE_")


def matches(name: str, patterns: Iterable[str]) -> bool:
    name = name.upper()
    return not name.startswith(_OURS) and any(fnmatchcase(name, pattern.upper()) for pattern in patterns)


def for_agent(login: Iterable[str], **settings: str) -> dict[str, str]:
    """`login` holds the patterns of the variables through which this agent reaches its provider."""
    patterns = (*_SYSTEM, *login)
    kept = {name: value for name, value in os.environ.items() if matches(name, patterns)}
    # Hindsight's own plugin would otherwise retain the survey as one of the user's conversations.
    return kept | {"HINDSIGHT_DISABLE_HOOKS": "1"} | settings


def any_set(*patterns: str) -> bool:
    return any(value and matches(name, patterns) for name, value in os.environ.items())
