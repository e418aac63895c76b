"""Retrying or cancelling many operations."""

from collections.abc import Callable, Sequence

from dashboard.hindsight import Client, errors
from dashboard.text import count

DONE = {"retry": "Queued {} again.", "cancel": "Cancelled {}."}


def apply(
    client: Client, bank: str, action: str, ids: Sequence[str], on_step: Callable[[int], object] = lambda done: None
) -> tuple[str, bool]:
    """Returns a report, and whether every one went through. A refusal does not stop the rest."""
    act = client.operations.retry if action == "retry" else client.operations.cancel
    refusals = []
    for done, operation_id in enumerate(ids):
        on_step(done)
        try:
            act(bank, operation_id)
        except (errors.Conflict, errors.NotFound, errors.Rejected) as error:
            refusals.append(str(error))
    report = DONE[action].format(count(len(ids) - len(refusals), "operation"))
    if refusals:
        report += f" {len(refusals):,} had moved on or gone, and stayed as they were. {refusals[0]}"
    return report, not refusals
