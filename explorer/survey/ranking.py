"""Which symbols a newcomer should learn first."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from explorer.survey.components import Components
from explorer.survey.graph import Definition, Graph
from explorer.survey.inventory import Inventory

_ERROR = re.compile(r"(?:Error|Exception|Warning)$")
_PLUMBING = re.compile(r"(?:Utils?|Helpers?|Constants|Preconditions|Guard)$|^(?:is|has)[A-Z_]|__")


def is_error(definition: Definition) -> bool:
    symbol = definition.symbol
    return symbol.is_type and ("error" in symbol.bases or any(map(_ERROR.search, (symbol.name, *symbol.bases))))


class Ranking:
    """Scores by reach on the reference graph, and by what the repo's authors chose to explain and to show."""

    def __init__(self, inventory: Inventory, graph: Graph, components: Components) -> None:
        self._graph = graph
        self._owner = {path: component for component in components.all for path in component.paths}
        readme = inventory.readme()
        self._shown = Counter(re.findall(r"\w{3,}", inventory.text(readme)[:100_000]) if readme else ())
        self._scores = {definition: self._score(definition) for definition in graph.definitions()}

    def best(self, paths: Iterable[str] | None = None) -> list[Definition]:
        """Highest first, each name once."""
        found = sorted(self._graph.definitions(paths), key=self._scores.__getitem__, reverse=True)
        names: dict[str, Definition] = {}
        for definition in found:
            names.setdefault(definition.symbol.name, definition)
        return list(names.values())

    def score(self, definition: Definition) -> float:
        return self._scores[definition]

    def _score(self, definition: Definition) -> float:
        symbol = definition.symbol
        # Breadth counts for more than volume: a hundred sibling files that all extend one base are one idea.
        reach = Counter(map(self._owner.__getitem__, definition.users)) if definition.users else {}
        score = sum(files**0.65 for files in reach.values()) + min(len(definition.heirs), 25) ** 0.5
        score += 0.3 * math.log1p(symbol.local_uses) + 0.15 * math.log1p(symbol.end - symbol.line)
        if symbol.name in self._shown and not (symbol.name.islower() and symbol.name.isalpha()):
            score = score * 1.3 + 1.5
        score *= 1 + min(len(symbol.members), 20) / 25
        score *= (1 if symbol.doc else 0.65) * (1 if symbol.public else 0.4)
        if symbol.kind == "annotation" or _PLUMBING.search(symbol.name) or is_error(definition):
            score *= 0.3
        if "eprecated" in symbol.doc or "compat" in definition.path:
            score *= 0.5
        return score
