"""One call of a framework, with what its rule may ask about the arguments and do with routers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.api.paths import UNKNOWN
from explorer.survey.reference.api.routers import handlers
from explorer.survey.reference.api.routers.builtins import as_text
from explorer.survey.reference.api.routers.tree import Endpoint, Handler, Mount, Router, Standing
from explorer.survey.reference.api.routers.values import Frame, Function, Instance, Value, routers_in
from explorer.survey.reference.code import Place
from explorer.survey.rules.matches import Expression

if TYPE_CHECKING:
    from explorer.survey.reference.api.routers.framework import Framework
    from explorer.survey.reference.api.routers.interpreter import Interpreter

_METHOD_CONSTANT = re.compile(r"(?:http\.Method|fiber\.Method|echo\.|HttpMethods?\.|MethodFilter\.)([A-Za-z]+)")


@dataclass
class Call:
    interpreter: "Interpreter"
    framework: "Framework"
    frame: Frame
    written: Expression
    decorated: Function | None = None  # if the call is a decorator

    @property
    def arguments(self) -> list[Expression]:
        return self.written.positional

    @property
    def at(self) -> Place:
        """A link of a chain starts where the chain does, so its first argument tells the line."""
        is_link = self.written.on and self.written.items
        return Place(self.frame.path, self.written.items[0].line if is_link else self.written.line)

    def get(self, *places: str | int) -> Expression:
        return self.written.get(*places)

    def value(self, argument: Expression) -> Value:
        return self.interpreter.evaluate(argument, self.frame)

    def text(self, argument: Expression) -> str:
        """Empty for an argument that was not given."""
        if not argument or argument.text in ("None", "nil", "string.Empty"):
            return ""
        return as_text(self.value(argument))

    def texts(self, argument: Expression) -> list[str]:
        """Of one string or a list of them."""
        value = self.value(argument)
        return list(map(as_text, value if value and isinstance(value, list) else [value]))

    def methods(self, argument: Expression) -> list[str]:
        constants = [found[1] for one in argument.each if (found := _METHOD_CONSTANT.fullmatch(one.text))]
        methods = constants or [method for method in self.texts(argument) if UNKNOWN not in method]
        if not methods:
            self.give_up("its methods are worked out at run time")
        return methods

    def guards(self, middleware: Iterable[Expression]) -> tuple[str, ...]:
        return handlers.guards(self.interpreter, self.frame, middleware)

    def handler(self, argument: Expression, middleware: Iterable[Expression] = ()) -> Handler:
        found = handlers.handler(self.interpreter, self.frame, argument)
        return found._replace(guards=self.guards(middleware) + found.guards)

    def definition(self, argument: Expression) -> Binding | None:
        return handlers.definition(self.interpreter, self.frame, argument)

    def function(self, argument: Expression) -> Function | None:
        return self.interpreter.lookup.function(self.value(argument))

    def follow(self, argument: Expression, router: Router) -> None:
        """Follows a function that is given the router to fill."""
        if function := self.function(argument):
            owner = self.interpreter.lookup.owner(argument, self.frame)
            self.interpreter.invoke(function, [router], {}, owner if isinstance(owner, Instance) else None)
        else:
            self.interpreter.wiring.doubt(router)
            self.give_up("the function that adds its routes was not found")

    def router(self, standing: Standing = Standing.PART, prefix: str = "") -> Router:
        return self.interpreter.wiring.router(self.framework, self.at, standing, prefix)

    def group(self, parent: Router, prefix: str = "", guards: tuple[str, ...] = ()) -> Router:
        child = self.router(prefix=prefix)
        child.guards = guards
        self.interpreter.wiring.mount(parent, Mount(child))
        return child

    def add(self, parent: Router, path: Expression, methods: Sequence[str], handler: Handler) -> Router:
        """Gives the route, or the last of several if the path is a list."""
        for text in self.texts(path) if path else [""]:
            added = self.group(parent, text)
            added.entries += [Endpoint(method, handler) for method in methods]
        return added

    def mount(
        self,
        parent: Router,
        child: Expression,
        prefix: str,
        guards: tuple[str, ...] = (),
        replaces: bool = False,
    ) -> None:
        children = routers_in(self.value(child))
        for router in children:
            self.interpreter.wiring.mount(parent, Mount(router, prefix, guards, replaces))
        if UNKNOWN in prefix:
            self.give_up("its prefix is worked out at run time")
        if not children or self.frame.has_parameter(child.text):  # not every caller may have been seen
            self.interpreter.wiring.doubt(parent, prefix)
        if not children and not self.frame.has_parameter(child.text):
            self.give_up("the routes of what it mounts were not found")

    def give_up(self, why: str) -> None:
        self.interpreter.wiring.note(self.at, why)
