"""The name and the four tabs above every screen of a repo, or of a bank that stands for none."""

from typing import Any

from django import template
from django.urls import reverse

from dashboard.mirror import bank_list
from dashboard.repos.reports import report_store
from dashboard.server import connection

register = template.Library()

#: For each tab that has parts: the `tab` that a view gives, the part's label and its route.
_PARTS = {
    "Activity": {"learned": ("Learned", "feed:learned"), "questions": ("Questions", "questions:list")},
    "Memory": {
        "memories": ("Memories", "banks:memories"),
        "documents": ("Documents", "banks:documents"),
        "entities": ("Entities", "banks:entities"),
        "models": ("Models", "banks:models"),
        "directives": ("Directives", "banks:directives"),
        "console": ("Console", "search:console"),
        "operations": ("Operations", "banks:operations"),
        "spend": ("Spend", "banks:spend"),
        "settings": ("Settings", "banks:settings"),
    },
}
_SECTIONS = {"pages": "Wiki", "usage": "Activity", "health": "Health"} | {
    tab: section for section, parts in _PARTS.items() for tab in parts
}


@register.filter
def repo_name(bank: str) -> str:
    return report_store.name_of(connection.current(), bank)


@register.inclusion_tag("repos/_tabs.html", takes_context=True)
def repo_tabs(context: template.Context, tab: str, bank: str = "", repo: Any = None) -> dict[str, Any]:
    """Of a bank, or of a stored `RepoReport`, whose bank may not exist yet."""
    server = connection.current()
    if repo:
        name, key = repo["name"] or "Unattributed", repo["key"]
        bank = repo["bank"] if bank_list.with_screens(server, [repo["bank"]]) else ""
    elif only := report_store.only_repo_of(server, bank):
        name, key = only.name, only.key
    else:
        name, key = bank, ""

    def of_bank(route: str) -> str:
        return reverse(route, args=[bank]) if bank else ""

    def of_repo(route: str) -> str:
        return reverse(route, args=[key]) if key else ""

    section = _SECTIONS.get(tab, "")
    tabs = [
        ("Wiki", "book-open", of_bank("pages:bank") or of_repo("repos:wiki")),
        ("Activity", "activity", of_repo("repos:activity") or of_bank("feed:learned")),
        ("Health", "heart-pulse", of_repo("repos:repo") or of_bank("banks:health")),
        ("Memory", "database", of_bank("banks:memories")),
    ]
    parts = [("usage", "Usage", of_repo("repos:activity"))] if section == "Activity" else []
    parts += [(each, label, of_bank(route)) for each, (label, route) in _PARTS.get(section, {}).items()]
    parts = [part for part in parts if part[2] and (part[0] != "questions" or context["can"].edit)]
    return {"name": name, "bank": bank, "is_repo": bool(key), "tabs": tabs, "section": section} | {
        "parts": parts if len(parts) > 1 else [],
        "tab": tab,
    }
