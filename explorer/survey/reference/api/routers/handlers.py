"""Which function handles a route, and which of its middleware and decorators guard it."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.api.guards import is_guard, is_other_middleware
from explorer.survey.reference.api.routers.tree import Handler
from explorer.survey.reference.api.routers.values import Frame, Function, Instance
from explorer.survey.reference.code import Place
from explorer.survey.rules.matches import Expression, Kind

if TYPE_CHECKING:
    from explorer.survey.reference.api.routers.interpreter import Interpreter

_ADAPTER = re.compile(r"(?i)handler(?:func)?$|async|^wrap")


def guards(interpreter: "Interpreter", frame: Frame, middleware: Iterable[Expression]) -> tuple[str, ...]:
    found: list[str] = []
    for one in map(_unbound, middleware):
        if one.kind in (Kind.NAME, Kind.CALL) and is_guard(one.text):
            found.append(label(one))
        elif one.kind in (Kind.LIST, Kind.SPREAD, Kind.CALL) and not is_other_middleware(one.text):
            found += guards(interpreter, frame, one.positional)
        elif one.kind == Kind.NAME and (bound := definition(interpreter, frame, one)) and bound.value.kind == Kind.LIST:
            found += [label(item) for item in bound.value.items if is_guard(item.text) and not item.key]
    return tuple(found)


def label(guard: Expression) -> str:
    """Its name, with the roles or permissions that it is given as strings."""
    is_secret = re.search(r"(?i)basic|bearer|jwt|key|token", guard.text)
    given = [one.text for item in guard.positional for one in item.each if one.string and not one.key]
    return f"{guard.text}({', '.join(given)})" if given and not is_secret else guard.text


def handler(interpreter: "Interpreter", frame: Frame, written: Expression) -> Handler:
    """Wrappers such as `requireUser(catchErrors(show))` are taken off."""
    stated: list[str] = []
    while (written := _unbound(written)).kind == Kind.CALL and (inner := _wrapped(interpreter, frame, written)):
        stated += [label(written)] if is_guard(written.text) else []
        stated += guards(interpreter, frame, [one for one in written.positional if one is not inner and one.items])
        written = inner
    if written.kind == Kind.FUNCTION:
        return Handler("", Place(frame.path, written.line), tuple(stated))
    name = written.text if written.kind in (Kind.NAME, Kind.CALL) else ""
    found = definition(interpreter, frame, written)
    return Handler(name, place(found) if found else None, tuple(stated))


def definition(interpreter: "Interpreter", frame: Frame, written: Expression) -> Binding | None:
    """Of what a name stands for, or of the function that a call calls."""
    named = written._replace(kind=Kind.NAME, items=()) if written.kind == Kind.CALL else written
    if named.kind != Kind.NAME:
        return None
    owner = interpreter.lookup.owner(named, frame) if named.on or frame.holding(named.text.partition(".")[0]) else None
    names = interpreter.code.names
    found = names.member(owner.of, named.name) if isinstance(owner, Instance) else None
    found = found or names.follow(frame.path, named, frame.scope)
    is_import = found and found.value.chain[0].text == "require"
    return found if found and found.name and not frame.has_parameter(named.text) and not is_import else None


def place(definition: Binding) -> Place:
    return Place(definition.path, definition.line, definition.name)


def decorated(function: Function) -> Handler:
    match = function.block.match
    stated = tuple(label(one) for one in function.block.decorators if is_guard(one.name))
    return Handler(function.name, Place(match.path, match.line, function.name), stated)


def _wrapped(interpreter: "Interpreter", frame: Frame, call: Expression) -> Expression | None:
    """The argument that is itself a handler. If there is none, the call makes the handler."""
    is_wrapper = is_guard(call.name) or _ADAPTER.search(call.name)
    for argument in map(_unbound, call.positional):
        if argument.kind == Kind.FUNCTION or (argument.kind == Kind.CALL and argument.name == "as_view"):
            return argument
        if argument.kind == Kind.CALL and _wrapped(interpreter, frame, argument):
            return argument
        if argument.kind in (Kind.NAME, Kind.CALL) and (argument.kind == Kind.NAME or is_wrapper):
            found = definition(interpreter, frame, argument)
            if found and found.name != "default" and found.value.kind in (Kind.NOTHING, Kind.FUNCTION):
                return argument
    only = call.get(0) if len(call.items) == 1 and call.get(0).kind == Kind.NAME else None
    is_plain = is_guard(call.name) or call.name in ("HandlerFunc", "asyncHandler", "catchAsync")
    return only if is_plain else None


def _unbound(written: Expression) -> Expression:
    if written.kind == Kind.CALL and written.name == "bind" and written.owner:
        return written._replace(kind=Kind.NAME, text=written.owner, items=())
    return written
