"""The functions and classes of a file, and what is written in each function.

The rules in `rules/members` run on a whole file. Their kinds are "function", "field" and "base" (a type that a class
extends or mixes in). Those in `rules/calls` cost more, and run on one function. Their kinds are "call", "string" (one
that may be SQL), "parameter" and "variable". What is declared has a `name`, and may have a `type` and a `value`.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from explorer.survey.code.bindings import Binding
from explorer.survey.code.matching import Matches
from explorer.survey.rules.matches import Expression, Kind, Match

MAX_FILES = 80
MAX_FUNCTIONS = 160


@dataclass(eq=False)
class Function:
    match: Match
    outer: "Function | None"

    @property
    def name(self) -> str:
        return self.match.get("name").name

    @property
    def nesting(self) -> Iterator["Function"]:
        """It and those around it."""
        function: Function | None = self
        while function:
            yield function
            function = function.outer


@dataclass
class Members:
    functions: list[Function] = field(default_factory=list)
    #: By the names of a class and of its field, each with the function that assigns it.
    fields: dict[tuple[str, str], list[tuple[Match, Function | None]]] = field(default_factory=dict)
    bases: dict[str, list[Match]] = field(default_factory=dict)


@dataclass
class Body:
    """The calls and strings include those of the functions inside it; the variables do not."""

    parameters: list[str] = field(default_factory=list)
    variables: dict[str, list[Match]] = field(default_factory=dict)
    calls: list[tuple[Expression, Function]] = field(default_factory=list)
    strings: list[Expression] = field(default_factory=list)


class Bodies:
    """Each file and each function costs a parse, so only so many are read. Past that, they seem empty."""

    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._members: dict[str, Members] = {}
        self._bodies: dict[Function, Body] = defaultdict(Body)
        self._read: set[Function] = set()

    @property
    def exhausted(self) -> bool:
        return len(self._members) >= MAX_FILES or len(self._read) >= MAX_FUNCTIONS

    def members(self, path: str) -> Members:
        if path not in self._members and not self.exhausted:
            self._members[path] = _members(self._matches.in_file(path, "members"))
        return self._members.get(path) or Members()

    def of(self, function: Function) -> Body:
        *_, outermost = function.nesting
        if outermost not in self._read and len(self._read) < MAX_FUNCTIONS:
            self._read.add(outermost)
            self._fill(outermost.match)
        return self._bodies[function]

    def function(self, binding: Binding, arguments: int | None = None) -> Function | None:
        """What runs when a name is called. Of overloads, the only one that takes this many arguments."""
        functions, value = self.members(binding.path).functions, binding.value
        if value:  # `const list = guarded(async () => …)`
            written = [one.start for one in (value, *value.items[-1:]) if one.kind == Kind.FUNCTION]
            return next((one for one in functions if one.match.start in written), None)
        named = [one for one in functions if one.name == binding.name.rpartition(".")[2]]
        found = [one for one in named if binding.scope[-1:] == list(one.match.scope[-1:])]
        found = found or [one for one in named if one.match.line == binding.line]
        if len(found) > 1:
            found = [one for one in found if len(self.of(one).parameters) == arguments]
        return found[0] if len(found) == 1 else None

    def _fill(self, whole: Match) -> None:
        matches = self._matches.in_file(whole.path, "calls", span=(whole.start, whole.end))
        links: set[tuple[int, int]] = set()
        for match, around in _placed(matches, self.members(whole.path).functions):
            call = match.get("call")
            if not around or not whole.holds(match) or (call.start, call.end) in links:
                continue
            if match.kind == "call":
                links.update((link.start, link.end) for link in call.chain)
                for function in around.nesting:
                    self._bodies[function].calls.append((call, around))
            elif match.kind == "string":
                for function in around.nesting:
                    self._bodies[function].strings.append(match.get("text"))
            else:
                body, name = self._bodies[around], match.get("name").text
                body.variables.setdefault(name, []).append(match)
                body.parameters += [name] * (match.kind == "parameter")


def _members(matches: list[Match]) -> Members:
    found = Members()
    for match in matches:
        around = _around(found.functions[-1] if found.functions else None, match)
        if match.kind == "function":
            found.functions.append(Function(match, around))
        elif match.kind == "base":
            found.bases.setdefault(match.get("name").name, []).append(match)
        else:
            owner = match.get("owner").text or "".join(match.scope[-2:-1] if around else match.scope[-1:])
            found.fields.setdefault((owner, match.get("name").name), []).append((match, around))
    return found


def _placed(matches: list[Match], functions: list[Function]) -> Iterator[tuple[Match, Function | None]]:
    """Each match with the innermost function around it."""
    for match in matches:
        at = bisect_right(functions, match.start, key=lambda function: function.match.start)
        yield match, _around(functions[at - 1] if at else None, match)


def _around(latest: Function | None, match: Match) -> Function | None:
    return next((one for one in latest.nesting if one.match.holds(match)), None) if latest else None
