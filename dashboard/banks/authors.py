"""Who wrote a document or a fact, from the marks that the agents' plugins leave on both."""

from dataclasses import dataclass

from dashboard.hindsight.types import Document, Memory
from dashboard.plugins.catalog import PER_AGENT, agent_label

DASHBOARD = "hindsight-dashboard"
EXPLORER = "explorer"
GIT = "git"
SERVER = "hindsight"
TEMPLATE = "template"
_LABELS = {EXPLORER: "The explorer", GIT: "Git history", SERVER: "Hindsight", TEMPLATE: "A template"}
_BY_TAG = {"source:explorer": EXPLORER, "source:git": GIT}
# The plugins for one agent give its name as the context.
_CONTEXTS = {plugin.agent for plugin in PER_AGENT}


@dataclass(frozen=True, slots=True)
class Author:
    """Each part is empty where nothing says."""

    agent: str = ""
    person: str = ""
    machine: str = ""

    @property
    def label(self) -> str:
        return _LABELS.get(self.agent) or agent_label(self.agent)


def of(source: Document | Memory) -> Author:
    if isinstance(source, Memory) and source.type == "observation":
        return Author(SERVER)  # It has the tags of its facts, but nobody said it.
    agent = next((agent for tag, agent in _BY_TAG.items() if tag in source.tags), "")
    if agent == GIT:
        return Author(GIT, _field(source, "author"))  # Its `user` is whoever's plugin happened to read the log.
    agent = agent or _mark(source, "harness") or _field(source, "added_by")
    agent = agent or (source.context if source.context in _CONTEXTS else "")
    return Author(agent, _mark(source, "user"), _mark(source, "machine"))


def is_conversation(source: Document | Memory) -> bool:
    has_session = _field(source, "session_id") or _field(source, "task_id")
    return bool(has_session) or "source:chat" in source.tags or source.context in _CONTEXTS


def _mark(source: Document | Memory, name: str) -> str:
    """From a tag such as `user:NAME`, or else from the metadata."""
    tagged = (tag.removeprefix(f"{name}:").strip() for tag in source.tags if tag.startswith(f"{name}:"))
    return next(filter(None, tagged), "") or _field(source, name)


def _field(source: Document | Memory, name: str) -> str:
    value = source.metadata.get(name)
    return value.strip() if isinstance(value, str) else ""
