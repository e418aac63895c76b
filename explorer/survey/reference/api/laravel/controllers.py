"""The method that the action of a route names."""

import re
from collections import defaultdict
from functools import cached_property

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.code import Code, Place

_SEPARATOR = re.compile(r"[.\\]+")


class LaravelControllers:
    def __init__(self, code: Code) -> None:
        self._code = code

    def handler(self, path: str, namespace: str, action: str) -> tuple[str, Place | None]:
        """Its short name and its place. `action` is as "Admin\\UserController@show", or an invokable class."""
        owner, _, method = action.partition("@")
        parts = _SEPARATOR.split(f"{namespace}\\{owner}".strip("\\"))
        found = self._code.names.lookup(path, owner) or self._by_file(parts)
        found = found and self._code.names.member(found, method or "__invoke")
        name = f"{parts[-1]}@{method}" if method else parts[-1]
        return name, Place(found.path, found.line, found.name) if found else None

    def _by_file(self, parts: list[str]) -> Binding | None:
        """Autoloading finds a class by its name, whose first part may stand for a folder of another name."""
        ending = "/".join(parts[len(parts) > 2 :])
        fitting = [path for path in self._files[parts[-1]] if path.endswith(f"{ending}.php")]
        return self._code.names.lookup(fitting[0], parts[-1]) if len(fitting) == 1 else None

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._code.inventory.sources:
            found[path.rpartition("/")[2].removesuffix(".php")].append(path)
        return found
