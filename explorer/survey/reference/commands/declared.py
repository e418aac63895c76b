"""Commands that are a class or a decorated function: Django, Artisan, Symfony, picocli, click, typer, Thor and rake."""

import posixpath
from itertools import groupby

from explorer.survey.docs.prose import words
from explorer.survey.reference.code import Place
from explorer.survey.reference.commands import flags
from explorer.survey.reference.commands.commands import Command, Flag
from explorer.survey.reference.commands.tree import Tree, definition, own_definition
from explorer.survey.rules.matches import NOTHING, Expression, Kind, Match


def classes(tree: Tree) -> None:
    """Several patterns may find one class, each with a part of what is known."""
    found: dict[tuple[str, int], Command] = {}
    for match in tree.code.matches.of("commands", "class"):
        call, signature, at = match.get("call"), match.get("signature"), Place(match.path, match.line)
        command = found[match.path, match.start] = found.get((match.path, match.start)) or tree.add("", at)
        tree.hold(match.path, [*match.scope, match.get("name").text], command)
        name = _first_word(tree.text(match, signature or call.get("name", 0)))
        if match.get("named"):
            name = posixpath.basename(match.path).partition(".")[0]
        command.name = f"{match.get('program').text} {name}".strip() if name else command.name
        command.help = tree.text(match, call.get("description", "help", 1)) or command.help
        command.defined = own_definition(tree.code, match, match.get("runs").text)
        command.flags += flags.in_signature(match, signature)
        for child in call.get("subcommands").each:
            tree.adopt(match, command, child)
    for match in tree.code.matches.of("commands", "member"):
        if owner := tree.around(match):
            owner.help = tree.text(match, match.get("help")) or owner.help
            owner.name = owner.name or tree.text(match, match.get("title"))
            owner.flags += filter(None, [_member_flag(tree, match)] if match.get("call") else [])


def closures(tree: Tree) -> None:
    """`Artisan::command(signature, function)->purpose(help)`."""
    for match in tree.code.matches.of("commands", "closure"):
        first, *links = match.get("call").chain
        if signature := tree.text(match, first.get(0)):
            command = tree.add(f"artisan {_first_word(signature)}", Place(match.path, match.line))
            command.help = next((tree.text(match, link.get(0)) for link in links if link.name == "purpose"), "")
            command.defined = definition(tree.code, match, first.get(1))
            command.flags += flags.in_signature(match, first.get(0))


def decorated(tree: Tree) -> None:
    """click and typer."""
    matches = tree.code.matches
    annotations = matches.of("commands/click", "annotation")
    for _, found in groupby(matches.of("commands/click", "decorator", "parameter"), lambda one: (one.path, one.start)):
        parts = list(found)
        match = next((one for one in parts if one.get("call").name in ("command", "group", "callback")), None)
        if not match or not (command := _function(tree, match)):
            continue
        options = [one.get("call") for one in parts if one.get("call").name in ("option", "argument")]
        command.flags += filter(None, (flags.by_keywords(tree, match, call) for call in options))
        if not options and tree.imports(match.path, "typer"):
            own = [one for one in annotations if match.holds(one)]
            command.flags += filter(None, (_parameter(tree, one, own) for one in parts if one.kind == "parameter"))


def thor(tree: Tree) -> None:
    """`desc` and options stand above the method that they describe. A class is the command above its methods."""
    above: list[Expression] = []
    for match in tree.code.matches.of("commands", "thor"):
        call, at = match.get("call"), Place(match.path, match.line)
        tree.hold(match.path, match.scope, owner := tree.around(match) or tree.add("", at))
        if call.name == "class_option":
            owner.flags += filter(None, [_thor_option(tree, match, call)])
        elif call and call.name != "subcommand":
            above.append(call)
        else:
            if desc := next((one for one in above if one.name == "desc" and one.get(1)), None):
                command = tree.add(_first_word(tree.text(match, desc.get(0))), at, owner)
                command.help = tree.text(match, desc.get(1))
                command.flags += filter(None, (_thor_option(tree, match, one) for one in above if one.name != "desc"))
                if call:
                    tree.adopt(match, command, call.get(1))
                else:
                    command.defined = own_definition(tree.code, match)
            above = []


