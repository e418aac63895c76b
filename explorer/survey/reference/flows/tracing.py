"""Following the calls of one entry point, and keeping those that lead to storage."""

import re
from dataclasses import dataclass, field

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.code import Code, Place
from explorer.survey.reference.data.tables import Schema
from explorer.survey.reference.flows import sql
from explorer.survey.reference.flows.bodies import Bodies, Function
from explorer.survey.reference.flows.classes import Classes
from explorer.survey.reference.flows.links import Access, Frame, Site
from explorer.survey.reference.flows.models import Models
from explorer.survey.reference.flows.storage import Storage
from explorer.survey.reference.flows.values import Values
from explorer.survey.rules.matches import NOTHING, Expression

MAX_DEPTH = 6
MAX_FUNCTIONS = 30  # that are read for one flow
MAX_CALLS = 200  # that are read in one function
MAX_ENDS = 5
#: Where no storage is in reach, a shorter function is taken for a helper.
MIN_LINES = 15

#: Logging, settings and permissions would be on the way of every flow.
_ASIDE = re.compile(
    r"(?i)(?:^|\.)[_@]?(?:log|logger|logging|console|metrics|tracer|tracing|i18n|trans|fmt|debug|print\w*"
    r"|settings?|config|(?:check|has|require|ensure)\w*(?:permission|access)\w*|authori[sz]e\w*|"
    r"(?:user_?)?can|(?-i:can[A-Z_]\w+|\w+Can[A-Z]\w+))(?:\.|$)"
)
_STORING = re.compile(r"(?i)_?(?:creat|save|insert|add|updat|delet|remov|store|get|find|fetch|list|load|quer|search)")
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
    def stores(self) -> bool:
        return any(isinstance(part, Access) or part.stores for part in self.parts)

    @property
    def lines(self) -> int:
        return self.function.match.end_line - self.function.match.line + 1


class Tracer:
    def __init__(self, code: Code, schema: Schema) -> None:
        self._code = code
        self.bodies = Bodies(code.matches)
        self._classes, self._models = Classes(code, self.bodies), Models(schema, code.names)
        self._values = Values(code, self.bodies, self._classes, self._models)
        self._storage = Storage(code.names, self._classes, self._models, self._values)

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

    def trace(self, first: Step, table: str = "", *, writes: bool = True, needs_storage: bool = True) -> None:
        """Fills in the steps that follow. It reads the nearest functions first, and looks furthest for this table."""

        def is_sought(access: Access) -> bool:
            return table in ("", access.table) and access.writes == writes

        steps, waiting = {first.function: first}, [first]
        ends: list[tuple[Step, Access]] = []
        for _ in range(MAX_FUNCTIONS if needs_storage else MAX_FUNCTIONS // 3):
            # What lies far beyond the first storage is a side effect.
            limits = [len(step.chain) + (1 if is_sought(access) else 3) for step, access in ends]
            deepest = min([MAX_DEPTH, *limits])
            waiting = sorted((step for step in waiting if len(step.chain) <= deepest), key=_distance)
            if not waiting:
                break
            step = waiting.pop(0)
            callees, accesses = self._read(step)
            ends += [(step, access) for access in accesses]
            waiting += [callee for callee in callees if steps.setdefault(callee.function, callee) is callee]
        for step, access in sorted(_main_ends(ends), key=lambda end: not is_sought(end[1]))[:MAX_ENDS]:
            _keep(step, access)
        if not ends and not needs_storage:
            weighty = [step for step in steps.values() if step.caller and step.lines >= MIN_LINES]
            for step in sorted(weighty, key=lambda step: -step.lines.bit_length())[:MAX_ENDS]:
                _keep(step)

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
                    callees.append(Step(_name(binding, call), inside, step, link.line))
            accesses += self._storage.in_call(call, reach, site)
        accesses += [one for string in body.strings for one in sql.in_string(string, self._models)]
        return callees, accesses


def _name(binding: Binding, call: Expression = NOTHING) -> str:
    """A method goes by its class, and a function by its module if the call names that."""
    if not binding.scope and call.name == binding.name:
        return ".".join(call.text.split(".")[-2:])
    return ".".join(binding.name.removeprefix("default.").split(".")[-2:])


def _distance(step: Step) -> int:
    """A function that is named as those near storage are is read before its turn."""
    return len(step.chain) - 2 * bool(_STORING.match(step.name.rpartition(".")[2]))


def _main_ends(ends: list[tuple[Step, Access]]) -> list[tuple[Step, Access]]:
    """The nearest read and write of each table, writes first. One without a table only where no other names one."""
    ends = sorted(ends, key=lambda end: len(end[0].chain))
    reaching = {step for step, _ in ends}
    ends = [(step, access) for step, access in ends if access.table or access.writes or step.caller not in reaching]
    named = [end for end in ends if end[1].table]
    unnamed = [end for end in ends if not named or (end[1].writes and not any(one.writes for _, one in named))]
    first: dict[object, tuple[Step, Access]] = {}
    for step, access in named + sorted((end for end in unnamed if not end[1].table), key=lambda end: not end[1].writes):
        first.setdefault((access.table, access.writes) if access.table else step, (step, access))
    return sorted(first.values(), key=lambda end: len(end[0].chain) - 2 * end[1].writes)


def _keep(step: Step, access: Access | None = None) -> None:
    part: Step | Access | None = access
    for outer in reversed(step.chain):
        if part is not None and part not in outer.parts:
            outer.parts = sorted([*outer.parts, part], key=lambda one: one.line)
        part = outer
