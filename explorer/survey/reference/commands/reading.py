"""All the commands and jobs of a repo."""

import posixpath
import re
from dataclasses import replace
from pathlib import PurePosixPath

from dashboard.git.snapshot.masking import is_secret_name
from explorer.survey.manifests.package import ManifestValue, Package
from explorer.survey.reference.code import Code, Place
from explorer.survey.reference.commands import clap, declared
from explorer.survey.reference.commands.chains import Chains
from explorer.survey.reference.commands.commands import Commands, Flag
from explorer.survey.reference.commands.jobs import read_jobs
from explorer.survey.reference.commands.tree import Tree, lineage
from explorer.survey.reference.settings.values import EMPTY, without_secrets

#: A program that is a function of such a name goes by the name of its file.
_ANY_PROGRAM = ("main", "cli", "app")
_MAY_GIVE_A_VALUE = re.compile(r"(?i)default|example|e\.g|=")
_GOES_WITHOUT_SAYING = ("false", EMPTY, "[]")


def read(code: Code) -> Commands:
    tree = Tree(code)
    declared.classes(tree)
    Chains(tree)
    for reader in (declared.closures, declared.decorated, declared.thor, declared.rake, clap.derived):
        reader(tree)
    tree.join()
    for package in code.inventory.packages:
        for program in package.programs:
            _declare(tree, package, program)
    for command in tree.commands:
        if not command.parent and command.defined and command.name == command.defined.name in _ANY_PROGRAM:
            command.name = ""
    commands = [
        replace(command, name=" ".join(one.name for one in lineage(command) if one.name), flags=_merged(command.flags))
        for command in tree.commands
        if command.name or command.flags
    ]
    commands.sort(key=lambda command: (command.name, command.at))
    return Commands(commands, sorted(read_jobs(code), key=lambda job: job.at), tree.unresolved)


def _declare(tree: Tree, package: Package, program: ManifestValue) -> None:
    """A manifest names the one command that the program's file starts, or else adds one."""
    start = _start(tree.code, package, program.value)
    roots = [command for command in tree.commands if not command.parent]
    own = [command for command in roots if command.name == program.name]
    own = own or [
        command for command in roots if start and command.defined and command.defined.name == start.name != ""
    ]
    own = own or [one for one in roots if start and one.at.path == start.path and not (one.name and one.defined)]
    own = own or [one for one in roots if not one.name and PurePosixPath(one.at.path).stem == program.name]
    if len(own) > 1:  # the others are parsers that it takes flags from
        own = [one for one in own if any(command.parent is one for command in tree.commands)]
    command = own[0] if len(own) == 1 else tree.add("", Place(package.manifest, program.line))
    command.name, command.defined = program.name, command.defined or start


def _start(code: Code, package: Package, target: str) -> Place | None:
    module, _, function = target.partition(":")
    if not function:
        path = posixpath.normpath(posixpath.join(package.folder, target))
        return Place(path, code.inventory.sources[path].outline.main or 1) if path in code.inventory.sources else None
    file = code.graph.resolver.resolve("python", package.manifest, module)
    found = code.names.lookup(file, function) if file in code.inventory.sources else None
    return Place(found.path, found.line, found.name) if found else None


def _merged(flags: list[Flag]) -> list[Flag]:
    """A flag may be stated once in each branch of the code."""
    unique = {tuple(flag.names): flag for flag in flags}.values()
    return list(map(_safe, unique))


def _safe(flag: Flag) -> Flag:
    if any(map(is_secret_name, flag.names)):
        return replace(flag, default="", help="" if _MAY_GIVE_A_VALUE.search(flag.help) else flag.help)
    return replace(flag, default="" if flag.default.lower() in _GOES_WITHOUT_SAYING else without_secrets(flag.default))
