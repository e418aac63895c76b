"""Following the statements that put routers together, through variables, imports, calls and loops. Nothing is run."""

import re
from collections.abc import Sequence

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.api.paths import UNKNOWN
from explorer.survey.reference.api.routers import builtins
from explorer.survey.reference.api.routers.blocks import CONSTRUCTORS, DEFINITIONS, Block, Files
from explorer.survey.reference.api.routers.calls import Call
from explorer.survey.reference.api.routers.catalogue import Catalogue
from explorer.survey.reference.api.routers.lookup import Lookup
from explorer.survey.reference.api.routers.tree import Router
from explorer.survey.reference.api.routers.values import SELF, Frame, Function, Instance, Value
from explorer.survey.reference.api.routers.wiring import Wiring
from explorer.survey.reference.code import Code, Place
from explorer.survey.rules.matches import Expression, Kind, Match

MAX_STEPS = 300_000
MAX_DEPTH = 80
MAX_LENGTH = 5_000  # of a string or a list


class Interpreter:
    def __init__(self, code: Code, files: Files, catalogue: Catalogue) -> None:
        self.code, self.files, self.catalogue = code, files, catalogue
        self.wiring, self.lookup = Wiring(), Lookup(self)
        #: The functions that were met and may add routes, whether or not anything is seen to call them.
        self.met: dict[Block, Function] = {}
        self.called: set[Block] = set()
        self._modules: dict[str, Frame] = {}
        self._running: list[Block] = []
        self._steps = self._depth = 0

    def module(self, path: str) -> Frame:
        if path not in self._modules:
            self._modules[path] = Frame(path)
            if path in self.files.likely:
                self._run(self.files[path].top, self._modules[path])
        return self._modules[path]

    def start(self, function: Function) -> None:
        """Follows a function that nothing is seen to call."""
        match = function.block.match
        owner = self.code.names.lookup(match.path, match.get("owner").name or ".".join(match.scope))
        self.invoke(function, [], {}, self.lookup.instance(owner) if owner and owner.name else None)
        self.called.discard(function.block)

    def invoke(self, function: Function, given: Sequence[Value], named: dict[str, Value], this: Value = None) -> Value:
        block = function.block
        if block in self._running or block.match.kind != "function":
            return None
        frame = Frame(block.match.path, block, function.frame)
        if this:
            receivers = [block.match.get("receiver").text] if block.match.get("owner") else SELF
            frame.variables |= dict.fromkeys(receivers, this)
        for at, (name, typed, default) in enumerate(one for one in block.parameters if one.name not in SELF):
            value = given[at] if at < len(given) else named[name] if name in named else self.evaluate(default, frame)
            frame.bind(name, self.lookup.typed(typed, block.match) if value is None else value)
        self.called.add(block)
        self._running.append(block)
        self._run(block, frame)
        self._running.pop()
        return frame.returned

    def evaluate(self, expression: Expression, frame: Frame) -> Value:
        if expression.kind in (Kind.TEXT, Kind.NOTHING):
            return expression.string
        if not self._descend(frame.path, expression.line):
            return None
        value = None
        for link in expression.chain:
            value = self._link(link, value, frame)
        self._depth -= 1
        return None if isinstance(value, str | list) and len(value) > MAX_LENGTH else value

    def _descend(self, path: str, line: int) -> bool:
        """Takes one step deeper, if the limits allow it."""
        self._steps += 1
        if self._steps == MAX_STEPS or self._depth == MAX_DEPTH:
            self.wiring.note(Place(path, line or 1), "too much leads here to follow it further")
        is_allowed = self._steps < MAX_STEPS and self._depth < MAX_DEPTH
        self._depth += is_allowed
        return is_allowed

    def _run(self, block: Block, frame: Frame) -> None:
        if not self._descend(frame.path, block.match.line):
            return
        if frame.block:  # what a module defines is looked up by name
            functions = (inner for inner in block.definitions if inner.name and inner.match.kind == "function")
            frame.variables |= {inner.name: Function(inner, frame) for inner in functions}
        for step in block.steps:
            if isinstance(step, Match):
                self._step(step, frame)
            elif step.match.kind in DEFINITIONS:
                self._define(Function(step, frame))
            elif step.match.kind == "loop":
                items = self.evaluate(step.match.get("value"), frame)
                for item in items if isinstance(items, list) else [None]:
                    inner = Frame(frame.path, step, frame)
                    inner.bind(step.name or step.match.get("names").text, item)
                    self._run(step, inner)
            else:
                self._run(step, Frame(frame.path, step, frame))
        self._depth -= 1

    def _define(self, function: Function) -> None:
        block, frame = function.block, function.frame
        for decorator in block.decorators:
            if decorator.name in self.catalogue.verbs and isinstance(
                router := self.lookup.owner(decorator, frame), Router
            ):
                self._on_router(router, decorator, frame, function)
        if block.match.kind == "class":
            for inner in block.definitions:
                self._define(Function(inner, frame))
        elif "tests" not in block.match.scope:  # Rust keeps them beside the code
            self.met.setdefault(block, function)

    def _step(self, step: Match, frame: Frame) -> None:
        written, target = step.get("value"), step.get("target")
        first, *links = written.chain
        if first.text == "require" and not frame.block and all(link.kind == Kind.NAME for link in links):
            return  # an import, which is followed when its name is used
        mounts = len(self.wiring.mounts)
        value = self.evaluate(written, frame)
        if step.kind == "return":
            function = frame.within_function()[-1]
            function.returned = builtins.likeliest(function.returned, value, is_conditional=frame.is_conditional)
        elif step.kind == "declare":
            frame.variables[target.text] = value
        elif target.owner and isinstance(owner := self.lookup.owner(target, frame), Instance):
            owner.fields[target.name] = value
        elif target.kind == Kind.NAME and not target.owner:
            self._assign(step, value, frame, mounts)

    def _assign(self, step: Match, value: Value, frame: Frame, mounts: int) -> None:
        """`mounts` is how many there were before the value was worked out."""
        target = step.get("target")
        earlier = self.evaluate(target, frame) if frame.holding(target.text) or step.kind == "add" else None
        value = builtins.joined([earlier, value]) if step.kind == "add" else value
        if frame.is_conditional and earlier is not None and earlier is not value:
            value = self._either(earlier, value, mounts, Place(step.path, step.line))
        frames = frame.within_function()
        next((one for one in frames if target.text in one.variables), frames[-1]).variables[target.text] = value

    def _either(self, earlier: Value, later: Value, mounts: int, at: Place) -> Value:
        """What a variable holds after a branch has set it. A prefix that is only an option is left out."""
        if self.wiring.undo_unknown_prefix(mounts):
            self.wiring.note(at, "a prefix may be set here, and paths are given without it")
            return earlier
        if isinstance(earlier, str) and earlier != later:
            return builtins.Default("", at) if not earlier and UNKNOWN in builtins.as_text(later) else None
        return earlier if later is None else later

    def _link(self, link: Expression, before: Value, frame: Frame) -> Value:
        if link.kind == Kind.NAME:
            return self.lookup.dotted(link.text, link.on, before, frame)
        if link.kind == Kind.CALL:
            if (link.start, link.end) not in frame.results:
                frame.results[link.start, link.end] = None
                frame.results[link.start, link.end] = self._call(link, before, frame)
            return frame.results[link.start, link.end]
        if link.kind == Kind.FUNCTION:
            block = self.files[frame.path].definitions.get(link.start)
            return Function(block, frame) if block else None
        return builtins.compound(link, [self.evaluate(item, frame) for item in link.items], frame.path)

    def _call(self, call: Expression, before: Value, frame: Frame) -> Value:
        if call.text == "require":
            return self.lookup.value_of(self.code.names.follow(frame.path, call))
        owner = self.lookup.dotted(call.owner, call.on, before, frame)
        if isinstance(owner, Router) and call.text:
            return self._on_router(owner, call, frame)
        callee = self.lookup.dotted(call.text, call.on, before, frame)
        if known := self.catalogue.maker(frame.path, call, callee):
            return known[1](Call(self, known[0], frame, call))
        given = [self.evaluate(item, frame) for item in call.positional]
        named = {item.key: self.evaluate(item, frame) for item in call.items if item.key}
        routers = [one for one in (*given, *named.values()) if isinstance(one, Router)]
        if callee is None and routers and (call.on or frame.holding(call.text.partition(".")[0])):
            callee = self._taking_router(call.name, frame)
        if callee is None:
            result = builtins.call(self, call, owner, given, frame)
            for router in routers:
                self.wiring.doubt(router, "")
        else:
            result = self._apply(callee, given, named, owner if isinstance(owner, Instance) else None, bool(routers))
        # Middleware takes a router and gives a function that serves the same routes.
        return routers[0] if len(routers) == 1 and not isinstance(result, Router | Instance | list) else result

    def _on_router(self, router: Router, call: Expression, frame: Frame, decorated: Function | None = None) -> Value:
        framework = self.catalogue.named[router.framework]
        if verb := framework.verbs.get(call.name):
            return verb(router, Call(self, framework, frame, call, decorated))
        if framework.family == "csharp" and (extension := self._taking_router(call.name, frame)):
            given = [self.evaluate(item, frame) for item in call.positional]
            return self.invoke(extension, [router, *given], {})
        # What is asked of the result of `MapControllers()` and the like does not hold for the whole router.
        return None if call.name.startswith("Map") else router

    def _taking_router(self, name: str, frame: Frame) -> Function | None:
        block = self.catalogue.function_taking_router(frame.path, name)
        return Function(block, self.module(block.match.path)) if block else None

    def _apply(self, callee: Value, given: list[Value], named: dict[str, Value], this: Value, must: bool) -> Value:
        """Only a call that is given a router, or leads to where routers are made, is worth following."""
        if isinstance(callee, Function):
            return self.invoke(callee, given, named, this) if must or callee.frame.path in self.files.likely else None
        if not isinstance(callee, Binding) or not callee.name:
            return None
        is_wanted = must or callee.path in self.files.likely or re.match("(?i)new|create|make", callee.name)
        block = self.files.block_of(callee) if is_wanted else None
        if block and block.match.kind == "function":
            return self.invoke(Function(block, self.module(callee.path)), given, named, this)
        if not (block or callee.path.endswith(".go") or callee.name.rpartition(".")[2][:1].isupper()):
            return None
        made = self.lookup.new(callee)
        constructors = (self.code.names.member(callee, name) for name in CONSTRUCTORS if is_wanted)
        if constructor := next(filter(None, constructors), None):
            self._apply(constructor, given, named, made, must)
        else:
            made.fields |= {name: value for name, value in named.items() if value is not None}
        return made
