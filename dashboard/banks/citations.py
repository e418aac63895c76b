"""The way back from memories to the pages that rest on them. The server only knows the way down."""

import contextlib
from dataclasses import dataclass
from itertools import islice

from dashboard.banks.models import BankState, Evidence
from dashboard.banks.spend.topics import ONE_BY_ONE
from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import Memory, Model

MAX_OBSERVATIONS = 5000


@dataclass(frozen=True)
class Uses:
    observations: list[Memory]
    models: list[Model]
    partial: bool  # The bank has more observations than were looked at.


def uses(client: Client, state: BankState, memory_ids: set[str]) -> Uses:
    """The observations drawn from these memories, and the models that cite either."""
    latest = list(islice(client.memories.all(state.bank, type="observation"), MAX_OBSERVATIONS + 1))
    observations = [memory for memory in latest if not memory_ids.isdisjoint(memory.source_ids)]
    wanted = memory_ids | {memory.id for memory in observations}
    models = client.models.list(state.bank)
    _update(client, state, models)
    cited = Evidence.objects.filter(state=state).values_list("model_id", "memory_ids")
    citing = {model_id for model_id, ids in cited.iterator() if not wanted.isdisjoint(ids)}
    return Uses(observations, [model for model in models if model.id in citing], len(latest) > MAX_OBSERVATIONS)


def _update(client: Client, state: BankState, models: list[Model]) -> None:
    held = dict(Evidence.objects.filter(state=state).values_list("model_id", "refreshed_at"))
    outdated = [model.id for model in models if held.get(model.id, "never") != model.refreshed_at]
    whole = []
    if len(outdated) > ONE_BY_ONE:
        whole = client.models.list(state.bank, citations=True)
    else:
        for model_id in outdated:
            with contextlib.suppress(errors.NotFound):
                whole.append(client.models.get(state.bank, model_id))
    Evidence.objects.bulk_create(
        [
            Evidence(state=state, model_id=m.id, refreshed_at=m.refreshed_at, memory_ids=[c.id for c in m.citations])
            for m in whole
        ],
        update_conflicts=True,
        unique_fields=["state", "model_id"],
        update_fields=["refreshed_at", "memory_ids"],
    )
