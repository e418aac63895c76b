"""The actions of Rails controllers, and the filters that guard them."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from inflection import underscore

from explorer.survey.reference.api.guards import is_about_access
from explorer.survey.reference.code import Code, Place
from explorer.survey.rules.matches import Expression, Match

MAX_ANCESTORS = 100


class RailsControllers:
    def __init__(self, code: Code) -> None:
        self._files: dict[str, list[Match]] = defaultdict(list)
        for match in code.matches.of("api/rails_controllers"):
            self._files[match.path].append(match)

    def action(self, folder: str, controller: str, action: str) -> tuple[Place | None, tuple[str, ...]]:
        """Where it is defined, and its guards."""
        root = posixpath.join(folder, "app/controllers")
        defined: Place | None = None
        guards: dict[str, str] = {}  # the condition of each
        for match in self._contents(root, f"{root}/{controller}_controller.rb", set()):
            if match.kind == "action" and match.get("name").text == action:
                defined = Place(match.path, match.line, ".".join([*match.scope, action]))
            elif match.kind == "filter" and _covers(call := match.get("call"), action):
                for name in (one.text for one in call.positional if one.string and is_about_access(one.text)):
                    guards[name] = _condition(call)
                    if call.text.startswith("skip_"):
                        del guards[name]
        return defined, tuple(name + condition for name, condition in guards.items())

    def _contents(self, root: str, path: str, seen: set[str]) -> Iterator[Match]:
        """With what it extends and includes, in the order in which Ruby reads them."""
        seen.add(path)
        for match in self._files.get(path, ()) if len(seen) < MAX_ANCESTORS else ():
            yield match
            for name in (*match.all("base"), *match.get("modules").each):
                if found := next(
                    (one for one in _candidates(root, path, name.text) if one in self._files and one not in seen), None
                ):
                    yield from self._contents(root, found, seen)


def _candidates(root: str, path: str, name: str) -> Iterator[str]:
    """The files in which autoloading looks for a constant."""
    modules = path.removeprefix(f"{root}/").split("/")[:-1]
    for length in range(len(modules), -1, -1):
        for folder in (root, f"{root}/concerns"):
            yield "/".join([folder, *modules[:length], f"{underscore(name).replace('.', '/')}.rb"])


def _condition(call: Expression) -> str:
    return "".join(f" {key} {call.get(key).string or '…'}" for key in ("if", "unless") if call.get(key))


def _covers(call: Expression, action: str) -> bool:
    only, but = ([one.string for one in call.get(key).each] for key in ("only", "except"))
    if None in (*only, *but):  # a guard is never claimed on a guess
        return call.text.startswith("skip_")
    return (action in only or not call.get("only")) and action not in but
