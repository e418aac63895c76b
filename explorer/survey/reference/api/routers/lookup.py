"""The value of a name: a variable, an import, or a member of a module or an object."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.api.routers.tree import Router
from explorer.survey.reference.api.routers.values import SELF, Frame, Function, Instance, Value
from explorer.survey.reference.code import Place
from explorer.survey.rules.matches import Expression, Match

if TYPE_CHECKING:
    from explorer.survey.reference.api.routers.interpreter import Interpreter

#: These members of a router stand for all of it.
_WHOLE_ROUTER = ("urls", "router", "fetch", "ServeHTTP", "RouterGroup")


class Lookup:
    def __init__(self, interpreter: "Interpreter") -> None:
        self._interpreter, self._names = interpreter, interpreter.code.names
        self._lookup = cache(self._names.lookup)
        self._instances: dict[tuple[str, str], Instance] = {}  # the latest of each class

    def owner(self, named: Expression, frame: Frame) -> Value:
        """What the last part of a dotted name is taken from."""
        return self.dotted(
            named.owner, named.on, self._interpreter.evaluate(named.on, frame) if named.on else None, frame
        )

    def dotted(self, dotted: str, on: Expression | None, value: Value, frame: Frame) -> Value:
        """`value` is that of `on`, the call or index that the name is taken from."""
        parts = dotted.split(".") if dotted else []
        if on or not parts:
            return self._members(value, parts)
        if holder := frame.holding(parts[0]):
            return self._members(holder.variables[parts[0]], parts[1:])
        scope = tuple(frame.scope[:-1])  # the function's own variables are in its frame, once they are set
        for length in range(1, len(parts) + 1):  # the first parts may name no more than a package
            found = self.value_of(self._lookup(frame.path, ".".join(parts[:length]), scope))
            if (value := self._members(found, parts[length:])) is not None:
                return value
        return None

    def member(self, owner: Value, name: str) -> Value:
        if isinstance(owner, dict):
            return owner.get(name)
        if isinstance(owner, Router):
            return owner if name in _WHOLE_ROUTER else None
        if isinstance(owner, Instance):
            if name not in owner.fields:
                owner.fields[name] = None  # in case it is defined by itself
                owner.fields[name] = self._field(owner, name)
            return owner.fields[name]
        return self.value_of(self._names.member(owner, name)) if isinstance(owner, Binding) else None

    def value_of(self, binding: Binding | None) -> Value:
        if not binding or not binding.value:
            return binding
        frame = self._interpreter.module(binding.path)
        if binding.name in frame.variables:
            return frame.variables[binding.name]
        return None if binding.reassigned else self._interpreter.evaluate(binding.value, frame)

    def function(self, value: Value) -> Function | None:
        if isinstance(value, Binding) and (block := self._interpreter.files.block_of(value)):
            return Function(block, self._interpreter.module(value.path))
        return value if isinstance(value, Function) else None

    def typed(self, written: str, where: Match) -> Value:
        """What stands in for a value of which only the type is known."""
        name = re.sub(r"^[*&]|[<\[].*", "", written)
        if known := self._interpreter.catalogue.router_type(where.path, name):
            return self._interpreter.wiring.router(known[0], Place(where.path, where.line), known[1])
        is_struct = where.path.endswith(".go") and re.fullmatch(r"\*[\w.]+|(?:\w+\.)?[A-Z]\w*", written)
        found = self._names.lookup(where.path, name) if is_struct else None
        return self.instance(found) if found else None

    def new(self, of: Binding) -> Instance:
        self._instances[of.path, of.name] = Instance(of)
        return self.instance(of)

    def instance(self, of: Binding) -> Instance:
        return self._instances.setdefault((of.path, of.name), Instance(of))

    def _members(self, value: Value, names: Sequence[str]) -> Value:
        for name in names:
            value = self.member(value, name)
        return value

    def _field(self, owner: Instance, name: str) -> Value:
        if found := self._names.member(owner.of, name):
            own = Frame(found.path, None, self._interpreter.module(found.path), dict.fromkeys(SELF, owner))
            return self._interpreter.evaluate(found.value, own) if found.value else found
        block = self._interpreter.files.block_of(owner.of)
        declared = next((one for one in block.parameters if one.name == name), None) if block else None
        return self.typed(declared.type, block.match) if block and declared else None
