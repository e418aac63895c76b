"""What a request is about, in words for the audit log. Free text is never quoted, since it may hold a secret."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import HttpRequest
from django.urls import ResolverMatch

from dashboard.git import urls
from dashboard.mirror import tree_cache
from dashboard.server import connection

#: The only form fields that are logged as they were sent.
NAMING_FIELDS = ("action", "bank", "folder", "id", "name", "repo", "role", "runner", "template", "username")
#: These are logged when they hold a number.
AMOUNTS = ("usd", "tokens", "max_usd", "max_tokens", "max_facts", "follow_facts")
#: What each argument of a URL names, if it is not a page or a folder.
NOUNS = {
    "memory_id": "fact",
    "document_id": "document",
    "model_id": "model",
    "directive_id": "directive",
    "revision_id": "version",
    "entry_id": "trash entry",
    "run_id": "exploration",
    "placement_id": "explored repo",
    "job_id": "job",
    "user_id": "account",
    "slug": "template",
}
_NUMBER = re.compile(r"\d{0,13}\.?\d{1,6}")


def addressed(match: ResolverMatch) -> list[str]:
    """To be read before the change, which may rename or delete the page."""
    ids = match.kwargs
    named = [f"{noun}: {ids[name]}" for name, noun in NOUNS.items() if name in ids]
    if node_id := ids.get("page_id") or ids.get("node_id"):
        tree = tree_cache.cached(connection.current(), ids.get("bank", ""))
        node = tree.nodes.get(node_id) if tree else None
        named.insert(0, f"{node.kind}: {tree.path(node_id)[-150:]}" if tree and node else f"page: {node_id}")
    return named


def names(request: HttpRequest, known: str) -> list[str]:
    """Those that `known` does not give already."""
    sent = ((name, value) for name in NAMING_FIELDS for value in request.POST.getlist(name)[:5] if value not in known)
    return [f"{name}: {(_without_login(value) if name == 'repo' else value)[:100]}" for name, value in sent]


def amounts(request: HttpRequest) -> list[str]:
    sent = ((name, value.strip()) for name, value in request.POST.dict().items() if name in AMOUNTS)
    return [f"{name}: {value}" for name, value in sent if _NUMBER.fullmatch(value)]


def changed(form: forms.BaseForm, changes: Mapping[str, Any]) -> list[str]:
    """Each field's name, with its new value if that is a number, a switch or one of the choices offered."""
    return [
        f"{name}: {value}"
        if isinstance(value, int | float) or (value and isinstance(form.fields[name], forms.ChoiceField))
        else f"{name} {'cleared' if value in (None, '') else 'changed'}"
        for name, value in changes.items()
    ]


def _without_login(repo: str) -> str:
    return urls.without_credentials(repo).rpartition("@")[2] if not repo.startswith(("/", "~")) else repo
