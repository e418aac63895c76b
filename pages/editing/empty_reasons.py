"""Why a page has no text."""

from dataclasses import dataclass

from dashboard.hindsight import Client
from dashboard.hindsight.types import Node, Operation
from pages.editing import page_settings, scope


@dataclass(frozen=True, slots=True)
class EmptyPageDiagnosis:
    scope: scope.Scope
    has_model: bool
    #: The build that is queued or running.
    building: Operation | None
    #: Why the last build failed.
    failure: str


def explain(client: Client, bank: str, node: Node) -> EmptyPageDiagnosis:
    has_model = client.abilities().llm is not False
    failure = ""
    if node.failed_at:
        failures = [entry.error for entry in client.models.history(bank, node.model_id or "") if entry.failed]
        failure = next(filter(None, failures), "Hindsight gave no reason.")
    measured = scope.measure(client, bank, page_settings.read(node.question, node.tags, node.trigger))
    return EmptyPageDiagnosis(measured, has_model, under_way(client, bank, node) if has_model else None, failure)


def under_way(client: Client, bank: str, node: Node) -> Operation | None:
    recent = client.operations.list(bank, kind="refresh_mental_model").items
    return next((each for each in recent if each.model_id == node.model_id and not each.finished), None)
