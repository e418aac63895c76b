"""The routes of ASP.NET controllers, by their attributes or by a conventional pattern."""

import re
from collections.abc import Iterator
from itertools import product

from inflection import dasherize, underscore

from explorer.survey.reference.api import paths
from explorer.survey.reference.api.controllers import Action, Annotation, Controllers, Declaration, actions, inherited
from explorer.survey.reference.api.routes import ANY, METHODS, Api
from explorer.survey.reference.api.services import Services
from explorer.survey.reference.code import Code, Place
from explorer.survey.rules.matches import Expression

_RULE = "api/aspnet"
_VERBS = {f"Http{method.title()}": method for method in METHODS}
_MARKS = (*_VERBS, "Route", "AcceptVerbs")
_DEFAULT_PATTERN = "{controller}/{action}/{id?}"
_TOKEN = re.compile(r"\[(controller|action|area)\]|\{(controller|action|area)(?:[=:][^{}]*)?\}", re.IGNORECASE)


def read(code: Code) -> Api:
    reader, controllers = _Reader(code), Controllers(code, _RULE)
    for controller in controllers.concrete:
        is_marked = any(method.marked(*_MARKS) for method in controller.methods)
        if is_marked or controller.name.endswith("Controller"):
            lineage = controllers.lineage(controller)
            is_mvc = any({"Controller", "ControllerBase"}.intersection(controllers.bases(one)) for one in lineage)
            # Without a base class of MVC, only its attributes tell that a class is a controller.
            for action in actions(lineage, None if is_mvc else _MARKS):
                if _is_served(action):
                    reader.add(action)
    return reader.api


def _is_served(action: Action) -> bool:
    modifiers = {one.text for one in action.declared.match.all("modifiers")}
    is_hook = "override" in modifiers and not action.declared.marked(*_MARKS)
    is_off = action.implemented.marked("NonAction") or inherited(action.lineage, "NonController")
    return "public" in modifiers and "static" not in modifiers and not is_hook and not is_off


class _Reader:
    def __init__(self, code: Code) -> None:
        self.api = Api()
        self._names = code.names
        self._services = Services(code.inventory)
        self._conventions = code.matches.of(_RULE, "convention")
        self._transformed = {self._services.of(match.path): match for match in code.matches.of(_RULE, "transformer")}
        self._has_hyphens = bool(code.matches.of(_RULE, "hyphens"))

    def add(self, action: Action) -> None:
        method = action.declared
        tokens = {
            "controller": action.lineage[0].name.removesuffix("Controller"),
            "action": self._first(method.marked("ActionName")) or method.name.removesuffix("Async"),
            "area": self._first(inherited(action.lineage, "Area")),
        }
        outer = inherited(action.lineage, "Route", "RoutePrefix")
        prefixes = [self._text(mark) for mark in outer]
        for verb, mark in self._mappings(method):
            at, template = mark.place if mark else method.place, self._text(mark) if mark else ""
            if template.startswith(("/", "~/")):
                templates = [template.removeprefix("~")]
            elif outer or (mark and _template(mark)):
                templates = [paths.join(prefix, template) for prefix in prefixes or [""]]
            else:
                templates = self._conventional(action, tokens)
            for one in templates if template != paths.UNKNOWN else ():
                path = paths.trimmed(self._filled(one, tokens, action))
                self.api.routes.append(action.route(verb, path, at, "ASP.NET MVC"))

    def _mappings(self, method: Declaration) -> Iterator[tuple[str, Annotation | None]]:
        """A verb that has no template of its own applies to each `Route`."""
        verbs, routes = method.marked(*_VERBS), method.marked("Route")
        bare = [_VERBS[mark.name] for mark in verbs if not _template(mark)]
        bare += [one.name.upper() for mark in method.marked("AcceptVerbs") for one in mark.value.positional]
        yield from ((_VERBS[mark.name], mark) for mark in verbs if _template(mark) or not routes)
        if routes:
            yield from product(bare or [ANY], routes)
        elif not verbs:
            yield from product(bare or [ANY], [None])

    def _conventional(self, action: Action, tokens: dict[str, str]) -> list[str]:
        """The first pattern of its project that fits any action."""
        service = self._services.of(action.lineage[0].match.path)
        for match in self._conventions:
            name, arguments = match.get("name").text, match.get("arguments")
            area = arguments.get("areaName", 1).string if "Area" in name else ""
            given = arguments.get("pattern", "template", 2 if "Area" in name else 1)
            pattern = _DEFAULT_PATTERN if "Default" in name else given.string or ""
            needs = {found[2].lower() for found in _TOKEN.finditer(pattern) if found[2]}
            fits_area = bool(tokens["area"]) if "area" in needs else area == tokens["area"]
            if {"controller", "action"} <= needs and fits_area and self._services.of(match.path) == service:
                return [pattern]
        self.api.note(action.lineage[0].place, "no route pattern was found for its actions")
        return []

    def _filled(self, template: str, tokens: dict[str, str], action: Action) -> str:
        transformer = self._transformed.get(self._services.of(action.lineage[0].match.path))

        def fill(found: re.Match[str]) -> str:
            value = tokens[(found[1] or found[2]).lower()]
            if transformer and self._has_hyphens:
                return dasherize(underscore(value))
            if transformer and not value[1:].islower():
                return self.api.unknown(
                    Place(transformer.path, transformer.line), "it respells names of several words in paths"
                )
            return value

        return _TOKEN.sub(fill, template)

    def _first(self, marks: list[Annotation]) -> str:
        return self._text(marks[0]) if marks else ""

    def _text(self, mark: Annotation) -> str:
        if not (value := _template(mark)):
            return ""
        if value.text == "nameof":
            return value.get(0).name
        found = self._names.text(mark.match.path, value, mark.match.scope)
        return self.api.unknown(mark.place) if found is None else found


def _template(mark: Annotation) -> Expression:
    return mark.value.get("template", 0)
