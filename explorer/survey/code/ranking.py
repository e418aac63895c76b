"""Which symbols a newcomer should learn first."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable

from explorer.survey.code import public
from explorer.survey.code.components import Components
from explorer.survey.code.domain import Domain
from explorer.survey.code.graph import Definition
from explorer.survey.reference.api.routes import Api
from explorer.survey.reference.code import Code
from explorer.survey.reference.data.tables import Schema

_ERRORS = ("Error", "Exception", "Warning")
_PLUMBING = re.compile(
    r"(?:Utils?|Helpers?|Constants|Preconditions|Guard|Props|Mixin)$|^(?:is|has|use)[A-Z_]|^(?:Base|Abstract)[A-Z]|__"
)
_MACHINERY = re.compile(
    r"(?:Controller|Repo|Repository|Model|Entity|Application|Builder|Options|Logger|Request|Response|Dto|DTO|Pool|Params|Parameters)$|^I[A-Z][a-z]"
)
_TOOLBOX = re.compile(r"(?i)/_?(?:utils?|helpers?|compat)[/.]")


def is_error(definition: Definition) -> bool:
    symbol = definition.symbol
    if definition.path.endswith(".go"):
        return "error" in symbol.bases
    return symbol.is_type and any(name.endswith(_ERRORS) for name in (symbol.name, *symbol.bases))


class Ranking:
    """Scores by reach on the reference graph, by what is stored and served, and by what the authors chose to show."""

    def __init__(self, code: Code, components: Components, manual: Collection[str], schema: Schema, api: Api) -> None:
        inventory = code.inventory
        self._graph, self._manual = code.graph, manual
        self._prominence = components.prominence
        self._owner = {path: component for component in components.all for path in component.paths}
        self._in_readme, self._times_shown = public.shown(inventory, code.matches)
        self._exported = public.exported(inventory, components.all)
        self._inner = {path: _innerness(f"/{inventory.from_top(path)}") for path in inventory.sources}
        definitions = code.graph.definitions()
        readme = inventory.readme(inventory.top)
        introduction = inventory.text(readme)[: public.MAX_CHARACTERS] if readme else ""
        self.domain = Domain((one for one in definitions if not is_error(one)), schema, api, introduction)
        self._is_application = bool(schema.tables or self.domain.shares)
        self._scores = {definition: self._score(definition) for definition in definitions}
        # Whatever else is much used, an application is about its domain.
        usual = sorted(self._scores.values())[-5:][0] if definitions else 0
        for definition, share in self.domain.shares.items():
            reach = math.log1p(len(definition.users) + len(definition.symbol.members) / 4)
            lift = usual * share * (0.6 + 0.3 * reach) * self._prominence[definition.path]
            self._scores[definition] = min(self._scores[definition], usual) / 2 + lift

    def best(self, paths: Iterable[str] | None = None) -> list[Definition]:
        """Highest first, each name once."""
        found = sorted(self._graph.definitions(paths), key=self._scores.__getitem__, reverse=True)
        names: dict[str, Definition] = {}
        for definition in found:
            names.setdefault(definition.symbol.name, definition)
        return list(names.values())

    def score(self, definition: Definition) -> float:
        return self._scores[definition]

    def is_domain(self, definition: Definition) -> bool:
        return definition in self.domain.shares

    def is_shown(self, definition: Definition) -> bool:
        """Whether the repo's documents keep coming back to it."""
        return self._times_shown[definition.symbol.name] >= 5

    def _score(self, definition: Definition) -> float:
        symbol, name = definition.symbol, definition.symbol.name
        # Breadth counts for more than volume: a hundred sibling files that all extend one base are one idea.
        reach = Counter(map(self._owner.__getitem__, definition.users)) if definition.users else {}
        score: float = sum(files**0.65 for files in reach.values())
        score += min(len(definition.subtypes), 25) ** 0.5 * (1 if reach else 0.3)
        score += 0.3 * math.log1p(symbol.local_uses) + 0.15 * math.log1p(symbol.end - symbol.line)
        if self._is_application and _MACHINERY.search(name):
            score *= 0.4
        if name in self._in_readme or name in self._manual:
            score = score * 1.3 + 1.5
        if symbol.is_type and (shown := math.log1p(self._times_shown[name])):
            score = (score + shown) * (1 + shown / 3)
        if name in self._exported:
            score = score * 1.3 + 1
        score *= 1 + min(len(symbol.members), 20) / 25
        score *= (1.5 if name in self._manual else 1 if symbol.doc else 0.75) * (1 if symbol.public else 0.4)
        if (
            symbol.kind == "annotation"
            or _PLUMBING.search(name)
            or (is_error(definition) and not self.is_shown(definition))
        ):
            score *= 0.3
        if symbol.kind in ("type", "typealias") or "eprecated" in symbol.doc or "Internal" in name[-8:]:
            score *= 0.6
        return float(score * self._inner[definition.path] * self._prominence[definition.path] ** 1.5)


def _innerness(path: str) -> float:
    """What a file's place says of how much it concerns those who use the code."""
    if "include/" in path:  # the public face of a C library
        return 1.5
    if "/internal/" in path and not path.endswith(".go"):  # in Go, whole programs live there
        return 0.35
    return 0.4 if _TOOLBOX.search(path) else 1
