"""What an OpenAPI or Swagger file says."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from explorer.survey.reference.api import paths
from explorer.survey.reference.api.routes import METHODS, Route
from explorer.survey.reference.code import Code, Place
from explorer.survey.reference.yaml_entries import Entry, entries

OPENAPI = "OpenAPI"

_VERSION = re.compile(r"""(?:^|")(?:openapi|swagger)["']?[ \t]*:[ \t]*["']?[23]""", re.MULTILINE)
#: JSON may escape a character as two halves, which YAML refuses.
_HALF = re.compile(r"\\u[dD][89a-fA-F]\w\w")
_UNREAD = frozenset({"responses", "parameters", "requestBody", "schemas", "definitions", "tags", "description"})
_URL = re.compile(r"(?:[^/]*//([^/]*)|(\{[^/]*))?(.*)")


class Spec(NamedTuple):
    title: str
    hosts: list[str]
    base: str
    operations: list[Route]  # their paths lack the base


def read_spec(code: Code, path: str) -> Spec | None:
    if not (found := _entries(code, path, "OpenAPI")):
        return None
    values = {"/".join(entry.keys): entry.value for entry in found}
    urls = [_url(values, key.removesuffix("/url")) for key in values if re.fullmatch(r"servers/\d+/url", key)]
    hosts = [host for host, _ in urls] or [values.get("host", "")]
    base = urls[0][1] if urls else values.get("basePath", "")
    items: dict[str, list[Entry]] = defaultdict(list)
    for entry in _below(found, ("paths",)):
        items[entry.keys[0]].append(entry._replace(keys=entry.keys[1:]))
    schemes = _schemes(found)
    operations = [one for name, item in items.items() for one in _operations(code, path, name, item, schemes)]
    return Spec(values.get("info/title", ""), hosts, paths.trimmed(base), operations)


def _operations(code: Code, file: str, path: str, item: list[Entry], schemes: tuple[str, ...]) -> Iterator[Route]:
    for entry in item:
        if entry.keys == ("$ref",):
            target, _, pointer = entry.value.partition("#")
            file = posixpath.normpath(posixpath.join(posixpath.dirname(file), target)) if target else file
            keys = tuple(key.replace("~1", "/").replace("~0", "~") for key in pointer.split("/")[1:])
            item = _below(_entries(code, file, "paths"), keys) if file in code.inventory.roles else []
            break
    for entry in item if path.startswith("/") else ():
        if len(entry.keys) == 1 and (method := entry.keys[0].upper()) in METHODS:
            inner = _below(item, entry.keys)
            stated = {one.keys[0]: one.value for one in inner if len(one.keys) == 1}
            guards = _schemes(inner) if "security" in stated else schemes
            at = Place(file, entry.line)
            yield Route(
                method, path, at, OPENAPI, stated.get("operationId", ""), None, guards, stated.get("summary", "")
            )


def _entries(code: Code, path: str, purpose: str) -> list[Entry]:
    def read(text: str) -> list[Entry]:
        if purpose == "OpenAPI" and not _VERSION.search(text):
            return []
        found = entries(_HALF.sub("", text), collections=True)
        return [entry for entry in found if _UNREAD.isdisjoint(entry.keys)]

    return [Entry(tuple(keys), value, line) for keys, value, line in code.matches.cached(path, purpose, read)]


def _below(found: list[Entry], keys: tuple[str, ...]) -> list[Entry]:
    inner = (entry for entry in found if len(entry.keys) > len(keys) and entry.keys[: len(keys)] == keys)
    return [entry._replace(keys=entry.keys[len(keys) :]) for entry in inner]


def _schemes(found: list[Entry]) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(entry.keys[2] for entry in found if len(entry.keys) == 3 and entry.keys[0] == "security")
    )


def _url(values: dict[str, str], server: str) -> tuple[str, str]:
    """The host and the path of a server, with the defaults of its variables."""
    url = re.sub(
        r"\{([\w-]+)\}",
        lambda found: values.get(f"{server}/variables/{found[1]}/default", found[0]),
        values[f"{server}/url"],
    )
    found = _URL.match(url)
    return (found[1] or "", found[3].removeprefix(".")) if found else ("", "")
