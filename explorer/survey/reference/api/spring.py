"""The routes of Spring MVC and WebFlux controllers and of JAX-RS resources, in Java and Kotlin."""

from collections.abc import Iterator
from itertools import product

from explorer.survey.reference.api import paths
from explorer.survey.reference.api.controllers import Action, Annotation, Controllers, Declaration, actions, inherited
from explorer.survey.reference.api.properties import Properties
from explorer.survey.reference.api.routes import ANY, METHODS, Api
from explorer.survey.reference.api.services import Services
from explorer.survey.reference.code import Code, Place
from explorer.survey.rules.matches import Expression

_RULES = ("api/java", "api/kotlin")
_MAPPINGS = {f"{method.title()}Mapping": method for method in METHODS} | {"RequestMapping": ANY}
#: The properties that put a prefix before every route, the outermost first.
_ROOTS = {
    "Spring": (
        "server.servlet.context-path",
        "server.context-path",
        "spring.webflux.base-path",
        "spring.mvc.servlet.path",
    ),
    "JAX-RS": ("server.servlet.context-path", "quarkus.http.root-path", "quarkus.rest.path", "quarkus.resteasy.path"),
}


def read(code: Code) -> Api:
    reader = _Reader(code)
    for rule in _RULES:
        controllers = Controllers(code, rule)
        applications = [mark for one in controllers.concrete for mark in one.marked("ApplicationPath")]
        for controller in controllers.concrete:
            lineage = controllers.lineage(controller)
            if inherited(lineage, "RestController", "Controller") or controller.marked("RequestMapping"):
                reader.controller(lineage)
            elif inherited(lineage, "Path"):
                reader.resource(lineage, applications)
        for match in code.matches.of(rule, "functional"):
            reader.api.note(Place(match.path, match.line), "routes in a `RouterFunction` are not read")
        for path in dict.fromkeys(match.path for match in code.matches.of(rule, "annotation")):
            if code.inventory.sources[path].outline.broken:
                reader.api.note(Place(path, 1), "the parser could not read all of this file")
    return reader.api


class _Reader:
    def __init__(self, code: Code) -> None:
        self.api = Api()
        self._names = code.names
        self._properties = Properties(code)
        self._services = Services(code.inventory)
        self._configured = [match for rule in _RULES for match in code.matches.of(rule, "prefix")]
        # A repo's own `@OpenGetMapping` is composed of the mapping that it is named after.
        used = {Annotation(match).name for match in code.matches.of("api", "annotation")}
        self._mappings = {name: method for name in used for end, method in _MAPPINGS.items() if name.endswith(end)}

    def controller(self, lineage: list[Declaration]) -> None:
        outer = inherited(lineage, "RequestMapping")[:1]
        prefixes = self._prefixes(lineage[0], "Spring", outer, self._configured_prefix(lineage))
        for action in actions(lineage, self._mappings):
            mapping = action.declared.marked(*self._mappings)[0]
            methods = [one.name for mark in (*outer, mapping) for one in _each(mark.value.get("method"))]
            self._add(action, methods or [self._mappings[mapping.name]], prefixes, mapping, "Spring")
        for method in lineage[0].methods:
            if not method.marked(*self._mappings):
                self.api.unmapped.append(Action(lineage, method, method).route(ANY, "", method.place, "Spring"))

    def resource(self, lineage: list[Declaration], applications: list[Annotation]) -> None:
        prefixes = self._prefixes(lineage[0], "JAX-RS", applications[:1] + inherited(lineage, "Path")[:1])
        for action in actions(lineage, [*METHODS, "Path"]):
            methods = action.declared.marked(*METHODS)
            mark = (action.declared.marked("Path") or methods)[0]
            if not methods:
                self.api.note(mark.place, "the routes of its sub-resource are not followed")
            self._add(action, [one.name for one in methods], prefixes, mark, "JAX-RS")

    def _add(self, action: Action, methods: list[str], prefixes: list[str], mark: Annotation, framework: str) -> None:
        for path, prefix, method in product(self._paths(mark), prefixes, methods):
            if path != paths.UNKNOWN:
                self.api.routes.append(action.route(method, paths.join(prefix, path), mark.place, framework))

    def _prefixes(
        self, controller: Declaration, framework: str, marks: list[Annotation], prefix: str = ""
    ) -> list[str]:
        at = controller.place
        roots = [self._expanded(at, self._properties.get(at.path, key) or "") for key in _ROOTS[framework]]
        return [paths.join(*roots, prefix, *parts) for parts in product(*map(self._paths, marks))]

    def _configured_prefix(self, lineage: list[Declaration]) -> str:
        """What `addPathPrefix` gives. It is certain only for a choice by annotation, in the controller's own module."""
        for match in self._configured:
            at, prefix, choice = (
                Place(match.path, match.line),
                match.get("arguments").get(0),
                match.get("arguments").get(1),
            )
            if choice.name != "forAnnotation" or self._services.of(at.path) != self._services.of(lineage[0].place.path):
                return self.api.unknown(at, "which controllers get this prefix is worked out at run time")
            if inherited(lineage, *(one.text.partition(".")[0] for one in choice.items)):
                return self._expanded(at, self._names.text(at.path, prefix, match.scope))
        return ""

    def _paths(self, mark: Annotation) -> Iterator[str]:
        named = mark.value.get("value") or mark.value.get("path")
        values = [one for given in ([named] if named else mark.value.positional) for one in _each(given)]
        texts = [self._names.text(mark.match.path, value, mark.match.scope) for value in values]
        return (self._expanded(mark.place, text) for text in texts or [""])

    def _expanded(self, at: Place, text: str | None) -> str:
        if text is None or (found := self._properties.expand(at.path, text)) is None:
            return self.api.unknown(at)
        return found


def _each(value: Expression) -> list[Expression]:
    return list(value.items if value.text == "arrayOf" else value.each)
