"""Matches as a tree, for the frameworks that nest their routes in blocks."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from explorer.survey.code.names import Names
from explorer.survey.reference.api.routes import Api
from explorer.survey.reference.code import Place
from explorer.survey.rules.matches import Expression, Kind, Match

#: Files and concerns may include one another, in a circle or many times over.
MAX_DEPTH = 40
MAX_STEPS = 30_000


class Block(NamedTuple):
    match: Match
    inner: list["Block"]

    @property
    def place(self) -> Place:
        return Place(self.match.path, self.match.line)


def nested(matches: Iterable[Match]) -> dict[str, list[Block]]:
    """The outermost blocks of each file."""
    files: dict[str, list[Block]] = {}
    around: list[Block] = []
    for match in matches:
        while around and not around[-1].match.holds(match):
            around.pop()
        (around[-1].inner if around else files.setdefault(match.path, [])).append(block := Block(match, []))
        around.append(block)
    return files


class Walk:
    """Goes through blocks, within the limits, and through a loop over a stated list once for each item."""

    def __init__(self, names: Names, api: Api) -> None:
        self._names, self._api = names, api
        self._depth = self._steps = 0

    def through(self, blocks: Iterable[Block]) -> Iterator[Block]:
        self._depth += 1
        for block in blocks:
            self._steps += 1
            if self._depth > MAX_DEPTH or self._steps > MAX_STEPS:
                self._api.note(block.place, "its routes nest too deep or too often to read them all")
                break
            yield from self.through(self._unrolled(block)) if block.match.kind == "loop" else [block]
        self._depth -= 1

    def _unrolled(self, loop: Block) -> Iterator[Block]:
        match, values = loop.match, loop.match.get("values")
        if (found := self._names.follow(match.path, values, match.scope)) and not found.reassigned:
            values = found.value.on if found.value.on and found.value.text == "freeze" else found.value
        if values.kind != Kind.LIST and values.text != "glob":  # the pattern stands for the files that it finds
            yield from loop.inner
            return
        for item in values.items:
            variables = {match.get("key").text: Expression(Kind.TEXT, item.key), match.get("name").text: item}
            yield from (_filled_block(block, variables) for block in loop.inner)


def _filled_block(block: Block, variables: Mapping[str, Expression]) -> Block:
    captures = {name: [_filled(one, variables) for one in given] for name, given in block.match.captures.items()}
    return Block(block.match._replace(captures=captures), [_filled_block(one, variables) for one in block.inner])


def _filled(value: Expression, variables: Mapping[str, Expression]) -> Expression:
    if value.kind == Kind.NAME and value.text in variables:
        return variables[value.text]._replace(key=value.key)
    return value._replace(
        items=[_filled(one, variables) for one in value.items], on=value.on and _filled(value.on, variables)
    )
