"""The paths of routes."""

import re

#: Stands in a path for a prefix that could not be worked out.
UNKNOWN = "…"

_PARAMETER = re.compile(r"\{[^/]*\}|<[^/]*>|\[[^/]*\]|(?<![^/])[:*][^/]*")


def join(*parts: str) -> str:
    """One slash leads and none is doubled. One ends it only if the last part that is not empty ends so."""
    return re.sub(r"/{2,}", "/", "/" + "/".join(filter(None, parts)))


def trimmed(*parts: str) -> str:
    """Like `join`, for the frameworks that drop a slash at the end."""
    return join(*parts).rstrip("/") or "/"


def shape(path: str) -> str:
    """What is left of a path without the names of its parameters, so that two notations of it compare equal."""
    return _PARAMETER.sub("{}", trimmed(path)).lower()
