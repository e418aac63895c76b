"""Starting explorations, from a screen or from the command."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Decimal
from typing import Any

from django.db import transaction
from django.urls import reverse

from dashboard.hindsight.addresses import bank_id_problem
from dashboard.jobs import queue
from dashboard.jobs.models import Job
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from explorer.git.sources import RepoSource
from explorer.models import Exploration
from explorer.runs import remembered
from explorer.runs.options import STATIC, Options

KIND = "explore"
MAX_REPOS = 200
#: A job's argument: a command runs it, so there may be no worker to take it from the queue.
FOREGROUND = "foreground"

#: A job's arguments: the fields of its new Exploration, the two that `remembered` reads, and FOREGROUND.
JobArgs = dict[str, Any]


def args_for(sources: Sequence[RepoSource], bank: str, options: Options) -> list[JobArgs]:
    """Without a bank, each repo goes to the one that its agents read."""
    made = []
    for source in {source.identity: source for source in sources}.values():
        chosen = bank or source.banks()[0].bank
        if problem := bank_id_problem(chosen):
            raise Problem(problem if bank else f"The agents of {source.name} use the bank “{chosen}”. {problem}")
        repo = {"source": source.location, "identity": source.identity, "name": source.name}
        made.append({**repo, "bank": chosen, "path": options.path, "options": options.dump()})
    return as_batch(made)


def as_batch(wanted: list[JobArgs]) -> list[JobArgs]:
    batch = {"batch": uuid.uuid4().hex, "batch_size": len(wanted)} if len(wanted) > 1 else {}
    return [job_args | batch for job_args in wanted]


def with_caps(job_args: JobArgs, usd: float, tokens: int) -> JobArgs:
    """Caps for this run alone. The repo goes on remembering its own."""
    options = job_args["options"]
    own = {name: options[name] for name in ("max_usd", "max_tokens")}
    caps = {"max_usd": usd, "max_tokens": tokens}
    return job_args if caps == own else {**job_args, "options": options | caps, remembered.OWN_CAPS: own}


def args_to_repeat(exploration: Exploration) -> JobArgs:
    """The same exploration once more. What an agent has finished is inherited, so this is also how one resumes."""
    job_args = _carried(exploration, exploration.server, fresh=False)
    return with_caps(job_args, *_share(exploration, Options.load(job_args["options"])))


def args_to_use_findings(exploration: Exploration) -> JobArgs:
    """A run that works in what a stopped agent had found, and spends nothing."""
    if exploration.chosen.dry_run:
        # Only an agent's run inherits from a dry run, and with these caps the agent is never started.
        return with_caps(_carried(exploration, exploration.server, fresh=False), 0, 0)
    return _carried(exploration, exploration.server, fresh=False, runner=STATIC, model="", focus="", language="")


def args_to_publish(dry_run: Exploration, server: str = "") -> JobArgs:
    return {**_carried(dry_run, server or dry_run.server, dry_run=False), "publishes_id": dry_run.pk}


def _carried(exploration: Exploration, server: str, **changes: Any) -> JobArgs:
    memory = remembered.recall_for(server, exploration)
    options = replace(remembered.carried(exploration, memory), **changes)
    repo = {name: getattr(exploration, name) for name in ("source", "identity", "name", "bank", "path")}
    return {**repo, "options": options.dump(), remembered.BEFORE: memory.options.dump()}


def _share(exploration: Exploration, now: Options) -> tuple[float, int]:
    """One of several repos gets an even share, so that resuming them all renews their caps only once."""
    chosen, size = exploration.chosen, exploration.batch_size
    if not (chosen.max_usd or chosen.max_tokens):
        chosen = remembered.own_options(exploration)
    usd = Decimal(str(chosen.max_usd)) / size
    # Down to the figure that the button shows.
    usd = usd.quantize(Decimal("0.01" if usd >= Decimal("0.1") else "0.0001"), ROUND_DOWN)
    return min(float(usd), now.max_usd), min(chosen.max_tokens // size, now.max_tokens)


def submit(connection: Connection, wanted: Sequence[JobArgs], user: str) -> list[Exploration]:
    """Queues all of them, or none if one of the repos is being explored."""
    with transaction.atomic():
        return [
            exploration_of(queue.submit(KIND, connection, job_args, **_fields(job_args, user))) for job_args in wanted
        ]


def run_now(connection: Connection, job_args: JobArgs, on_step: Callable[[str], None] | None = None) -> Exploration:
    job_args = job_args | {FOREGROUND: True}
    return exploration_of(queue.run_now(KIND, connection, job_args, on_step=on_step, **_fields(job_args, "")))


def exploration_of(job: Job) -> Exploration:
    others = (remembered.BEFORE, remembered.OWN_CAPS, FOREGROUND)
    fields = {name: value for name, value in job.args.items() if name not in others}
    exploration, made = Exploration.objects.get_or_create(job=job, defaults={"server": job.server, **fields})
    if made:
        Job.objects.filter(pk=job.pk).update(next_url=reverse("explorer:report", args=[job.pk]))
    return exploration


def _fields(job_args: JobArgs, user: str) -> dict[str, str]:
    return {
        "bank": job_args["bank"],
        "title": f"Exploring {job_args['name']}",
        "user": user,
        "lock": job_args["identity"],
    }
