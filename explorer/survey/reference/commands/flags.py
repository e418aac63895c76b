"""How each library states a flag or an argument. A reader gives None for a call that only has the same name."""

import re
from collections.abc import Callable, Iterator

from explorer.survey.reference.code import Place
from explorer.survey.reference.commands.commands import Flag
from explorer.survey.reference.commands.tree import Tree, place_of
from explorer.survey.reference.settings.values import default_of
from explorer.survey.rules.matches import NOTHING, Expression, Kind, Match

FlagReader = Callable[[Tree, Match, Expression], Flag | None]

_SIGNATURE_PART = re.compile(r"\{\s*+([^{}]*+)\}")


def flag(
    tree: Tree, match: Match, call: Expression, names: list[str], about: Expression, default: Expression = NOTHING
) -> Flag | None:
    at = place_of(match, call)
    names = [name for name in names if name.strip("-<>")]
    return Flag(names, at, tree.text(match, about), default_of(tree.code, match, default)) if names else None


def dashed(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name}"


def by_keywords(tree: Tree, match: Match, call: Expression) -> Flag | None:
    """argparse, optparse and click: `("-n", "--count", help="…", default=1)`."""
    words = [tree.text(match, item) for item in call.positional]
    names = [word for word in words if word.startswith("-")] or [f"<{word}>" for word in words[:1]]
    names = names or [f"<{tree.text(match, call.get('dest'))}>"]
    return flag(tree, match, call, names, call.get("help"), NOTHING if call.get("flag_value") else call.get("default"))


def option_parser(tree: Tree, match: Match, call: Expression) -> Flag | None:
    """Ruby's: `("-n", "--count N", Integer, "…")`."""
    words = [item for item in call.items if item.string]
    names = [word.text for word in words if word.text.startswith("-")]
    return flag(tree, match, call, names, next((word for word in words if word.text not in names), NOTHING))


def in_javascript(tree: Tree, match: Match, call: Expression) -> Flag | None:
    """commander and cac: `("-n, --count <n>", "…", 1)`. yargs: `("count", {alias: "n", describe: "…"})`."""
    links = {}
    if call.name.startswith("add"):
        links = {link.name: link.get(0) for link in call.get(0).chain}
        call = call.get(0).chain[0]
    name = tree.text(match, call.get(0))
    if name.startswith(("-", "<", "[")):
        last = call.get(-1) if len(call.items) > 2 and call.get(-1).kind not in (Kind.FUNCTION, Kind.NAME) else NOTHING
        default = links.get("default") or call.get("default") or (last if not last.items else NOTHING)
        return flag(tree, match, call, re.split(r", ?", name), call.get(1), default)
    return yargs_option(tree, match, name, call)


def yargs_option(tree: Tree, match: Match, name: str, spec: Expression) -> Flag | None:
    names = [dashed(word) for word in (name, *(alias.text for alias in spec.get("alias").each))]
    names = [f"<{name}>"] if spec.name in ("positional", "argument") else names
    return flag(tree, match, spec, names, spec.get("describe", "description", "desc"), spec.get("default"))


def in_go(tree: Tree, match: Match, call: Expression) -> Flag | None:
    """flag and pflag: `String(name, default, help)`. `Var` takes a pointer first, and `P` a letter after the name."""
    given = call.positional["Var" in call.name :]
    has_letter = call.name.endswith("P") and call.name != "IP"
    has_default = not call.name.startswith(("Var", "Count")) and "Func" not in call.name
    if len(given) < 2 + has_letter + has_default:
        return None
    dashes = "-" if tree.imports(match.path, "^flag$") and not tree.imports(match.path, "spf13") else "--"
    names = [dashes + tree.text(match, given[0]), f"-{given[1].string or ''}" * has_letter]
    about = given[1 + has_letter + has_default]
    return flag(tree, match, call, names, about, given[1 + has_letter] if has_default else NOTHING)


def urfave(tree: Tree, match: Match, spec: Expression) -> Flag | None:
    words = [*tree.text(match, spec.get("Name")).split(","), *(alias.text for alias in spec.get("Aliases").items)]
    return flag(tree, match, spec, [dashed(word.strip()) for word in words], spec.get("Usage"), spec.get("Value"))


def clap(tree: Tree, match: Match, built: Expression) -> Flag | None:
    """`Arg::new("count").short('n').long("count").help("…")`."""
    first = built.chain[0]
    if first.owner.rpartition(".")[2] != "Arg":
        return None
    links = {link.name: link.get(0) for link in built.chain}
    letter, word = links.get("short", NOTHING).text.strip("'"), tree.text(match, links.get("long", NOTHING))
    names = [f"-{letter}", f"--{word}"] if letter or word else [f"<{tree.text(match, first.get(0))}>"]
    return flag(tree, match, first, names, links.get("help", NOTHING), links.get("default_value", NOTHING))


def commons_cli(tree: Tree, match: Match, call: Expression) -> Flag | None:
    """`addOption("n", "count", true, "…")`, or with `Option.builder("n").longOpt("count").desc("…")`."""
    links = {link.name: link.get(0) for link in call.get(0).chain}
    letter, word, about = call.get(0), call.get(1) if len(call.items) == 4 else NOTHING, call.get(-1)
    if "builder" in links:
        letter, word, about = links["builder"], links.get("longOpt", NOTHING), links.get("desc", NOTHING)
    return flag(tree, match, call, [f"-{tree.text(match, letter)}", f"--{tree.text(match, word)}"], about)


def symfony(tree: Tree, match: Match, call: Expression) -> Flag | None:
    name = tree.text(match, call.get("name", 0))
    if call.name.endswith("Argument"):
        return flag(tree, match, call, [f"<{name}>"], call.get("description", 2), call.get("default", 3))
    names = [f"--{name}", f"-{tree.text(match, call.get('shortcut', 1)).lstrip('-')}"]
    return flag(tree, match, call, names, call.get("description", 3), call.get("default", 4))


def in_signature(match: Match, written: Expression) -> Iterator[Flag]:
    """Artisan's: `mail:send {user : Who} {--q|queue=fast : Which}`."""
    parts = written.items if written.kind == Kind.JOIN else [written]
    signature = "".join(part.string or "" for part in parts)
    for part in _SIGNATURE_PART.finditer(signature):
        spec, _, about = part[1].partition(" : ")
        name, _, default = spec.strip().partition("=")
        names = [dashed(word) for word in name[2:].split("|")] if name.startswith("--") else [f"<{name.rstrip('?*')}>"]
        line = min(written.line + signature.count("\n", 0, part.start()), match.end_line)
        yield Flag(names, Place(match.path, line), about.strip(), default.strip("*"))
