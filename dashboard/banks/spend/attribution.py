"""Works out which page each call of a refresh was for. The server's traces do not say.

A call belongs to a refresh that was under way at the time. Where several were, its opening question decides.
"""

import contextlib
from collections import defaultdict
from collections.abc import Collection, Iterable

from dashboard.banks.models import LlmCall, ModelName, OperationRecord
from dashboard.banks.operations import labels
from dashboard.banks.operations.sync import ACTIVE
from dashboard.hindsight import Client, errors
from dashboard.hindsight.traces import question_digest
from dashboard.hindsight.types import Model, Node
from dashboard.mirror.models import BankState

#: For more models than this, one list is cheaper than a call for each.
ONE_BY_ONE = 10


def attribute(client: Client, state: BankState) -> None:
    runs = defaultdict(list)
    for call in LlmCall.objects.filter(state=state, unplaced=True).order_by("at"):
        runs[call.run_id or call.trace_id].append(call)
    refreshes = OperationRecord.objects.filter(state=state, kind=labels.REFRESH).exclude(model_id="")
    under_way = {run: _running_refreshes(state, calls[0]) for run, calls in runs.items()}
    nameless = refreshes.exclude(model_id__in=ModelName.objects.filter(state=state).values("model_id"))
    _fetch_names(client, state, set(nameless.values_list("model_id", flat=True)).union(*under_way.values()))

    for run, calls in runs.items():
        digests = {call.question_digest for call in calls} - {""}
        asking = set(
            ModelName.objects.filter(state=state, question_digest__in=digests).values_list("model_id", flat=True)
        )
        earlier = LlmCall.objects.filter(state=state, run_id=run, at__gt=calls[0].at - labels.STUCK_AFTER)
        placed = set(earlier.exclude(model_id="").values_list("model_id", flat=True))
        choices = [placed, under_way[run] & asking, asking, under_way[run]]
        model_id = next((choice.pop() for choice in choices if len(choice) == 1), "")
        LlmCall.objects.filter(pk__in=[call.pk for call in calls]).update(model_id=model_id, unplaced=False)


def _running_refreshes(state: BankState, call: LlmCall) -> set[str]:
    begun = OperationRecord.objects.filter(state=state, kind=labels.REFRESH, created_at__lte=call.at).exclude(
        model_id=""
    )
    running = begun.filter(updated_at__gte=call.at) | begun.filter(status__in=ACTIVE)
    return set(running.values_list("model_id", flat=True))


def _fetch_names(client: Client, state: BankState, model_ids: Collection[str]) -> None:
    found = []
    if len(model_ids) > ONE_BY_ONE:
        found = [model for model in client.models.list(state.bank, content=True) if model.id in model_ids]
    else:
        for model_id in model_ids:
            with contextlib.suppress(errors.NotFound):
                found.append(client.models.get(state.bank, model_id))
    store_names(state, found)
    deleted = [ModelName(state=state, model_id=model_id, name="A deleted page") for model_id in model_ids]
    ModelName.objects.bulk_create(deleted, ignore_conflicts=True)


def store_names(state: BankState, models: list[Model]) -> None:
    ModelName.objects.bulk_create(
        [
            ModelName(state=state, model_id=m.id, name=m.name, question_digest=question_digest(m.question))
            for m in models
        ],
        update_conflicts=True,
        unique_fields=["state", "model_id"],
        update_fields=["name", "question_digest"],
    )


def follow_renames(state: BankState, pages: Iterable[Node]) -> None:
    stored = names(state)
    for node in pages:
        if stored.get(node.model_id or "", node.name) != node.name:
            ModelName.objects.filter(state=state, model_id=node.model_id).update(name=node.name)


def names(state: BankState) -> dict[str, str]:
    return dict(ModelName.objects.filter(state=state).values_list("model_id", "name"))


def names_of(client: Client, state: BankState, model_ids: set[str]) -> dict[str, str]:
    """Like `names`, but first asks the server for any of these that we have no name for."""
    if unknown := model_ids - names(state).keys():
        _fetch_names(client, state, unknown)
    return names(state)
