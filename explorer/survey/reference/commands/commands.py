"""A command or a job, whatever the framework."""

from dataclasses import dataclass, field

from explorer.survey.reference.code import Place, Unresolved


@dataclass
class Flag:
    names: list[str]  # as they are typed. That of an argument is in angle brackets
    at: Place
    help: str = ""
    default: str = ""


@dataclass(eq=False)
class Command:
    name: str  # as it is typed. Empty for a program whose name is not stated
    at: Place
    defined: Place | None = None  # where the function that runs it is
    help: str = ""
    flags: list[Flag] = field(default_factory=list)
    parent: "Command | None" = field(default=None, repr=False)


@dataclass
class Job:
    name: str
    at: Place
    defined: Place | None = None
    declared_by: str = ""  # the decorator, base class or call
    schedules: list[tuple[str, Place]] = field(default_factory=list)  # each as it is written


@dataclass
class Commands:
    commands: list[Command] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    unresolved: list[Unresolved] = field(default_factory=list)
