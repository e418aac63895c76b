"""Finds the observations and pages that cite a memory. The server only gives the sources of each."""

import contextlib
from dataclasses import dataclass
from itertools import islice

from dashboard.banks.models import ModelSources
from dashboard.banks.spend.attribution import ONE_BY_ONE
from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import Memory, Model
from dashboard.mirror.models import BankState

MAX_OBSERVATIONS = 5000
#: Where the list of observations leaves out their sources, as on old servers, each takes a call.
MAX_ONE_BY_ONE = 100


@dataclass(frozen=True)
class Uses:
    observations: list[Memory]
    models: list[Model]
    looked_at: int  # How many observations, if the bank has more than that; else 0.


def uses(client: Client, state: BankState, memory_ids: set[str]) -> Uses:
    """The observations drawn from these memories, and the models that cite either."""
    latest = list(islice(client.memories.all(state.bank, type="observation"), MAX_OBSERVATIONS + 1))
    looked_at = latest[:MAX_OBSERVATIONS]
    if not any(memory.source_ids for memory in latest):
        looked_at = [client.memories.get(state.bank, memory.id) for memory in latest[:MAX_ONE_BY_ONE]]
    observations = [memory for memory in looked_at if not memory_ids.isdisjoint(memory.source_ids)]
    wanted = memory_ids | {memory.id for memory in observations}
    models = client.models.list(state.bank)
    _refresh_cache(client, state, models)
    cited = ModelSources.objects.filter(state=state).values_list("model_id", "memory_ids")
    citing = {model_id for model_id, ids in cited.iterator() if not wanted.isdisjoint(ids)}
    cut_at = len(looked_at) if len(looked_at) < len(latest) else 0
    return Uses(observations, [model for model in models if model.id in citing], cut_at)


def _refresh_cache(client: Client, state: BankState, models: list[Model]) -> None:
    cached = dict(ModelSources.objects.filter(state=state).values_list("model_id", "refreshed_at"))
    outdated = [model.id for model in models if cached.get(model.id, "never") != model.refreshed_at]
    fetched = []
    if len(outdated) > ONE_BY_ONE:
        fetched = client.models.list(state.bank, citations=True)
    else:
        for model_id in outdated:
            with contextlib.suppress(errors.NotFound):
                fetched.append(client.models.get(state.bank, model_id))
    ModelSources.objects.bulk_create(
        [
            ModelSources(
                state=state, model_id=m.id, refreshed_at=m.refreshed_at, memory_ids=[c.id for c in m.citations]
            )
            for m in fetched
        ],
        update_conflicts=True,
        unique_fields=["state", "model_id"],
        update_fields=["refreshed_at", "memory_ids", "lost"],
    )