def rake(tree: Tree) -> None:
    namespaces: list[Match] = []
    about = ""
    for match in tree.code.matches.of("commands", "rake"):
        call = match.get("call")
        namespaces = [one for one in namespaces if one.holds(match)]
        if call.name == "namespace":
            namespaces.append(match)
        elif call.name == "desc":
            about = tree.text(match, call.get(0))
        else:
            firsts = [first for one in (*namespaces, match) for first in one.get("call").items[:1]]
            if all(names := [first.key or first.string or "" for first in firsts]):
                command = tree.add(f"rake {':'.join(names)}", Place(match.path, match.line))
                command.help, command.defined = about, command.at
                command.flags += [Flag([f"<{one.text}>"], command.at) for one in call.get(1).items if one.string]
            about = ""


def _first_word(usage: str) -> str:
    return next(iter(usage.replace("{", " ").split()), "")


def _function(tree: Tree, match: Match) -> Command | None:
    call, function = match.get("call"), match.get("name").text
    name = tree.text(match, call.get("name", 0))
    if call.name == "callback":
        command = tree.held(match, call.owner)
    elif not tree.imports(match.path, "click|typer|flask") and not call.owner.endswith(("cli", "app")):
        return None  # chat bots declare their commands in the same way
    elif call.owner.endswith("click") or not call.owner:
        command = tree.add(name or function.replace("_", "-"), Place(match.path, match.line))
    else:
        command = tree.add(name or function.lower().replace("_", "-"), Place(match.path, match.line))
        tree.adopt(match, Expression(Kind.NAME, call.owner), command)
    if command:
        command.help = tree.text(match, call.get("help", "short_help") or match.get("help")) or command.help
        command.defined = own_definition(tree.code, match)
        tree.hold(match.path, [*match.scope, function], command)
    return command


def _parameter(tree: Tree, match: Match, annotations: list[Match]) -> Flag | None:
    """To typer, a parameter with a default is an option, and one without is an argument."""
    name, kind, default = match.get("name"), match.get("type"), match.get("default")
    spec = next((one.get("call") for one in annotations if kind.start <= one.start < kind.end), NOTHING)
    if default.name in ("Option", "Argument"):
        spec, default = default, default.get("default", 0)
        default = NOTHING if default.text.startswith("--") else default
    if kind.name == "Context":
        return None
    names = [item.text for item in spec.positional if item.string and item.text.startswith("-")]
    is_option = spec.name == "Option" or (default and not spec)
    names = names or [f"--{name.text.replace('_', '-')}" if is_option else f"<{name.text}>"]
    return flags.flag(tree, match, name, names, spec.get("help"), default)


def _member_flag(tree: Tree, match: Match) -> Flag | None:
    """A field with an annotation of picocli, or a property that Clikt fills."""
    call, name = match.get("call").chain[0], match.get("name").text
    links = {link.name: link.get(0) for link in match.get("call").chain}
    names = [word for one in call.get("names").each or call.positional if (word := tree.text(match, one))[:1] == "-"]
    names = names or [f"--{'-'.join(words(name))}" if call.name == "option" else f"<{name}>"]
    default = call.get("defaultValue") or links.get("default") or match.get("default")
    return flags.flag(tree, match, call, names, links.get("help") or call.get("description", "help"), default)


def _thor_option(tree: Tree, match: Match, call: Expression) -> Flag | None:
    names = [f"--{tree.text(match, call.get(0)).replace('_', '-')}"]
    names += [flags.dashed(alias.text.lstrip("-")) for alias in call.get("aliases").each]
    return flags.flag(tree, match, call, names, call.get("desc"), call.get("default"))
