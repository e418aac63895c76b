"""The start of an exploring process. Following pays for it at every commit, so it loads only what the job needs."""

import gc
import sys
from importlib import import_module

import django

from dashboard.apps import DashboardConfig


def main() -> None:
    # Imports make many objects and next to no garbage.
    gc.disable()
    # httpx does without its command line, which would load click, rich and pygments.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    # This process shows no screen and runs no other app's job.
    DashboardConfig.discovered = ("receivers",)
    django.setup()
    for module in ("explorer.tasks", "explorer.hooks", "explorer.following.updating"):
        import_module(module)
    from explorer.runs.child_process import child

    gc.freeze()
    gc.enable()
    child()
    # Spares the interpreter a last search for cycles in what is about to be thrown away.
    gc.freeze()
