"""The functions of a file, with their calls and variables, as the rules in `rules/calls` find them.

The kinds of match are "function", "call", "string" (one that may be SQL), "base" (a type that a class extends or mixes
in), "parameter", "variable" and "field". The last three have a `name`, and may have a `type` and a `value`.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from explorer.survey.code.matching import Matches
from explorer.survey.code.names import Binding
from explorer.survey.rules.matches import Expression, Kind, Match

MAX_FILES = 80


@dataclass(eq=False)
class Function:
    """What a function inside it calls counts as its own."""

    match: Match
    outer: "Function | None"
    parameters: int = 0
    variables: dict[str, list[Match]] = field(default_factory=dict)
    calls: list[Expression] = field(default_factory=list)
    strings: list[Expression] = field(default_factory=list)
    inner: list["Function"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.match.get("name").name

    def with_inner(self) -> list["Function"]:
        found = [self]
        for function in found:
            found += function.inner
        return found


@dataclass
class Body:
    functions: list[Function] = field(default_factory=list)
    #: By the names of a class and of its field, each with the function that assigns it.
    fields: dict[tuple[str, str], list[tuple[Match, Function | None]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    bases: dict[str, list[Match]] = field(default_factory=lambda: defaultdict(list))


class Bodies:
    """Each file is parsed once more, so only so many are read. Past that, a file seems empty."""

    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._read: dict[str, Body] = {}

    @property
    def exhausted(self) -> bool:
        return len(self._read) >= MAX_FILES

    def of(self, path: str) -> Body:
        if path not in self._read and not self.exhausted:
            self._read[path] = _body(self._matches.in_file(path, "calls"))
        return self._read.get(path) or Body()

    def function(self, binding: Binding, arguments: int | None = None) -> Function | None:
        """What runs when a name is called. Of overloads, the only one that takes this many arguments."""
        functions, value = self.of(binding.path).functions, binding.value
        if value:  # `const list = guarded(async () => …)`
            written = [one.start for one in (value, *value.items[-1:]) if one.kind == Kind.FUNCTION]
            return next((one for one in functions if one.match.start in written), None)
        *scope, name = binding.name.split(".")
        found = [one for one in functions if one.name == name and scope[-1:] == list(one.match.scope[-1:])]
        found = found or [one for one in functions if one.name == name and one.match.line == binding.line]
        if len(found) > 1:
            found = [one for one in found if one.parameters == arguments]
        return found[0] if len(found) == 1 else None


def _body(matches: list[Match]) -> Body:
    body, links = Body(), set[tuple[int, int]]()
    around: Function | None = None
    for match in matches:
        while around and match.start >= around.match.end:
            around = around.outer
        if match.kind == "function":
            outer, around = around, Function(match, around)
            body.functions.append(around)
            if outer:
                outer.inner.append(around)
        elif match.kind == "base":
            body.bases[match.get("name").name].append(match)
        elif match.kind == "call":
            call = match.get("call")
            if around and (call.start, call.end) not in links:
                around.calls.append(call)
                links.update((link.start, link.end) for link in call.chain)
        elif match.kind == "string":
            if around:
                around.strings.append(match.get("text"))
        else:
            _declare(body, around, match)
    return body


def _declare(body: Body, around: Function | None, match: Match) -> None:
    name = match.get("name")
    is_field = match.kind == "field" or name.owner in ("self", "this") or name.text.startswith("@")
    if around and not name.owner:
        around.variables.setdefault(name.text, []).append(match)
        around.parameters += match.kind == "parameter"
    if is_field or not around:
        scope = [match.get("owner").text] if match.get("owner") else match.scope
        for owner in scope[-2:-1] if around else scope[-1:]:
            body.fields[owner, name.name].append((match, around))
