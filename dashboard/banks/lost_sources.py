"""Pages that cite a memory which was invalidated or deleted here.

The server counts such a model as stale when it is read by itself, but not in the tree, from which our screens draw.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from dashboard.banks import citations
from dashboard.banks.models import ModelSources
from dashboard.hindsight import errors
from dashboard.hooks import State
from dashboard.mirror import bank_list, tree_cache
from dashboard.server.connection import Connection

LOST = State("warn", "Stale: a source is gone", word="stale")


@contextmanager
def tracking(connection: Connection, bank: str, memory_ids: set[str]) -> Iterator[None]:
    """Around a change to these memories. What cites them is found first, since their observations go with them."""
    client, state = connection.client, bank_list.state(connection, bank)
    citing = {model.id for model in citations.uses(client, state, memory_ids).models}
    yield
    sources = ModelSources.objects.filter(state=state)
    for model_id in citing.union(sources.filter(lost=True).values_list("model_id", flat=True)):
        with suppress(errors.NotFound):
            sources.filter(model_id=model_id).update(lost=client.models.get(bank, model_id).is_stale)


def check_imported(connection: Connection, bank: str, model_ids: Iterable[str]) -> None:
    """For pages that were just imported with sources, which may have gone while the page was not there."""
    models = [connection.client.models.get(bank, model_id) for model_id in model_ids]
    if not (stale := [model for model in models if model.is_stale]):
        return
    state = bank_list.state(connection, bank)
    behind = {node.model_id for node in tree_cache.get(connection, bank, max_age=0).pages if node.is_stale}
    for model in stale:
        cited = {"refreshed_at": model.refreshed_at, "memory_ids": [each.id for each in model.citations]}
        defaults = cited | {"lost": model.id not in behind}
        ModelSources.objects.update_or_create(state=state, model_id=model.id, defaults=defaults)


def page_states(connection: Connection, bank: str) -> Iterator[tuple[str, State]]:
    """A refresh or an edit ends it."""
    marked = ModelSources.objects.filter(state__server=connection.key, state__bank=bank, lost=True)
    if (lost := set(marked.values_list("model_id", "refreshed_at"))) and (tree := tree_cache.cached(connection, bank)):
        yield from ((node.id, LOST) for node in tree.pages if (node.model_id, node.updated_at) in lost)
