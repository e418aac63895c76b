"""Which files of routes a line of a Laravel application loads."""

import posixpath
import re

from explorer.survey.rules.matches import Expression, Kind

_FOLDERS = {"base_path": "", "app_path": "app"}


def pattern(value: Expression, path: str, application: str) -> str:
    """With "*" for each part that is worked out at run time."""
    return posixpath.normpath(_pattern(value, f"/{path}", f"/{application}")).lstrip("/")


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
