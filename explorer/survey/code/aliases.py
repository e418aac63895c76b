"""The paths that an import may stand for under the `paths` and `baseUrl` of a tsconfig.json or jsconfig.json."""

import posixpath
from typing import Any

from explorer.survey.code.inventory import Inventory
from explorer.survey.manifests.structured import lenient_json


class PathAliases:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._options: dict[str, list[dict[str, Any]]] = {}

    def expand(self, folder: str, target: str) -> list[str]:
        """By the files of the folder and those above it, the nearest first. `extends` mostly names one of these."""
        found = []
        parts = folder.split("/") if folder else []
        for home in ("/".join(parts[:length]) for length in range(len(parts), -1, -1)):
            for options in self._options_in(home):
                base, paths = posixpath.join(home, str(options.get("baseUrl", ""))), options.get("paths")
                for pattern, places in paths.items() if isinstance(paths, dict) else ():
                    head, star, _ = pattern.partition("*")
                    if isinstance(places, list) and (target.startswith(head) if star else target == head):
                        found += [posixpath.join(base, str(one).replace("*", target[len(head) :])) for one in places]
                found += [posixpath.join(base, target)] * ("baseUrl" in options)
        return found

    def _options_in(self, folder: str) -> list[dict[str, Any]]:
        if folder not in self._options:
            files = self._inventory.named(r"[jt]sconfig(\.(base|app))?\.json", folder)
            self._options[folder] = [_compiler_options(self._inventory.text(path)) for path in files]
        return self._options[folder]


def _compiler_options(text: str) -> dict[str, Any]:
    try:
        return dict(lenient_json(text)["compilerOptions"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return {}
