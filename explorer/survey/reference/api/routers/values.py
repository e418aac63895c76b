"""What an expression can stand for while routers are put together. What is not known is None."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.api.routers.blocks import Block
from explorer.survey.reference.api.routers.tree import Router

SELF = ("self", "this")


class Function(NamedTuple):
    block: Block
    frame: "Frame"  # in which it was written

    @property
    def name(self) -> str:
        """Dotted as in `Binding`, or empty if it is written in place."""
        return ".".join([*self.block.match.scope, self.block.name]) if self.block.name else ""


@dataclass(eq=False)
class Instance:
    of: Binding
    fields: dict[str, "Value"] = field(default_factory=dict)


#: A `Binding` is a module, class or function whose file has not been looked into.
Value: TypeAlias = "str | list[Value] | dict[str, Value] | Router | Function | Instance | Binding | None"


@dataclass(eq=False)
class Frame:
    path: str
    block: Block | None = None
    outer: "Frame | None" = None
    variables: dict[str, Value] = field(default_factory=dict)
    #: What each call gave, by its span, since two statements may hold the same one.
    results: dict[tuple[int, int], Value] = field(default_factory=dict)
    returned: Value = None

    def outwards(self) -> Iterator["Frame"]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.outer

    def bind(self, pattern: str, value: Value) -> None:
        """To a name, or to the names of a pattern such as `{ path, router }` or `path, router`."""
        names = re.findall(r"[\w$]+", pattern)
        if names == [pattern]:
            self.variables[pattern] = value
        elif isinstance(value, list) and len(value) == len(names):
            self.variables |= dict(zip(names, value, strict=True))
        else:
            self.variables |= {name: value.get(name) if isinstance(value, dict) else None for name in names}

    def holding(self, name: str) -> "Frame | None":
        return next((frame for frame in self.outwards() if name in frame.variables), None)

    def has_parameter(self, name: str) -> bool:
        return any(one.name == name for frame in self.outwards() if frame.block for one in frame.block.parameters)

    def within_function(self) -> list["Frame"]:
        """It and the frames around it, up to that of its function, class or module."""
        frames = []
        for frame in self.outwards():
            frames.append(frame)
            if not frame.block or frame.block.match.kind in ("function", "class"):
                break
        return frames

    @property
    def is_conditional(self) -> bool:
        return any(frame.block and frame.block.match.kind == "branch" for frame in self.within_function())

    @property
    def scope(self) -> list[str]:
        block = self.within_function()[-1].block
        return [*block.match.scope, *filter(None, [block.name])] if block else []


def routers_in(value: Value) -> list[Router]:
    """The router that it is, those in a list, or the only one that an object holds."""
    if isinstance(value, Instance):
        held = list(dict.fromkeys(one for one in value.fields.values() if isinstance(one, Router)))
        return held if len(held) == 1 else []
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, Router)]
