"""Commands that code builds call by call, as with argparse, commander, yargs, cobra, clap or Symfony.

Rules give the kinds `chain` and `global` (`@call`, and the `@variable` that takes it or `@returned`), `field` for a
`@field` that is set to `@call`, `literal` for a command that is one object, and `pass` for a call that is given one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from explorer.survey.reference.code import Place, Unresolved
from explorer.survey.reference.commands import flags
from explorer.survey.reference.commands.commands import Command, Flag
from explorer.survey.reference.commands.tree import Tree, definition, place_of
from explorer.survey.rules.matches import Expression, Kind, Match

MAX_NAMES = 100

#: Calls that start a command, with where each takes its name.
_STARTS: dict[str, tuple[str | int, ...]] = {
    "ArgumentParser": ("prog", 0),
    "OptionParser": ("prog",),
    "Typer": ("name",),
    "Command": ("Use", "Name", 0),
    "App": ("Name",),
    **dict.fromkeys(["NewFlagSet", "NewApp", "createCommand", "cac", "Command.new", "App.new"], (0,)),
}
_NAMES = ("name", "scriptName", "setName", "Name")
_HELPS = ("description", "help", "about", "setDescription", "Short", "Usage", "describe", "desc")
_RUNS = ("action", "handler", "func", "Run", "RunE", "Action")
_ADDS = ("addCommand", "AddCommand", "add_command", "add_typer", "subcommand", "subcommands", "Commands", "Subcommands")
_FLAGS: dict[str, flags.FlagReader] = {
    "python": flags.by_keywords,
    "javascript": flags.in_javascript,
    "go": flags.in_go,
    "ruby": flags.option_parser,
    "php": flags.symfony,
    "java": flags.commons_cli,
    "rust": flags.clap,
}
_FLAG_CALL = re.compile(
    r"add_(argument|option)|(add|required)(Option|Argument)|options?|arguments?|positional|on(_tail|_head)?"
    r"|args?|setDefinition|(String|Bool|Int|Uint|Float|Duration|Count|IP|Text|Var|Func)\w*"
)
_PARSER = re.compile(
    r"(?i).*(parser?s?|group|program|cli|cmd|command(er)?|args|argv|flags?|flagset|opts?|options|commandline)|this|y|fs"
)
_NO_PARSER = "selenium|chromedriver|flask_rest"


class Chains:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        #: By file, the functions that yargs calls with a command.
        self._builders: dict[str, list[tuple[Expression, Command]]] = defaultdict(list)
        self._literals: set[tuple[str, int]] = set()
        matches = tree.code.matches
        for match in [*matches.of("commands", "global"), *matches.of("commands", "chain", "field", "literal", "pass")]:
            self._read(match)

    def _read(self, match: Match) -> None:
        tree, call = self._tree, match.get("call")
        if field := match.get("field"):
            if command := tree.held(match, field.owner):
                self._set(match, command, field.name, call)
        elif match.kind == "pass":
            tree.pass_on(match, call)
        elif match.kind == "literal":
            self._literal(match, call, None)
        elif command := self._built(match, call):
            if variable := match.get("variable"):
                scope = match.scope[:-1] if variable.owner in ("self", "this") else match.scope
                tree.hold(match.path, [*scope, variable.text], command)
            elif match.get("returned") and match.scope:
                tree.hold(match.path, match.scope, command)

    def _built(self, match: Match, value: Expression) -> Command | None:
        """The command that a chain of calls ends on."""
        first = value.chain[0]
        receiver = first.owner if first.kind == Kind.CALL else first.text
        command = self._tree.held(match, receiver) or self._given(match, first)
        for link in (link for link in value.chain if link.kind == Kind.CALL):
            if start := _STARTS.get(".".join(link.text.split(".")[-2:])) or _STARTS.get(link.name):
                command = self._start(match, link, self._tree.text(match, link.get(*start)))
            elif link.name in _ADDS:
                self._adopt(match, command or link._replace(text=link.owner), link)
            elif command or self._is_parser(match, first):
                command = self._after(match, command or self._tree.stand_in(match), link)
        return command

    def _is_parser(self, match: Match, first: Expression) -> bool:
        """Whether a chain starts on a parser that comes from elsewhere. Other things have options and arguments too."""
        is_named = _PARSER.fullmatch(first.owner if first.kind == Kind.CALL else first.text)
        is_plain = "yargs" in first.text + first.get(0).text or first.get(0).text.startswith("-") or first.get("help")
        return bool(is_named or is_plain) and not self._tree.imports(match.path, _NO_PARSER)

    def _given(self, match: Match, first: Expression) -> Command | None:
        builders = reversed(self._builders[match.path])
        return next((command for function, command in builders if function.start <= first.start < function.end), None)

    def _after(self, match: Match, command: Command, link: Expression) -> Command:
        if link.name in ("add_parser", "command") and link.items:
            return self._subcommand(match, command, link)
        if _FLAG_CALL.fullmatch(link.name):
            command.flags += self._flags(match, link)
        elif link.name == "set_defaults":
            self._set(match, command, "func", link.get("func", "handler"))
        elif link.name != "help":  # in yargs, that names a flag
            self._set(match, command, link.name, link.get(0))
        return command

    def _start(self, match: Match, call: Expression, name: str, parent: Command | None = None) -> Command:
        command = self._tree.add(next(iter(name.split()), ""), place_of(match, call), parent)
        for item in call.items:
            self._set(match, command, item.key, item)
        return command

    def _subcommand(self, match: Match, parent: Command, link: Expression) -> Command:
        first = link.get("name", 0)
        if first.kind == Kind.LIST and first.get("command"):
            self._literal(match, first, parent)
            return parent
        name = self._tree.text(match, first)
        if not name and first.kind == Kind.NAME and link.name == "command" and len(link.items) == 1:
            return parent  # a module of yargs, which is read where it is written
        if not name:
            self._tree.unresolved.append(
                Unresolved(Place(match.path, link.line), "a command's name is worked out at run time")
            )
            return Command("", parent.at)
        command = self._start(match, link, name, parent) if name[0] not in "$*" else parent
        if link.name == "add_parser" or len(link.items) == 1:
            return command
        self._set(match, command, "help", link.get(1))
        self._set(match, command, "builder", link.get(2))
        self._set(match, command, "handler", link.get(3))
        return command if self._tree.imports(match.path, "^cac$") else parent

    def _literal(self, match: Match, value: Expression, parent: Command | None) -> None:
        if (match.path, value.start) not in self._literals:
            self._literals.add((match.path, value.start))
            self._start(match, value, self._tree.text(match, value.get("command")).replace("$0", ""), parent)

    def _set(self, match: Match, command: Command, key: str, value: Expression) -> None:
        tree = self._tree
        if key in _NAMES:
            command.name = tree.text(match, value) or command.name
        elif key in _HELPS:
            command.help = command.help or tree.text(match, value)
        elif key in _RUNS:
            command.defined = definition(tree.code, match, value) or command.defined
        elif key in _ADDS:
            self._adopt(match, command, value)
        elif key == "Flags":
            command.flags += filter(
                None, (flags.urfave(tree, match, spec) for spec in self._specs(match, value, set()))
            )
        elif key == "parents":
            command.flags += [
                flag for one in value.items if (held := tree.held(match, one.text)) for flag in held.flags
            ]
        elif key == "builder" and value.kind == Kind.FUNCTION:
            self._builders[match.path].append((value, command))
        elif key == "builder":
            command.flags += self._yargs_options(match, value.items)

    def _adopt(self, match: Match, parent: Command | Expression, call: Expression) -> None:
        name = self._tree.text(match, call.get("name", 1)) if call.name.startswith("add_") else ""
        given = call.positional[:1] if call.name.startswith("add_") else call.positional
        for item in (inner for one in given for inner in (one.each if not one.get("Name") else [one])):
            is_bare = item.kind == Kind.LIST  # Go lets the items of a slice leave out their type
            child = self._start(match, item, "") if is_bare else self._built(match, item)
            self._tree.adopt(match, parent, child or item, name)

    def _flags(self, match: Match, link: Expression) -> list[Flag]:
        family = self._tree.code.inventory.languages[match.path].family
        if family == "javascript" and link.get(0).kind == Kind.LIST:
            return self._yargs_options(match, link.get(0).items)
        calls = link.get(0).each if family == "rust" or link.name == "setDefinition" else [link]
        found = [_FLAGS[family](self._tree, match, call) for call in calls]
        if None in found and family != "go":
            self._tree.unresolved.append(
                Unresolved(Place(match.path, link.line), "a flag's name could not be worked out")
            )
        return list(filter(None, found))

    def _yargs_options(self, match: Match, entries: Sequence[Expression]) -> list[Flag]:
        return list(filter(None, (flags.yargs_option(self._tree, match, entry.key, entry) for entry in entries)))

    def _specs(self, match: Match, value: Expression, seen: set[str]) -> Iterator[Expression]:
        """The flags of urfave/cli, however they are wrapped, appended or named in this file."""
        if value.kind == Kind.NAME and value.text not in seen and len(seen) < MAX_NAMES:
            seen.add(value.text)
            found = self._tree.code.names.follow(match.path, value, match.scope)
            yield from self._specs(match, found.value, seen) if found and found.path == match.path else ()
        elif any(item.key == "Name" for item in value.items):
            yield value
        else:
            yield from (spec for item in value.items for spec in self._specs(match, item, seen))
