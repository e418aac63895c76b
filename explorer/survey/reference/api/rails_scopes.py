"""What the blocks around a route of Rails have said about it."""

from collections.abc import Mapping
from typing import NamedTuple

from inflection import singularize

from explorer.survey.reference.api import paths


class Resource(NamedTuple):
    name: str
    path: str
    param: str
    is_single: bool
    is_shallow: bool


class Scope(NamedTuple):
    folder: str  # of the application or engine
    path: str = ""
    shallow_path: str = ""
    is_shallow: bool = False
    module: str = ""
    options: Mapping[str, str] = {}  # the `controller`, `action` and `to` of routes that state none
    guards: tuple[str, ...] = ()
    resource: Resource | None = None
    level: str = ""  # "resource" directly in its block, else the argument of `on`

    def under(self, path: str = "", module: str = "") -> "Scope":
        return self._replace(
            path=paths.join(self.path, path),
            shallow_path=self.shallow_path if self.level == "nested" else paths.join(self.shallow_path, path),
            module=paths.join(self.module, module),
        )

    def on(self, level: str) -> "Scope":
        """A resource adds to the path only once a route is on its "collection", "new", "member" or "nested"."""
        if not (resource := self.resource) or self.level != "resource":
            return self
        has_id = level in ("member", "nested") and not resource.is_single
        param = f":{resource.param}" if level == "member" else f":{singularize(resource.name)}_{resource.param}"
        above = self.shallow_path if has_id and resource.is_shallow else self.path
        last = param if has_id else "new" if level == "new" else ""
        return self._replace(path=paths.join(above, resource.path, last), level=level)
