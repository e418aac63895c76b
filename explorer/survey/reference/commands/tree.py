"""The commands that have been found so far, and the names under which code holds them."""

import posixpath
import re
from collections.abc import Sequence

from explorer.survey.reference.code import Code, Place, Unresolved
from explorer.survey.reference.commands.commands import Command
from explorer.survey.rules.matches import Expression, Kind, Match


class Tree:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.commands: list[Command] = []
        self.unresolved: list[Unresolved] = []
        self._held: dict[tuple[str, ...], Command] = {}
        self._adoptions: list[tuple[Match, Command | Expression, Command | Expression, str]] = []
        self._stand_ins: list[Command] = []
        self._passes: list[tuple[Match, Command, Expression]] = []

    def add(self, name: str, at: Place, parent: Command | None = None) -> Command:
        self.commands.append(Command(name, at, parent=parent))
        return self.commands[-1]

    def hold(self, path: str, name: Sequence[str], command: Command) -> None:
        """`name` is that of a variable, class or function, after those of the classes and functions around it."""
        self._held[_namespace(path), *name] = command

    def held(self, match: Match, name: str) -> Command | None:
        keys = ((_namespace(match.path), *match.scope[:length], name) for length in range(len(match.scope), -1, -1))
        return next(filter(None, map(self._held.get, keys)), None)

    def around(self, match: Match) -> Command | None:
        """The command that the class or function around the match stands for."""
        keys = ((_namespace(match.path), *match.scope[:length]) for length in range(len(match.scope), 0, -1))
        return next(filter(None, map(self._held.get, keys)), None)

    def stand_in(self, match: Match) -> Command:
        """For a parser that comes from elsewhere: the command of the class around it, or else one without a name."""
        if not (found := self.around(match) or (None if match.scope else self.held(match, match.path))):
            self._stand_ins.append(found := self.add("", Place(match.path, match.line)))
            self.hold(match.path, match.scope or [match.path], found)
        return found

    def pass_on(self, match: Match, call: Expression) -> None:
        """A function that is called with a command may add flags and commands to it."""
        if command := self.held(match, call.get(0).text):
            self._passes.append((match, command, call))

    def adopt(self, match: Match, parent: Command | Expression, child: Command | Expression, name: str = "") -> None:
        """Either may be in a file that is still to be read, so a name that means nothing yet waits for `join`."""
        parent, child = (
            self.held(match, one.text) or one if isinstance(one, Expression) else one for one in (parent, child)
        )
        self._adoptions.append((match, parent, child, name))

    def join(self) -> None:
        for match, outer, inner, name in self._adoptions:
            parent, child = self._meant(match, outer), self._meant(match, inner)
            if parent and child and child not in lineage(parent):
                child.parent, child.name = parent, name or child.name
        self._replace_stand_ins()

    def _replace_stand_ins(self) -> None:
        """By the commands that their functions are called with. The rest become one for each file."""
        meant: dict[Command, list[Command]] = {stand_in: [] for stand_in in self._stand_ins if not stand_in.name}
        for match, command, call in self._passes if meant else ():
            if (callee := self._meant(match, call)) and callee in meant and command not in meant:
                meant[callee].append(command)
        by_file: dict[str, Command] = {}
        for stand_in, commands in meant.items():
            if not commands and not stand_in.parent:
                commands.append(by_file.setdefault(stand_in.at.path, stand_in))
            found, stand_in.flags = stand_in.flags, []
            for command in commands or [stand_in]:
                command.flags += found
        for command in self.commands:
            if command.parent and (real := meant.get(command.parent)) and command not in lineage(real[0]):
                command.parent = real[0]

    def text(self, match: Match, value: Expression) -> str:
        """Also within a call that translates it, and the first line of a list."""
        if (
            value.kind == Kind.CALL and value.name in ("_", "gettext", "gettext_lazy", "dedent")
        ) or value.kind == Kind.LIST:
            value = value.get(0)
        return self.code.names.text(match.path, value, match.scope) or ""

    def imports(self, path: str, library: str) -> bool:
        """`library` is a regular expression."""
        return any(re.search(library, one.target) for one in self.code.inventory.sources[path].outline.imports)

    def _meant(self, match: Match, value: Command | Expression) -> Command | None:
        if isinstance(value, Command):
            return value
        if found := self.held(match, value.text):
            return found
        binding = self.code.names.follow(match.path, value._replace(kind=Kind.NAME), match.scope)
        return self._held.get((_namespace(binding.path), *binding.name.split("."))) if binding else None


def lineage(command: Command) -> list[Command]:
    """It and those above it, the program first."""
    line = [command]
    while line[-1].parent:
        line.append(line[-1].parent)
    return line[::-1]


def place_of(match: Match, call: Expression) -> Place:
    """A link of a chain starts where the chain does, so its first argument tells its line better."""
    return Place(match.path, (call.on and call.get(0).line) or call.line or match.line)


def definition(code: Code, match: Match, value: Expression) -> Place | None:
    """Where the function is that a value names, or that it is."""
    if value.kind == Kind.FUNCTION:
        return Place(match.path, value.line)
    found = code.names.follow(match.path, value, match.scope)
    return Place(found.path, found.line, found.name) if found else None


def own_definition(code: Code, match: Match, methods: str = "") -> Place:
    """The function that the match is, or the first of these methods of the class that it is."""
    name = ".".join([*match.scope, match.get("name").name])
    members = (code.names.lookup(match.path, f"{name}.{method}") for method in methods.split())
    found = next(filter(None, members), None)
    return Place(found.path, found.line, found.name) if found else Place(match.path, match.line, name)


def _namespace(path: str) -> str:
    return posixpath.dirname(path) if path.endswith(".go") else path
