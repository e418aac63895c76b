"""Following the calls of one entry point, and keeping those that lead to storage."""

import re
from collections import deque
from dataclasses import dataclass, field

from explorer.survey.code.names import Binding
from explorer.survey.reference.code import Code, Place
from explorer.survey.reference.data.tables import Schema
from explorer.survey.reference.flows.bodies import Bodies, Function
from explorer.survey.reference.flows.classes import Classes
from explorer.survey.reference.flows.links import Frame, Site
from explorer.survey.reference.flows.models import Models
from explorer.survey.reference.flows.storage import Access, Storage
from explorer.survey.reference.flows.values import Values

MAX_DEPTH = 6
MAX_FUNCTIONS = 30  # that are read for one flow
MAX_CALLS = 200  # that are read in one function
MAX_ENDS = 5
#: Where no storage is in reach, a shorter function is taken for a helper.
MIN_LINES = 15

#: Logging, settings and permissions would be on the way of every flow.
_ASIDE = re.compile(
    r"(?i)(?:^|\.)[_@]?(?:log|logger|logging|console|metrics|tracer|tracing|i18n|trans|fmt|debug|print\w*"
    r"|settings?|config|(?:check|has|require|ensure)\w*(?:permission|access)\w*|authori[sz]e\w*|(?:user_?)?can)(?:\.|$)"
)
_HELPERS = re.compile(r"(?i)(?:^|/)(?:log|logger|logging|i18n|locale|errors?|crypto|response|request|metrics?)[/.]")


@dataclass(eq=False)
class Step:
    """A function on the way."""

    name: str
    site: Site
    caller: "Step | None" = None
    line: int = 0  # of the call
    parts: list["Step | Access"] = field(default_factory=list)  # in the order of their lines

    @property
    def function(self) -> Function:
        return self.site.function

    @property
    def chain(self) -> list["Step"]:
        return [*self.caller.chain, self] if self.caller else [self]

    @property
    def lines(self) -> int:
        return self.function.match.end_line - self.function.match.line + 1


class Tracer:
    def __init__(self, code: Code, schema: Schema) -> None:
        self._code = code
        self.bodies = Bodies(code.matches)
        self._classes, models = Classes(code, self.bodies), Models(schema, code.names)
        self._values = Values(code, self.bodies, self._classes, models)
        self._storage = Storage(code.names, self._classes, models, self._values)

    def start(self, place: Place, methods: tuple[str, ...]) -> Step | None:
        """The function at a place. Of a class, the first of these methods that it has."""
        if place.path not in self._code.inventory.sources:
            return None
        names, name = self._code.names, place.name.rpartition(".")[2]
        binding = names.lookup(place.path, place.name) if place.name else None
        if binding and self._classes.is_class(binding):
            method = next(filter(None, (names.member(binding, one) for one in methods)), None)
            function = method and self.bodies.function(method)
            return Step(_name(method), Site(function, Frame(binding))) if method and function else None
        here = [
            one
            for one in self.bodies.members(place.path).functions
            if one.match.line <= place.line <= one.match.end_line
        ]
        named = [one for one in here if one.name == name and (name or one.match.line == place.line)]
        function = max(named, key=lambda one: one.match.end, default=None) or (
            binding and self.bodies.function(binding)
        )
        return Step(place.name, Site(function, Frame(self._classes.around(function)))) if function else None

    def trace(self, first: Step, *, needs_storage: bool, seeks_write: bool = True) -> bool:
        """Fills in the steps that follow, and says whether there are any. The nearest functions are read first."""
        steps, seen, waiting = [first], {first.function}, deque([first])
        ends: list[tuple[Step, Access]] = []
        for _ in range(MAX_FUNCTIONS):
            # What lies far beyond the first storage is a side effect. A write often lies beyond the reads before it.
            limits = (len(step.chain) + 1 + (seeks_write and not access.writes) for step, access in ends)
            if not waiting or len(waiting[0].chain) > min(limits, default=MAX_DEPTH):
                break
            step = waiting.popleft()
            callees, accesses = self._read(step)
            ends += [(step, access) for access in accesses]
            for callee in callees if len(step.chain) < MAX_DEPTH else ():
                if callee.function not in seen:
                    seen.add(callee.function)
                    steps.append(callee)
                    waiting.append(callee)
        for step, access in _main_ends(ends):
            _keep(step, access)
        if not ends and not needs_storage:
            weighty = [step for step in steps[1:] if step.lines >= MIN_LINES]
            for step in sorted(weighty, key=lambda step: -step.lines.bit_length())[:MAX_ENDS]:
                _keep(step)
        return bool(first.parts)

    def _read(self, step: Step) -> tuple[list[Step], list[Access]]:
        callees: list[Step] = []
        accesses: list[Access] = []
        body = self.bodies.of(step.function)
        for call, around in body.calls[:MAX_CALLS]:
            if _ASIDE.search(call.chain[0].text):
                continue
            site = step.site._replace(function=around)
            reach = self._values.reach(call, site)
            for link, binding, inside in reach.called:
                if step.function not in inside.function.nesting and not _HELPERS.search(binding.path):
                    callees.append(Step(_name(binding), inside, step, link.line))
            accesses += self._storage.in_call(call, reach, site)
        accesses += [one for string in body.strings for one in self._storage.in_string(string)]
        return callees, accesses


def _name(binding: Binding) -> str:
    return ".".join(binding.name.removeprefix("default.").split(".")[-2:])


def _main_ends(ends: list[tuple[Step, Access]]) -> list[tuple[Step, Access]]:
    """The nearest read and write of each table, writes first. One without a table only where no other names one."""
    reaching = {step for step, _ in ends}
    ends = [(step, access) for step, access in ends if access.table or access.writes or step.caller not in reaching]
    named = [end for end in ends if end[1].table]
    unnamed = [end for end in ends if not named or (end[1].writes and not any(one.writes for _, one in named))]
    first: dict[object, tuple[Step, Access]] = {}
    for step, access in named + [end for end in unnamed if not end[1].table]:
        first.setdefault((access.table or step, access.writes), (step, access))
    return sorted(first.values(), key=lambda end: len(end[0].chain) - 2 * end[1].writes)[:MAX_ENDS]


def _keep(step: Step, access: Access | None = None) -> None:
    part: Step | Access | None = access
    for outer in reversed(step.chain):
        if part is not None and part not in outer.parts:
            outer.parts = sorted([*outer.parts, part], key=lambda one: one.line)
        part = outer
