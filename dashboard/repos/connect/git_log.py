"""Keeping the unified plugin's git-log document current on a server without a model, where that costs nothing."""

from collections.abc import Sequence
from pathlib import Path

from dashboard.git import commit_log
from dashboard.git.checkouts import Checkout, checkout_of
from dashboard.git.repository import as_text, locate
from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import Document, Note
from dashboard.mirror.changes import invalidate
from dashboard.plugins import versions
from dashboard.plugins.catalog import UNIFIED
from dashboard.plugins.files import count_of
from dashboard.plugins.machine import Machine
from dashboard.plugins.settings import Setup, load_setup
from dashboard.repos.plugin_rules import bank_ids
from dashboard.server import extraction
from dashboard.server.connection import Connection

#: The unified plugin's default `seedLimit`.
DEFAULT_COMMITS = 300


def store(
    connection: Connection, bank: str, folder: Path, commit: str, exclude: Sequence[str], *, force: bool = False
) -> None:
    """Stores the log up to `commit`, a full hash, under the plugin's own id and tags, and returns once it is there.

    `force` is for changed exclusions: it also rewrites a log that reaches the commit, or that the plugin keeps.
    """
    client, machine = connection.client, Machine.at()
    if client.abilities().llm is not False:
        return
    checkout = _checkout(folder, machine)
    setup = bank_ids.setup_in(load_setup(machine, UNIFIED), checkout, bank)
    if setup.values.get("gitIngest") == "none":
        return
    name = as_text(checkout.main_worktree.name)
    document_id, context, head_tag = f"gitlog:{name}", f"Git log of {name}", f"gitlog-head:{commit}"
    stored = _stored(client, bank, document_id)
    if stored and not force and (head_tag in stored.tags or (stored.context != context and _plugin_keeps_log(setup))):
        return
    limit = count_of(setup.values.get("seedLimit")) or DEFAULT_COMMITS
    if text := commit_log.read(folder, commit, limit, exclude, earlier=(stored and stored.text) or ""):
        # The server compares the chunks with those that it has, and embeds only the ones that differ.
        tags = ["source:git", "source:git-log", head_tag]
        note = Note(text, document_id, context, tags, strategy=extraction.strategy_for(client, bank))
        client.memories.retain_now(bank, [note])
    elif stored:
        client.documents.delete(bank, document_id)
    invalidate(connection, bank)


def _checkout(folder: Path, machine: Machine) -> Checkout:
    """No agent works in a bare repo, so that stands for a clone of the same name."""
    repo = locate(folder)
    return Checkout(Path(repo.name)) if repo.root == repo.common_dir else checkout_of(folder, machine)


def _stored(client: Client, bank: str, document_id: str) -> Document | None:
    try:
        return client.documents.get(bank, document_id)
    except errors.NotFound:
        return None


def _plugin_keeps_log(setup: Setup) -> bool:
    """It writes the log in a form of its own, so taking turns with it would embed all of it each time."""
    return (
        versions.has_model_free_settings(versions.unified_version(setup.machine))
        and setup.values.get("retainExtractionMode") == extraction.CHUNKS
        and setup.values.get("autoSeed") is not False
        and not setup.values.get("disabled")
    )
