"""A setting, wherever it is read."""

from dataclasses import dataclass, field

from explorer.survey.reference.code import Unresolved


@dataclass
class Setting:
    name: str


@dataclass
class Configuration:
    settings: list[Setting] = field(default_factory=list)
    unresolved: list[Unresolved] = field(default_factory=list)
