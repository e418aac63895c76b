"""Background jobs, and when they run.

Rules give the kind `job` for what is defined as one and `schedule` or `enqueue` for what sets one going. Captures are
`@name`, `@runs` for a function elsewhere, `@schedule` and `@by`, and `method` names those that do a class's work.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from explorer.survey.reference.code import Code, Place
from explorer.survey.reference.commands.commands import Job
from explorer.survey.reference.commands.tree import definition, own_definition
from explorer.survey.reference.settings.values import default_of
from explorer.survey.reference.yaml_entries import entries
from explorer.survey.rules.matches import NOTHING, Expression, Kind, Match

_TRIGGER = re.compile(r"trigger|seconds?|minutes?|hours?|days?|weeks?|day_of_week|month|run_date")
_FREQUENCY = re.compile(r"cron|every\w*|hourly\w*|daily\w*|twice\w*|week\w*|month\w*|quarterly\w*|yearly\w*|at|\w+days")
_SCHEDULE_FILE = r"(recurring|schedule|sidekiq\w*)\.ya?ml"


def read_jobs(code: Code) -> list[Job]:
    jobs = {(match.path, match.start): _job(code, match) for match in code.matches.of("commands", "job")}
    found = list(jobs.values())
    by_name: dict[str, list[Job]] = defaultdict(list)
    for job in found:
        by_name[_last_word(job.name)].append(job)
    scheduled = (_job(code, match) for match in code.matches.of("commands", "schedule"))
    enqueued = (_job(code, match) for match in code.matches.of("commands", "enqueue"))
    for job in [*scheduled, *(job for job in enqueued if job.defined), *_in_files(code)]:
        same = [one for one in by_name[_last_word(job.name)] if _is_same_name(one.name, job.name)]
        if job.name and len(same) == 1 and job.defined in (None, same[0].defined):
            same[0].schedules += [one for one in job.schedules if one[0] not in dict(same[0].schedules)]
        else:
            found.append(job)
            by_name[_last_word(job.name)].append(job)
    return found


def _job(code: Code, match: Match) -> Job:
    name, runs, at = match.get("name"), match.get("runs"), Place(match.path, match.line)
    schedule, by = _written(code, match, match.get("schedule")), match.get("by").text
    if arguments := match.get("arguments"):  # APScheduler
        runs = arguments.get("func", 0)
        parts = [*arguments.positional[1:2], *(item for item in arguments.items if _TRIGGER.fullmatch(item.key))]
        schedule = ", ".join(_call(code, match, part) for part in parts)
    if chain := match.get("chain"):  # Laravel
        first, *links = chain.chain
        runs, by = first.get(0), first.text
        schedule = ", ".join(_call(code, match, link) for link in links if _FREQUENCY.fullmatch(link.name))
    if match.kind == "job" and not runs:
        defined: Place | None = own_definition(code, match, match.get("method").text)
        title = ".".join([*match.scope, name.text]).replace(".", "::" if match.path.endswith(".rb") else ".")
    else:
        defined = definition(code, match, runs)
        named = name or match.get("queue") or (runs if runs.kind != Kind.FUNCTION else NOTHING)
        title = code.names.text(match.path, named, match.scope) or _plain(named)
    return Job(title, at, defined, by, [(schedule, at)] if schedule else [])


def _plain(value: Expression) -> str:
    if value.kind == Kind.CALL and value.get(0).string:
        return f"{value.text}({value.get(0).text})"
    return re.sub(r"^(this|self)\.|\.(class|bind)$", "", value.text) if value.kind in (Kind.NAME, Kind.CALL) else ""


def _written(code: Code, match: Match, value: Expression) -> str:
    if value.kind == Kind.OTHER:
        return value.text[1:-1].strip() if value.text.startswith("(") and value.text.endswith(")") else value.text
    return default_of(code, match, value)


def _call(code: Code, match: Match, value: Expression) -> str:
    keyword = f"{value.key}=" * bool(value.key)
    if value.kind != Kind.CALL:
        return keyword + _written(code, match, value)
    return f"{keyword}{value.text}({', '.join(_call(code, match, item) for item in value.items)})"


def _in_files(code: Code) -> Iterator[Job]:
    """The schedules of Solid Queue, sidekiq-cron and sidekiq-scheduler."""
    for path in code.inventory.near_top(_SCHEDULE_FILE, "config"):
        for name, schedule, line in code.matches.cached(path, "schedules", _schedules):
            yield Job(name, Place(path, line), schedules=[(schedule, Place(path, line))])


def _schedules(text: str) -> list[tuple[str, str, int]]:
    values = {keys: (value, line) for keys, value, line in entries(re.sub(r"<%[^\n%]*+%>", "…", text))}
    found = []
    for keys, (schedule, line) in values.items():
        if len(keys) > 1 and keys[-1] in ("schedule", "cron", "every", "interval"):
            stated = values.get((*keys[:-1], "class")) or values.get((*keys[:-1], "command"))
            found.append((stated[0] if stated else keys[-2], schedule, line))
    return found


def _is_same_name(one: str, other: str) -> bool:
    """Either may be qualified, as `shop.tasks.restock`."""
    shorter, longer = sorted((f".{name}".replace("::", ".") for name in (one, other)), key=len)
    return longer.endswith(shorter)


def _last_word(name: str) -> str:
    return re.split(r"\.|::", name)[-1]
