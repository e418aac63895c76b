"""Sharing one cap among repos. Each takes an even share of what is left when it starts, so savings pass on."""

from dashboard.jobs import leases
from dashboard.jobs.models import Job
from dashboard.problems import Problem
from explorer.models import Exploration


def allot(exploration: Exploration) -> tuple[float, int]:
    """The dollars and tokens that this exploration may spend."""
    usd, tokens = exploration.chosen.max_usd, exploration.chosen.max_tokens
    if not exploration.batch:
        return usd, tokens
    with leases.hold(f"batch {exploration.batch}", 30, wait=60) as held:
        if not held:
            raise Problem("The shared cap could not be read. Resume this exploration.")
        others = Exploration.objects.filter(batch=exploration.batch).exclude(pk=exploration.pk)
        waiting = exploration.batch_size
        for other in others.select_related("job").defer(*Exploration.BULKY):
            if other.allotment or not other.job.active:
                taken_usd, taken_tokens = _taken(other)
                usd, tokens, waiting = usd - taken_usd, tokens - taken_tokens, waiting - 1
        share = max(usd, 0) / waiting, max(tokens, 0) // waiting
        Exploration.objects.filter(pk=exploration.pk).update(allotment=share)
    return share


def _taken(other: Exploration) -> tuple[float, int]:
    """A share stays set aside while its true spend is not known."""
    spent = other.spent
    if other.allotment and (other.job.active or other.job.status == Job.Status.INTERRUPTED or spent.cut_off):
        return max(other.allotment[0], spent.usd), max(other.allotment[1], spent.tokens)
    return spent.usd, spent.tokens
