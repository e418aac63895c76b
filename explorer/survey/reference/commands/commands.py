"""A command or a job, whatever the framework."""

from dataclasses import dataclass, field

from explorer.survey.reference.code import Place, Unresolved


@dataclass
class Command:
    name: str
    at: Place
    defined: Place | None = None  # where the function that runs it is


@dataclass
class Job:
    name: str
    at: Place
    defined: Place | None = None


@dataclass
class Commands:
    commands: list[Command] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    unresolved: list[Unresolved] = field(default_factory=list)
