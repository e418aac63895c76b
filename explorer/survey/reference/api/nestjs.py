"""The routes of NestJS controllers."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property
from itertools import product

from explorer.survey.code.bindings import Binding
from explorer.survey.code.roles import Role
from explorer.survey.reference.api import paths
from explorer.survey.reference.api.controllers import Annotation, Controllers, Declaration, actions
from explorer.survey.reference.api.defaults import default_text
from explorer.survey.reference.api.routes import ANY, METHODS, Api
from explorer.survey.reference.api.services import Services
from explorer.survey.reference.code import Code, Place
from explorer.survey.rules.matches import NOTHING, Expression, Kind, Match

_RULE = "api/nestjs"
_VERBS = {method.title(): method for method in METHODS} | {"All": ANY, "Sse": "GET"}
_WILDCARD = re.compile(r"\(\.\*\)|\{?/?\*\w*\}?")


def read(code: Code) -> Api:
    reader = _Reader(code)
    for controller in reader.controllers.concrete:
        for mark in controller.marked("Controller"):
            reader.add(controller, mark)
    return reader.api


class _Reader:
    def __init__(self, code: Code) -> None:
        self.api = Api()
        self.controllers = Controllers(code, _RULE)
        self._code = code
        self._services = Services(code.inventory)
        self._applications = code.matches.of(_RULE, "application")
        self._options: dict[tuple[str, str], Match] = {}  # by application, then name
        self._guards: dict[str, list[str]] = defaultdict(list)  # by application
        self._module_paths: dict[tuple[str, str], list[str]] = defaultdict(list)  # by a controller's file and name
        self._registered: set[tuple[str, int, int]] = set()
        for match in code.matches.of(_RULE, "option", "guard"):
            application, name = self._application(match.path), match.get("name").text
            self._options.setdefault((application, name), match)
            provided = match.get("provider").get("useClass", "useExisting").each
            given = match.get("arguments").items if name == "useGlobalGuards" else provided
            self._guards[application] += [one.text for one in given if one.text[:1].isupper() and not one.owner]
        for match in code.matches.of(_RULE, "modules"):
            self._register(match, match.get("arguments").get(0), "")

    def add(self, controller: Declaration, outer: Annotation) -> None:
        application, given = self._application(controller.match.path), outer.value.get(0)
        has_options = any(item.key for item in given.items)
        prefixes = self._texts(outer.match, given.get("path") if has_options else given)
        modules = self._module_paths.get((controller.match.path, controller.name), [""])
        for action in actions(self.controllers.lineage(controller), _VERBS):
            mark = action.declared.marked(*_VERBS)[0]
            stated = [(one.match, one.value.get(0)) for one in action.declared.marked("Version")]
            versions = self._versions(application, [*stated, (outer.match, given.get("version"))])
            own = [one for one in self._texts(mark.match, mark.value.get(0)) if one != paths.UNKNOWN]
            for version, *parts in product(versions, modules, prefixes, own):
                method, path = _VERBS[mark.name], paths.trimmed(*parts)
                full = paths.trimmed(self._global_prefix(application, method, path), version, path)
                route = action.route(method, full, mark.place, "NestJS")
                self.api.routes.append(route._replace(guards=(*self._guards[application], *route.guards)))

    def _application(self, path: str) -> str:
        """The nearest file of its package that creates one. A package may hold several."""
        service = self._services.of(path)
        files = [match.path for match in self._applications if self._services.of(match.path) == service]
        return max(
            files, key=lambda file: (posixpath.commonprefix([file, path]).count("/"), -len(file)), default=service
        )

    def _global_prefix(self, application: str, method: str, path: str) -> str:
        if not (match := self._options.get((application, "setGlobalPrefix"))):
            return ""
        arguments = match.get("arguments")
        for one in self._followed(match, arguments.get("exclude")).each:
            pattern = self._code.names.text(match.path, one.get("path") or one, match.scope)
            if pattern is not None and _fits(path, pattern) and one.get("method").name in ("", "ALL", method):
                return ""
        return self._texts(match, arguments.get(0))[0]

    def _versions(self, application: str, stated: list[tuple[Match, Expression]]) -> list[str]:
        """The segments that versions add to a path."""
        match = self._options.get((application, "enableVersioning"))
        if not match or match.get("arguments").get("type").name not in ("", "URI"):
            return [""]
        options = match.get("arguments")
        prefix = "" if options.get("prefix").is_false else options.get("prefix").string or "v"
        where, value = next((one for one in stated if one[1]), (match, options.get("defaultVersion")))
        each = (one if one.name != "VERSION_NEUTRAL" else NOTHING for one in value.each or [NOTHING])
        return [text and prefix + text for one in each for text in self._texts(where, one)]

    def _register(self, match: Match, routes: Expression, prefix: str) -> None:
        """The paths that `RouterModule` gives to the controllers of modules."""
        if (found := self._code.names.follow(match.path, routes, match.scope)) and found.value:
            match, routes = match._replace(path=found.path, scope=found.scope), found.value
        if (match.path, routes.start, routes.end) in self._registered:  # lists may name each other
            return
        self._registered.add((match.path, routes.start, routes.end))
        if routes and routes.kind != Kind.LIST and not found:
            self.api.note(Place(match.path, routes.line), "the prefixes that it gives to modules were not found")
        for route in routes.each:
            path = paths.join(prefix, *self._texts(match, route.get("path"))[:1])
            module = self._code.names.follow(match.path, route.get("module") or route, match.scope)
            if module and module.value:
                self._register(match, route, prefix)
            elif module:
                for controller in self._controllers_of(module):
                    self._module_paths[controller.path, controller.name].append(path)
            self._register(match, route.get("children"), path)

    def _controllers_of(self, module: Binding) -> list[Binding]:
        classes = [one for one in self.controllers.in_file(module.path) if one.name == module.name]
        given = (mark.value.get("controllers") for one in classes for mark in one.marked("Module"))
        return [found for value in given for one in value.each if (found := self._code.names.follow(module.path, one))]

    def _followed(self, match: Match, value: Expression) -> Expression:
        found = self._code.names.follow(match.path, value, match.scope)
        return found.value if found else value

    def _texts(self, match: Match, value: Expression) -> list[str]:
        texts = (self._text(match, one) for one in value.each)
        return [self.api.unknown(Place(match.path, match.line)) if one is None else one for one in texts] or [""]

    def _text(self, match: Match, value: Expression) -> str | None:
        call = self._followed(match, value)
        if call.kind != Kind.CALL or call.name not in ("get", "getOrThrow"):
            return default_text(self._code.names, match, value)
        stated = self._configured.get((self._services.of(match.path), call.get(0).name), [])
        if len(stated) == 1:
            return default_text(self._code.names, stated[0], stated[0].get("value"))
        return call.get(1).string

    @cached_property
    def _configured(self) -> dict[tuple[str, str], list[Match]]:
        """The prefixes that configuration files state, by package and key."""
        found, inventory = defaultdict(list), self._code.inventory
        for path in inventory.languages:
            if "config" in path and inventory.roles[path] in (Role.PRODUCT, Role.TOOLING):
                for match in self._code.matches.in_file(path, "api/nestjs_config"):
                    found[self._services.of(path), match.get("name").text].append(match)
        return found


def _fits(path: str, pattern: str) -> bool:
    """A wildcard stands for the rest of a path."""
    start, *rest = map(paths.shape, _WILDCARD.split(pattern))
    return paths.join(paths.shape(path), "/").startswith(paths.join(start, "/")) if rest else paths.shape(path) == start
