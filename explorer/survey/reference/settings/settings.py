"""A setting, wherever it is read."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from explorer.survey.reference.code import Place, Unresolved


class Use(StrEnum):
    READ = "read"
    FILE = "file"  # set in an example or a settings file
    CONTAINER = "container"  # set in a Compose file or a Dockerfile


class Mention(NamedTuple):
    name: str
    at: Place
    value: str = ""  # the default where it is read, else the value that it is given
    about: str = ""
    use: str = Use.READ
    is_secret: bool = False  # its type says so


@dataclass
class Setting:
    name: str
    is_secret: bool  # if so, no mention has a value
    mentions: list[Mention] = field(default_factory=list)

    @property
    def reads(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.use == Use.READ]

    @property
    def given(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.use != Use.READ]

    @property
    def defaults(self) -> list[str]:
        return list(dict.fromkeys(read.value for read in self.reads if read.value))


@dataclass
class Configuration:
    settings: list[Setting] = field(default_factory=list)
    unresolved: list[Unresolved] = field(default_factory=list)
