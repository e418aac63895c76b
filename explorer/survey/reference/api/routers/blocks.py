"""The statements of a file that the rules found, nested in their functions, classes, branches and loops."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from explorer.survey.code.bindings import Binding
from explorer.survey.code.matching import Matches
from explorer.survey.rules.matches import Expression, Kind, Match

RULES = "routers"
DEFINITIONS = ("function", "class")
CONSTRUCTORS = ("__init__", "constructor")
_BLOCKS = (*DEFINITIONS, "branch", "loop", "scope")
_SIGNATURE = re.compile(r"(?:(?:public|private|protected|readonly) )*([\w$]+|\{[^}]*\}|\[[^]]*\])?\??(?:: ([\w.]+))?")


class Parameter(NamedTuple):
    """Also a field of a struct."""

    name: str  # or a pattern that takes its value apart
    type: str
    default: Expression


@dataclass(eq=False)
class Block:
    match: Match
    parameters: list[Parameter] = field(default_factory=list)
    decorators: list[Expression] = field(default_factory=list)
    steps: list["Match | Block"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.match.get("name").text

    @property
    def definitions(self) -> list["Block"]:
        return [step for step in self.steps if isinstance(step, Block) and step.match.kind in DEFINITIONS]

    @cached_property
    def calls(self) -> list[Expression]:
        """Those that are made when it runs, and so none from the bodies of the functions inside it."""
        found: list[Expression] = []
        waiting = list(self.steps)
        while waiting:
            if isinstance(step := waiting.pop(), Match):
                found += (one for one in step.get("value").walk() if one.kind == Kind.CALL)
            elif step.match.kind in DEFINITIONS:
                found += step.decorators
            else:
                waiting += step.steps
        return found


class File:
    def __init__(self, path: str, matches: Sequence[Match]) -> None:
        self.top = Block(Match(RULES, "module", path, 1, 1, 0, 0, (), {}))
        self.definitions: dict[int, Block] = {}  # by where they start
        around = [self.top]
        for match in sorted(matches, key=lambda match: (match.start, -match.end, match.kind in _BLOCKS)):
            while len(around) > 1 and around[-1].match.end < match.end:
                around.pop()
            if match.kind == "parameter":
                around[-1].parameters.append(_parameter(match))
            elif match.kind in _BLOCKS:
                around[-1].steps.append(block := Block(match))
                around.append(block)
                if match.kind in DEFINITIONS:
                    self.definitions[match.start] = block
            elif match.kind not in ("decorator", "setting"):
                around[-1].steps.append(match)
        for match in matches:
            if match.kind == "decorator" and match.start in self.definitions:
                self.definitions[match.start].decorators.append(match.get("value"))
        self.named = {(block.match.line, block.name): block for block in self.definitions.values()}


class Files:
    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._read: dict[str, File] = {}
        #: The files whose words suggest that they make routers or add to them.
        self.likely: dict[str, list[Match]] = defaultdict(list)
        for match in matches.of(RULES):
            if match.kind != "setting":
                self.likely[match.path].append(match)

    def __getitem__(self, path: str) -> File:
        if path not in self._read:
            self._read[path] = File(path, self.likely.get(path) or self._matches.in_file(path, RULES))
        return self._read[path]

    def block_of(self, definition: Binding) -> Block | None:
        return self[definition.path].named.get((definition.line, definition.name.rpartition(".")[2]))


def _parameter(match: Match) -> Parameter:
    """The grammars of JavaScript and TypeScript differ here, so their rule gives a parameter as it is written."""
    written = _SIGNATURE.match(match.get("signature").text)
    name, typed = written.groups("") if written else ("", "")
    return Parameter(match.get("name").text or name, match.get("type").text or typed, match.get("value"))
