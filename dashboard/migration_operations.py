"""Migration operations that rename a model or move it to another app. Its table keeps its name and its rows."""

from typing import Any

from django.db import migrations
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ModelState, ProjectState


def renamed(old: str, new: str, *, table: str) -> list[Operation]:
    return [state_only(migrations.AlterModelTable(old, table), migrations.RenameModel(old, new))]


def state_only(*operations: Operation) -> Operation:
    return migrations.SeparateDatabaseAndState(state_operations=operations)


class AdoptModel(Operation):
    """Declares another app's model in this one, as it stands. That app's next migration deletes it from its state."""

    def __init__(self, app: str, old: str, new: str) -> None:
        self.app, self.old, self.new = app, old.lower(), new

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        model = state.models[self.app, self.old].clone()
        options = model.options | {"db_table": f"{self.app}_{self.old}"}
        state.add_model(ModelState(app_label, self.new, [(n, f.clone()) for n, f in model.fields.items()], options))

    def database_forwards(self, *_: Any) -> None:
        """The table exists."""

    def database_backwards(self, *_: Any) -> None:
        """The other app still has it."""
