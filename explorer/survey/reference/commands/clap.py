"""Commands that Rust derives from a struct or an enum. Attributes and doc comments stand before what they describe."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from explorer.survey.docs.prose import words
from explorer.survey.reference.code import Place
from explorer.survey.reference.commands import flags
from explorer.survey.reference.commands.commands import Command, Flag
from explorer.survey.reference.commands.tree import Tree
from explorer.survey.rules.matches import NOTHING, Expression, Kind, Match

MAX_NESTING = 6
MAX_STEPS = 20_000  # types that hold one another multiply


class _Item(NamedTuple):
    match: Match
    options: dict[str, Expression]  # one without a value, such as `long`, has NOTHING
    doc: str

    @property
    def name(self) -> str:
        return "-".join(words(self.match.get("name").text))

    def about(self, key: str) -> str:
        return self.options.get(key, NOTHING).string or self.doc


def derived(tree: Tree) -> None:
    items = list(_items(tree))
    members: dict[tuple[str, int], list[_Item]] = defaultdict(list)
    around: list[Match] = []
    for item in items:
        around = [one for one in around if one.holds(item.match)]
        if around:
            members[around[-1].path, around[-1].start].append(item)
        around.append(item.match)
    types = [item for item in items if item.options.keys() & {"Parser", "StructOpt", "Args", "Subcommand"}]

    by_name: dict[str, list[_Item]] = defaultdict(list)
    for item in types:
        by_name[item.match.get("name").text].append(item)

    def named(member: _Item) -> list[_Item]:
        *modules, name = ["", *re.findall(r"[\w:]+", member.match.get("type").text)][-1].split("::")
        return _nearest(by_name.get(name, []), member.match.path, modules[-1] if modules else "")

    steps = count()

    def fill(command: Command, item: _Item, depth: int) -> None:
        if depth > MAX_NESTING or next(steps) > MAX_STEPS:
            return
        for inner in named(item):
            fill(command, inner, depth + 1)
        for member in members[item.match.path, item.match.start]:
            if member.options.keys() & {"skip", "external_subcommand"}:
                continue
            if "flatten" in member.options or (member.match.kind == "value" and "subcommand" in member.options):
                fill(command, member, depth + 1)
            elif member.match.kind == "variant":
                fill(_command(tree, member, member.name, command), member, depth + 1)
            else:
                command.flags += filter(None, [_flag(tree, member)])

    used = {one.match[:7] for item in items if item.match.kind != "type" for one in named(item)}
    for item in types:
        if item.options.keys() & {"Parser", "StructOpt"} and item.match[:7] not in used:
            fill(_command(tree, item, _program(tree, item.match.path), None), item, 0)


def _nearest(types: list[_Item], path: str, module: str) -> list[_Item]:
    """Of types with one name, the one that `module::Name` means in this file, unless two are as near."""
    if module and len(types) > 1:
        types = [one for one in types if one.match.path.endswith((f"/{module}.rs", f"/{module}/mod.rs"))]
    own = path.removesuffix("/mod.rs").removesuffix(".rs")

    def distance(item: _Item) -> tuple[int, int]:
        other = item.match.path.removesuffix("/mod.rs").removesuffix(".rs")
        return -len(posixpath.commonpath([own, other])), other.count("/")

    ranked = sorted(types, key=distance)[:2]
    return [] if len(ranked) == 2 and distance(ranked[0]) == distance(ranked[1]) else ranked[:1]


def _items(tree: Tree) -> Iterator[_Item]:
    options: dict[str, Expression] = {}
    doc: list[str] = []
    for match in tree.code.matches.of("commands/clap", "attribute", "doc", "type", "value", "variant", "other"):
        if match.kind == "attribute":
            options |= {item.key or item.text: item if item.key else NOTHING for item in match.get("call").items}
        elif match.kind == "doc":
            doc.append(match.get("help").text)
        else:
            if match.kind != "other":
                yield _Item(match, options, " ".join(doc[: [*doc, ""].index("")]))
            options, doc = {}, []


def _program(tree: Tree, path: str) -> str:
    """Cargo names a program after its file in `bin/`, or else after its package."""
    if found := re.search(r"/bin/(?!main\.)([\w-]+)", path):
        return found[1]
    around = [
        one
        for one in tree.code.inventory.packages
        if one.tool == "Cargo" and f"/{path}".startswith(f"/{one.folder}".rstrip("/") + "/")
    ]
    return max(around, key=lambda package: len(package.folder)).name if around else ""


def _command(tree: Tree, item: _Item, name: str, parent: Command | None) -> Command:
    stated = tree.text(item.match, item.options.get("name", NOTHING))
    command = tree.add(stated or name, Place(item.match.path, item.match.line), parent)
    command.help = item.about("about")
    return command


def _flag(tree: Tree, item: _Item) -> Flag | None:
    options, names = item.options, []
    if "short" in options:
        names.append("-" + (options["short"].text.strip("'") or item.name[:1]))
    if "long" in options:
        names.append("--" + (tree.text(item.match, options["long"]) or item.name))
    aliases = (alias for key, value in options.items() if key.endswith(("alias", "aliases")) for alias in value.each)
    names += [f"--{alias.text}" for alias in aliases if alias.string]
    stated = options.get("default_value") or options.get("default_value_t", NOTHING)
    default = stated if stated.kind in (Kind.TEXT, Kind.LITERAL) else NOTHING
    about = Expression(Kind.TEXT, item.about("help"))
    return flags.flag(tree, item.match, NOTHING, names or [f"<{item.name}>"], about, default)
