"""What the blocks around a route have said about it."""

from typing import NamedTuple

from inflection import pluralize, singularize

from explorer.survey.reference.api import paths
from explorer.survey.reference.api.rails.calls import Call
from explorer.survey.rules.matches import Expression, Kind

_PASSED_ON = ("controller", "action", "to", "via", "only", "except", "shallow", "path_names")


class Resource(NamedTuple):
    name: str
    path: str
    param: str
    is_single: bool
    is_shallow: bool
    new: str  # the segment that the action `new` adds


class Scope(NamedTuple):
    folder: str  # of the application or engine
    path: str = ""
    shallow_path: str = ""
    module: str = ""
    defaults: tuple[Expression, ...] = ()  # options for the calls inside, the innermost first
    guards: tuple[str, ...] = ()
    resource: Resource | None = None
    level: str = ""  # "resource" directly in the block of one, else as in `on`

    def under(self, path: str = "", module: str = "", shallow_path: str | None = None) -> "Scope":
        if shallow_path is None:
            shallow_path = "" if self.level == "nested" else path
        return self._replace(
            path=paths.join(self.path, path),
            shallow_path=paths.join(self.shallow_path, shallow_path),
            module=paths.join(self.module, module),
        )

    def on(self, level: str) -> "Scope":
        """A resource adds to the path only once a route is on its "collection", "new", "member" or "nested"."""
        if not (resource := self.resource) or self.level != "resource":
            return self
        has_id = level in ("member", "nested") and not resource.is_single
        param = f":{resource.param}" if level == "member" else f":{singularize(resource.name)}_{resource.param}"
        above = self.shallow_path if has_id and resource.is_shallow else self.path
        last = param if has_id else resource.new if level == "new" else ""
        return self._replace(path=paths.join(above, resource.path, last), level=level)

    def guarded(self, *guards: str) -> "Scope":
        return self._replace(guards=(*self.guards, *guards))

    def inside(self, call: Call) -> "Scope":
        """The block of `scope`, `namespace`, `controller`, `shallow` or `with_options`."""
        given = "/".join(call.arguments)
        if call.name == "with_options":
            return self._with(*(one for one in call.own.items if one.key))
        if call.name == "controller":
            return self._with(Expression(Kind.TEXT, given, key="controller"))
        if call.name == "shallow":
            return self._with(Expression(Kind.LITERAL, "true", key="shallow"))
        path, shallow_path = call.option("path", given), call.get("shallow_path").string
        if call.name == "namespace":
            inner = self.on("nested").under(path, call.option("module", given), shallow_path or path)
        else:
            inner = self.under(path, call.option("module"), shallow_path)
        return inner._with(*(one for one in call.own.items if one.key in _PASSED_ON))

    def of_resource(self, call: Call, name: str) -> "Scope":
        is_single, shallow = call.name == "resource", call.get("shallow")
        new = call.get("path_names").get("new").string or "new"
        path, param = call.option("path", name), call.option("param", "id")
        resource = Resource(call.get("as").string or name, path, param, is_single, shallow.is_true, new)
        controller = call.own.get("controller").string or (pluralize(name) if is_single else name)
        inner = self.on("nested").under(module=call.option("module"))._replace(resource=resource, level="resource")
        return inner._with(Expression(Kind.TEXT, controller, key="controller"), shallow)

    def _with(self, *options: Expression) -> "Scope":
        return self._replace(defaults=(*filter(None, options), *self.defaults))
