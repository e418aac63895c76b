"""Declared types, and the classes of the repo that they name."""

import re

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.code import Code
from explorer.survey.reference.flows.bodies import Bodies, Function
from explorer.survey.reference.flows.links import Value
from explorer.survey.rules.matches import Match

MAX_BASES = 8
SELF = ("self", "this", "cls", "static", "Self")

#: Words of a type that leave it what it is, as far as calls go.
_WRAPPER = re.compile(
    r"(?:\w+\.)*(?:Optional|Annotated|Promise|Task|ValueTask|Option|Result|Arc|Rc|Box|State|Extension|Data)"
    r"|dyn|impl|mut|extends|var|None|null|undefined"
)


class Classes:
    def __init__(self, code: Code, bodies: Bodies) -> None:
        self._graph, self._names, self._bodies = code.graph, code.names, bodies
        self._bases: dict[tuple[str, str], list[Value]] = {}

    def is_class(self, binding: Binding | None) -> bool:
        found = binding and self._graph.defined.get(binding.path, {}).get(binding.name.rpartition(".")[2])
        return bool(binding and found and found.symbol.is_type and not binding.value)

    def around(self, function: Function) -> Binding | None:
        path, scope = function.match.path, function.match.scope
        outer = (self._names.lookup(path, ".".join(scope[:length])) for length in range(len(scope), 0, -1))
        return next(filter(self.is_class, outer), None)

    def declared(self, match: Match, owner: Binding | None = None) -> Value:
        """The `type` of a declaration. A choice of two types is neither."""
        source = re.sub(r"::|\\", ".", match.get("type").text)
        words = _words(source)[:4]
        if not words or sum(bool(_words(choice)) for choice in source.split("|")) > 1:
            return Value()
        words = ["Array", *words] if "[]" in source.partition("<")[0] else words
        named = [owner if word in SELF else self._names.lookup(match.path, word, match.scope[:-1]) for word in words]
        first, *rest = (binding if self.is_class(binding) else None for binding in named)
        return Value(first, True, words[0].rpartition(".")[2], list(filter(None, rest)))

    def bases(self, binding: Binding | None) -> list[Value]:
        """With their own bases, the nearest first. Those of libraries have only a `type`."""
        if not binding or not self.is_class(binding):
            return []
        key = binding.path, binding.name
        if key not in self._bases:
            found = [Value(binding)]
            for one in found:
                if one.binding and len(found) < MAX_BASES:
                    members = self._bodies.members(one.binding.path)
                    found += map(self.declared, members.bases.get(one.binding.name.rpartition(".")[2], ()))
            self._bases[key] = found[1:]
        return self._bases[key]


def _words(source: str) -> list[str]:
    return [word for word in re.findall(r"(?<![\w'])[^\W\d][\w.]*", source) if not _WRAPPER.fullmatch(word)]
