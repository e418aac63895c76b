"""The names that one file defines and imports, from the matches of the rules in `rules/names/`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.survey.rules.matches import NOTHING, Expression, Kind, Match


class Binding(NamedTuple):
    """A constant, variable, function, class or method. With an empty name, a module."""

    path: str
    name: str = ""  # dotted from the top of its file, as "Settings.API_PREFIX"
    line: int = 1
    end_line: int = 1
    value: Expression = NOTHING  # of a constant or variable
    bases: Sequence[str] = ()
    reassigned: bool = False

    @property
    def scope(self) -> list[str]:
        return self.name.split(".")[:-1]


@dataclass
class FileBindings:
    defined: dict[str, Binding] = field(default_factory=dict)
    imported: dict[str, tuple[str, str]] = field(default_factory=dict)  # by alias: a module, and a name in it or ""
    starred: list[str] = field(default_factory=list)


def bindings(matches: Iterable[Match]) -> FileBindings:
    file = FileBindings()
    groups: list[Match] = []  # the lists of Rust's `use` around a match
    for match in matches:
        name, module = match.get("name"), match.get("module").text
        groups = [group for group in groups if group.holds(match)]
        if match.kind == "group":
            groups.append(match)
        elif match.kind in ("use", "use all"):
            whole = ".".join(one.get("name").text for one in [*groups, match]).removesuffix(".self")
            if match.kind == "use":
                file.imported[match.get("alias").text or whole.rpartition(".")[2]] = whole, ""
            else:
                file.starred.append(whole)
        elif match.kind == "package":
            file.imported[match.get("alias").text or re.sub(r"/v\d+$", "", module).rpartition("/")[2]] = module, ""
        elif match.kind == "import" and (alias := match.get("alias") or name):
            file.imported[alias.text] = module, name.text
        elif match.kind == "import":
            file.starred.append(module)
        else:
            dotted = ".".join(filter(None, [*match.scope, match.get("owner").name, name.name]))
            value = match.get("value")
            if earlier := file.defined.get(dotted):
                if value.text != dotted:  # `exports.users = users` defines nothing new
                    file.defined[dotted] = earlier._replace(reassigned=True)
            else:
                bases = _bases(match.get("bases"))
                file.defined[dotted] = Binding(match.path, dotted, match.line, match.end_line, value, bases)
    return file


def _bases(clause: Expression) -> list[str]:
    if clause.kind == Kind.OTHER:
        return [name for name in re.findall(r"[\w.]+", clause.text) if name not in ("extends", "implements")]
    return [base.text for base in clause.each if base.kind in (Kind.NAME, Kind.INDEX) and not base.key]
