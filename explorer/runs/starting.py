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
from explorer.git.sources import Source
from explorer.models import Exploration
from explorer.runs.options import Options

KIND = "explore"
MAX_REPOS = 200

#: The fields of a new Exploration. They travel as its job's arguments.
Order = dict[str, Any]


def orders(sources: Sequence[Source], bank: str, options: Options) -> list[Order]:
    """Without a bank, each repo goes to the one that its agents read."""
    made = []
    for source in {source.identity: source for source in sources}.values():
        chosen = bank or source.banks()[0].bank
        if problem := bank_id_problem(chosen):
            raise Problem(problem if bank else f"The agents of {source.name} use the bank “{chosen}”. {problem}")
        repo = {"source": source.location, "identity": source.identity, "name": source.name}
        made.append({**repo, "bank": chosen, "options": options.dump()})
    return together(made)


def together(wanted: list[Order]) -> list[Order]:
    batch = {"batch": uuid.uuid4().hex, "batch_size": len(wanted)} if len(wanted) > 1 else {}
    return [order | batch for order in wanted]


def again(exploration: Exploration) -> Order:
    """The same exploration once more. What an agent has finished is inherited, so this is also how one resumes."""
    repo = {name: getattr(exploration, name) for name in ("source", "identity", "name", "bank")}
    return {**repo, "options": renewed(exploration).dump()}


def renewed(exploration: Exploration) -> Options:
    """One of several repos gets an even share, so that resuming them all renews their caps only once."""
    chosen, size = exploration.chosen, exploration.batch_size
    usd = Decimal(str(chosen.max_usd)) / size
    # Down to the figure that the button shows.
    usd = usd.quantize(Decimal("0.01" if usd >= Decimal("0.1") else "0.0001"), ROUND_DOWN)
    return replace(chosen, fresh=False, max_usd=float(usd), max_tokens=chosen.max_tokens // size)


def publication(dry_run: Exploration) -> Order:
    return {**again(dry_run), "options": replace(dry_run.chosen, dry_run=False).dump(), "publishes_id": dry_run.pk}


def submit(connection: Connection, wanted: Sequence[Order], user: str) -> list[Exploration]:
    """Queues all of them, or none if one of the repos is being explored."""
    with transaction.atomic():
        return [exploration_of(queue.submit(KIND, connection, order, **_fields(order, user))) for order in wanted]


def run_now(connection: Connection, order: Order, on_step: Callable[[str], None]) -> Exploration:
    return exploration_of(queue.run_now(KIND, connection, order, on_step=on_step, **_fields(order, "")))


def exploration_of(job: Job) -> Exploration:
    exploration, made = Exploration.objects.get_or_create(job=job, defaults={"server": job.server, **job.args})
    if made:
        Job.objects.filter(pk=job.pk).update(next_url=reverse("explorer:report", args=[job.pk]))
    return exploration


def _fields(order: Order, user: str) -> dict[str, str]:
    return {"bank": order["bank"], "title": f"Exploring {order['name']}", "user": user, "lock": order["identity"]}
