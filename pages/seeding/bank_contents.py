"""What a bank holds now, read in a number of calls that does not depend on its pages."""

from dataclasses import dataclass, field
from typing import Any

from dashboard.hindsight import Client
from dashboard.hindsight.types import Directive, Model, Node
from dashboard.mirror.tree_cache import STAGED_PREFIX


@dataclass(frozen=True)
class ExistingContents:
    exists: bool = False
    #: The settings that the bank itself has, and those together with the server's defaults.
    overrides: dict[str, Any] = field(default_factory=dict)
    effective: dict[str, Any] = field(default_factory=dict)
    directives: list[Directive] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    #: By id, with their text, including those behind pages.
    models: dict[str, Model] = field(default_factory=dict)

    def model_of(self, node: Node) -> Model | None:
        return self.models.get(node.model_id or "")


def read(client: Client, bank: str) -> ExistingContents:
    if not client.banks.exists(bank):
        return ExistingContents()
    if client.abilities().bank_config:
        config = client.banks.config(bank)
        overrides, effective = config.overrides, config.effective
    else:
        stored = client.banks.export_template(bank).get("bank") or {}
        overrides = effective = {key: value for key, value in stored.items() if value is not None}
    listed, tree = client.models.list(bank, content=True), client.knowledge.tree(bank)
    # A save that is under way has a staged copy in the tree, which is no page of the bank's.
    staged = {node.model_id for node in tree if node.id.startswith(STAGED_PREFIX)}
    nodes = [node for node in tree if not node.id.startswith(STAGED_PREFIX)]
    models = {model.id: model for model in listed if model.id not in staged}
    for node in nodes:
        # A page that the list lacks must not pass for an empty one.
        if node.model_id and node.model_id not in models:
            models[node.model_id] = client.models.get(bank, node.model_id)
    return ExistingContents(True, overrides, effective, client.directives.list(bank), nodes, models)
