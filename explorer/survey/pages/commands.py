"""Commands and jobs: what can be run from a terminal, and what runs in the background."""

from dashboard.text import count
from explorer.survey.docs.prose import lead
from explorer.survey.pages import topics
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cite_place
from explorer.survey.pages.markup import code, listed, text
from explorer.survey.reference.commands.commands import Command, Flag, Job
from explorer.survey.reference.settings.values import UNKNOWN

MAX_NAMED = 4
MAX_IN_FACT = 30

_UNSCHEDULED = "Where no schedule is given, none was seen: other code may start the job, or schedule it at run time."


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    commands, jobs = analysis.commands.commands, analysis.commands.jobs
    if not commands and not jobs:
        return []
    page = PageBuilder(analysis.inventory.name, topics.COMMANDS)
    page.paragraph(_opening(page.repo, commands, jobs))
    if commands:
        page.heading("Commands")
        rows = ([_title(command), _help(command.help), cite_place(command.at)] for command in commands)
        page.table(["Command", "What it does", "Defined at"], rows)
        page.fact(f"Commands: {listed(map(_title, commands), MAX_IN_FACT)}. {cite_place(commands[0].at)}", 0.6)
    if jobs:
        page.heading("Background and scheduled jobs")
        page.paragraph("" if all(job.schedules for job in jobs) else _UNSCHEDULED)
        page.table(["Job", "Schedule", "Declared with", "Defined at"], map(_job, jobs))
        page.fact(f"Background jobs: {listed(map(_job_title, jobs), MAX_IN_FACT)}. {cite_place(jobs[0].at)}", 0.6)
    for command in commands:
        if command.flags:
            page.heading(f"Flags of {_title(command)}")
            page.table(["Flag or argument", "Default", "What it does", "Defined at"], map(_flag, command.flags))
    page.unresolved(analysis.commands.unresolved)
    return [page]


def _opening(repo: str, commands: list[Command], jobs: list[Job]) -> str:
    fullest = sorted(commands, key=lambda command: (not command.name, command.name.count(" "), -len(command.flags)))
    timed = sorted(jobs, key=lambda job: (not job.name, not job.schedules))
    kinds = {"command": [_title(command) for command in fullest], "background job": list(map(_job_title, timed))}
    parts = [
        f"{count(len(names), noun)} ({listed(names, MAX_NAMED // (1 + all(kinds.values())))})"
        for noun, names in kinds.items()
        if names
    ]
    return f"What can be run in {text(repo)}, with flags and schedules: {listed(parts)}."


def _title(command: Command) -> str:
    return code(command.name) or f"the command in {code('/'.join(command.at.path.split('/')[-2:]))}"


def _help(said: str) -> str:
    return text(lead(" ".join(said.strip().split("\n\n")[0].split()), 80, 240))


def _flag(flag: Flag) -> list[str]:
    return [", ".join(map(code, flag.names)), code(flag.default), _help(flag.help), cite_place(flag.at)]


def _job_title(job: Job) -> str:
    return code(job.name) or f"a function in {code(job.at.path)}"


def _schedule(written: str) -> str:
    return "worked out at run time" if written == UNKNOWN else code(written)


def _job(job: Job) -> list[str]:
    schedules = (_schedule(written) + f" {cite_place(at)}" * (at != job.at) for written, at in job.schedules)
    return [_job_title(job), listed(schedules), code(job.declared_by), cite_place(job.at)]
