"""The actions of Rails controllers, and the filters that guard them."""

import posixpath
from collections import defaultdict

from inflection import underscore

from explorer.survey.reference.api.guards import is_guard
from explorer.survey.reference.code import Code, Place
from explorer.survey.rules.matches import Expression, Match


class RailsControllers:
    def __init__(self, code: Code) -> None:
        self._files: dict[str, list[Match]] = defaultdict(list)
        for match in code.matches.of("api/rails_controllers"):
            self._files[match.path].append(match)

    def action(self, folder: str, controller: str, action: str) -> tuple[Place | None, tuple[str, ...]]:
        """Where it is defined, and its guards."""
        lineage = self._lineage(posixpath.join(folder, "app/controllers"), f"{controller}_controller")
        defined, guards = None, []
        for match in (match for path in reversed(lineage) for match in self._files[path]):
            if match.kind == "action" and match.get("name").text == action:
                defined = Place(match.path, match.line, ".".join([*match.scope, action]))
            elif match.kind == "filter" and _covers(call := match.get("call"), action):
                names = [one.text for one in call.positional if one.string and is_guard(one.text)]
                if call.text.startswith("skip_"):
                    guards = [name for name in guards if name not in names]
                else:
                    condition = "".join(
                        f" {key} {call.get(key).string or '…'}" for key in ("if", "unless") if call.get(key)
                    )
                    guards += [name + condition for name in names]
        return defined, tuple(dict.fromkeys(guards))

    def _lineage(self, root: str, name: str) -> list[str]:
        """The files of a controller and of those that it extends, by the names that autoloading demands."""
        found = [path] if (path := f"{root}/{name}.rb") in self._files else []
        for path in found:
            base = next((match.get("base").text for match in self._files[path] if match.kind == "class"), "")
            modules = path.removeprefix(f"{root}/").split("/")[:-1]
            file = f"{underscore(base).replace('.', '/')}.rb"
            candidates = ("/".join([root, *modules[:length], file]) for length in range(len(modules), -1, -1))
            found += [one for one in candidates if one in self._files and one not in found][:1]
        return found


def _covers(call: Expression, action: str) -> bool:
    only, but = ([one.string for one in call.get(key).each] for key in ("only", "except"))
    if None in (*only, *but):  # a guard is never claimed on a guess
        return call.text.startswith("skip_")
    return (action in only or not call.get("only")) and action not in but
