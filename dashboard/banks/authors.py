"""Who wrote a document, from the marks that the agents' plugins leave on it."""

from dashboard.hindsight.types import Document

DASHBOARD = "hindsight-dashboard"
# The plugins for one agent give their name as the context.
_PLUGINS = {"claude-code", "cline", "codex", "copilot-cli", "cursor", "cursor-cli", "opencode"}


def of(document: Document) -> str:
    """Empty where the document does not say."""
    tagged = [tag.removeprefix("harness:") for tag in document.tags if tag.startswith("harness:")]
    if agent := next(iter(tagged), None) or document.metadata.get("harness") or document.metadata.get("added_by"):
        return str(agent)
    if document.context in _PLUGINS:
        return document.context
    return "git history" if "source:git" in document.tags else ""
