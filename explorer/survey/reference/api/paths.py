"""The paths of routes."""

import re


def join(*parts: str) -> str:
    """One slash leads and none is doubled. One ends it only if the last part that is not empty ends so."""
    return re.sub(r"/{2,}", "/", "/" + "/".join(filter(None, parts)))
