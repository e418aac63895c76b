"""The routes of Next.js, which follow from where their files are."""

import re
from collections.abc import Iterator

from explorer.survey.code.roles import Role
from explorer.survey.reference.api import paths
from explorer.survey.reference.api.defaults import default_text
from explorer.survey.reference.api.guards import is_about_access
from explorer.survey.reference.api.routes import ANY, METHODS, Api, Route
from explorer.survey.reference.code import Code, Place
from explorer.survey.rules.matches import Expression, Kind, Match

_RULE = "api/nextjs"
_HANDLERS = re.compile(r"(?:src/)?app/((?:[^_/][^/]*/)*)route\.[jt]sx?")
_PAGE = re.compile(r"(?:src/)?pages/(api/.+)(?<!\.test)(?<!\.spec)(?<!\.d)\.[jt]sx?")
#: Groups and slots, which are no part of a path.
_UNSEEN = re.compile(r"(?<![^/])(?:\([^/]*\)|@[^/]*)/")


def read(code: Code) -> Api:
    api, inventory = Api(), code.inventory
    for folder in _applications(code):
        base = _base_path(code, folder, api)
        # A route may be called "test" or "examples", so the roles of these folders do not count.
        for file in inventory.languages:
            inner = file.removeprefix(f"{folder}/") if file.startswith(f"{folder}/") or not folder else ""
            if found := _HANDLERS.fullmatch(inner):
                path = paths.trimmed(base, _UNSEEN.sub("", found[1]).replace("%5F", "_"))
                routes = list(_handlers(code, file, path))
                api.routes += routes
                if not routes:
                    api.note(Place(file, 1), "it exports no method by name")
            elif found := _PAGE.fullmatch(inner):
                api.routes += _page(code, file, paths.trimmed(base, found[1].removesuffix("/index")))
    return api


def _applications(code: Code) -> list[str]:
    inventory = code.inventory
    needing = (one.folder for one in inventory.packages if any(need.name == "next" for need in one.requires))
    configured = (path.rpartition("/")[0] for path in inventory.languages if "/next.config." in f"/{path}")
    return sorted({one for one in (*needing, *configured) if inventory.classifier.of_folder(one) is Role.PRODUCT})


def _base_path(code: Code, folder: str, api: Api) -> str:
    for file in code.inventory.named(r"next\.config\.[cm]?[jt]s", folder):
        # A redirect or a rewrite may turn it off for itself.
        stated = [one for one in code.matches.in_file(file, _RULE, "base") if not one.get("value").is_false]
        for match in stated[-1:]:
            value = match.get("value")
            if (found := default_text(code.names, match, value)) is not None:
                return found
            return "" if value.text.startswith("process.env") else api.unknown(Place(file, match.line))
    return ""


def _handlers(code: Code, file: str, path: str) -> Iterator[Route]:
    for match in code.matches.in_file(file, _RULE, "export"):
        if (name := match.get("name")).text in METHODS:
            yield _route(match, name.text, path, name.text, Place(file, name.line, name.text))


def _page(code: Code, file: str, path: str) -> Iterator[Route]:
    """One function serves every method, unless it asks which one it was called with."""
    asked = {match.get("method").text for match in code.matches.in_file(file, _RULE, "method")}
    methods = [method for method in METHODS if method in asked] if asked - {"OPTIONS", "HEAD"} else []
    exports = [one for one in code.matches.in_file(file, _RULE, "export") if one.get("name").text == "default"]
    for match in (code.matches.in_file(file, _RULE, "default") or exports)[:1]:
        value = match.get("value")
        wrapped = (code.names.follow(file, one) for one in value.walk() if one.kind == Kind.NAME)
        found = next((one for one in wrapped if one and one.path == file), None)
        defined = Place(file, found.line, found.name) if found else Place(file, match.line)
        yield from (_route(match, method, path, defined.name, defined) for method in methods or [ANY])


def _route(match: Match, method: str, path: str, handler: str, defined: Place) -> Route:
    at = Place(match.path, defined.line)
    return Route(method, path, at, "Next.js", handler, defined, _guards(match.get("value")))


def _guards(value: Expression) -> tuple[str, ...]:
    wrappers = (one.text for one in value.walk() if one.kind == Kind.CALL and one.text[:1].islower())
    return tuple(filter(is_about_access, wrappers))
