"""Which files of routes a line of a Laravel application loads."""

import posixpath
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from explorer.survey.rules.matches import Expression, Kind

_FOLDERS = {"base_path": "", "app_path": "app"}


def loaded(value: Expression, path: str, application: str, files: Iterable[str]) -> list[str]:
    """A part of the name that is worked out at run time fits any text, as long as the rest names routes."""
    pattern = posixpath.normpath(_pattern(value, f"/{path}", f"/{application}")).lstrip("/")
    is_vague = "*" in pattern and "routes" not in pattern.lower()
    return [] if is_vague else [file for file in files if file != path and fnmatchcase(file, pattern)]


def _pattern(value: Expression, path: str, application: str) -> str:
    parts = [_pattern(item, path, application) for item in value.items]
    if value.kind == Kind.JOIN:
        return "".join(parts)
    if value.kind != Kind.CALL:
        return posixpath.dirname(path) if value.text == "__DIR__" else value.string or "*"
    if value.text in _FOLDERS:
        return "/".join([application, _FOLDERS[value.text], *parts])
    if value.text == "module_path":  # a module's own provider loads its routes
        return "/".join([path.rpartition("/Providers/")[0].removesuffix("/app"), *parts[1:]])
    if value.text == "dirname" and len(parts) == 1:
        return posixpath.dirname(parts[0])
    return re.sub(r"%\w", "*", parts[0]) if value.text in ("sprintf", "realpath") and parts else "*"
