"""What a manifest says, in terms that all ecosystems share."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class ManifestValue(NamedTuple):
    """Something that a manifest states, and the line that does."""

    name: str
    value: str
    line: int


@dataclass
class Package:
    manifest: str
    tool: str  # npm, Cargo, Maven, ...
    name: str = ""
    line: int = 1
    description: str = ""
    description_line: int = 1
    requires: list[ManifestValue] = field(default_factory=list)
    develops_with: list[ManifestValue] = field(default_factory=list)
    programs: list[ManifestValue] = field(default_factory=list)  # a command's name, and what it runs
    scripts: list[ManifestValue] = field(default_factory=list)
    toolchain: list[ManifestValue] = field(default_factory=list)
    modules: list[ManifestValue] = field(default_factory=list)  # a Swift target's name, and its folder
    workspace_line: int = 0  # where it lists its members
    is_library: bool = False  # whether an npm package offers something to import
    at_top: bool = False  # whether it stands at the top of what is surveyed

    @property
    def folder(self) -> str:
        return self.manifest.rpartition("/")[0]

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> "Package":
        lists = {key: list(map(ManifestValue._make, value)) for key, value in row.items() if isinstance(value, list)}
        return cls(**{**row, **lists})


class ManifestText:
    """A manifest's text. The parsers of JSON, TOML and XML give no positions, so lines are found by searching."""

    def __init__(self, source: str) -> None:
        self.source = source

    def line_at(self, offset: int) -> int:
        return self.source.count("\n", 0, offset) + 1

    def line(self, word: str, after: str = "") -> int:
        start = max(self.source.find(after), 0)
        at = self.source.find(word, start)
        while at >= 0:
            around = self.source[max(at - 1, 0) : at] + self.source[at + len(word) : at + len(word) + 1]
            if not re.search(r"[\w-]", around):
                return self.line_at(at)
            at = self.source.find(word, at + 1)
        return self.line_at(start)

    def key_line(self, key: str, after: str) -> int:
        """Of a key of JSON or TOML, whose name may stand in an earlier value too."""
        start = max(self.source.find(after), 0)
        found = [at + 1 for form in (f'"{key}":', f"\n{key} =") if (at := self.source.find(form, start)) >= 0]
        return self.line_at(min(found)) if found else self.line(key, after)

    def stated(self, pattern: str) -> list[ManifestValue]:
        """Each match's first group as the name, and its second, if any, as the value."""
        matches = list(re.finditer(pattern, self.source, re.MULTILINE))[:500]
        return [ManifestValue(match[1], (*match.groups(""), "")[1], self.line_at(match.start(1))) for match in matches]

    def describe(self, package: Package, *, name: str, description: str = "") -> None:
        """Fill in the name and description from the first match of each pattern."""
        for found in self.stated(name)[:1]:
            package.name, package.line = found.name, found.line
        for found in self.stated(description)[:1] if description else ():
            package.description, package.description_line = found.name, found.line

    def version(self, tool: str, pattern: str) -> list[ManifestValue]:
        return [ManifestValue(tool, found.name, found.line) for found in self.stated(pattern)[:1]]


def table(data: object, *keys: str) -> dict[str, Any]:
    """A nested mapping, or an empty one where the manifest has something else."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list | dict) else []
