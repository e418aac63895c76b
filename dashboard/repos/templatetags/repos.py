"""Words and small drawings for the Repos screens."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst

from dashboard.plugins.catalog import AGENT_LABELS
from dashboard.repos.diagnosis.findings import MODEL_BUTTON
from dashboard.repos.reports.activity_totals import MEASURES, Activity, AgentTotals, Amounts, Source, add_up
from dashboard.repos.views import activity as activity_views
from dashboard.templatetags.ui import badge
from dashboard.text import count

register = template.Library()

_TONES = {"failing": "bad", "unconfirmed": "warn", "unknown": "off", "waiting": "busy", "healthy": "ok", "off": "off"}
_TONES["quiet"] = "warn"
_LINKS = {
    "installed": "Hook installed",
    "fired": "Hook fired",
    "accepted": "Retain accepted",
    "stored": "Document stored",
    "extracted": "Facts extracted",
    "pages": "Pages refreshed",
    "given": "Memory given",
    "consulted": "Pages searched or read",
    "credited": "Memory credited",
}
_STATES = {
    "proven": ("ok", "Yes"),
    "broken": ("bad", "No"),
    "waiting": ("busy", "Not yet"),
    "earlier": ("off", "Earlier"),
    "off": ("off", "Off"),
    "unknown": ("off", "Unknown"),
    "absent": ("off", "No"),
    "unmeasured": ("off", "Not measured"),
}
_GIT = {"synced": "In sync", "differs": "At another commit", "missing": "Missing", "off": "Off", "stored": "Stored"}
_GIT_ADVICE = {
    "behind": "The next session catches up.",
    "differs": "The next session replaces it.",
    "missing": "The bank has no git log of this repo. A session with the unified plugin stores one.",
    "stored": "There is no git data here to compare it with.",
}
_WARNINGS = {
    "untagged": "untagged documents at risk",
    "deleted": "documents deleted",
    "collision": "banks collide",
    "shared": "shared bank",
    "split": "split memory",
    "double": "retained twice",
    "short": "short sessions are lost",
    "mcp": "tools use another bank",
    "pages": "pages fail to refresh",
    "template": "a typo in the bank's pattern",
    "unread": "explored pages are not read",
    "rebuild": "explored pages at risk",
    "survey": "a paid survey will start",
}


@register.filter
def with_code(text: str) -> SafeString:
    """Escapes a diagnosis, and marks up what it has in backticks."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.inclusion_tag("repos/_fix_links.html")
def fix_links(buttons: Sequence[str], *place: object) -> dict[str, object]:
    """Links to the screens that do what a fix says. `place` makes their ids unique.

    A report from an earlier release has no buttons until the next scan.
    """
    return {
        "agents": {agent: AGENT_LABELS[agent] for agent in buttons if agent in AGENT_LABELS}.items(),
        "offers_model": MODEL_BUTTON in buttons,
        "place": "-".join(map(str, place)),
    }


@register.filter
def first_sentence(text: str) -> str:
    return re.split(r"(?<=\.) (?=[A-Z])", text, maxsplit=1)[0]


@register.simple_tag
def verdict_badge(verdict: str) -> SafeString:
    return badge(_TONES[verdict], verdict.capitalize())


@register.simple_tag
def verdict_cells(verdicts: Sequence[str]) -> SafeString:
    """A row of the team's grid, in which a loop in the template would take most of the time."""
    cells = {verdict: format_html("<td>{}</td>", verdict_badge(verdict)) for verdict in set(verdicts) - {""}}
    return mark_safe("".join(cells.get(verdict, '<td class="muted">–</td>') for verdict in verdicts))


@register.filter
def agent_names(repo: Mapping[str, Any]) -> str:
    names = [agent["label"] for agent in repo["agents"]] + ["other machines"] * bool(repo.get("team"))
    return capfirst(", ".join(dict.fromkeys(names)))


@register.filter
def link_name(link: str) -> str:
    return _LINKS[link]


@register.simple_tag
def link_badge(state: str) -> SafeString:
    return badge(*_STATES[state])


@register.filter
def git_words(git: Mapping[str, Any]) -> str:
    return f"{count(git['behind'], 'commit')} behind" if git["state"] == "behind" else _GIT.get(git["state"], "")


@register.filter
def git_advice(git: Mapping[str, Any]) -> str:
    return _GIT_ADVICE.get(git["state"], "")


@register.filter
def survey_words(repo: Mapping[str, Any]) -> str:
    """The plugin's survey, or else our exploration."""
    status = repo["exploration"]["status"] if repo["exploration"] else ""
    return str(repo["survey"].capitalize() or ("Explored" if status == "done" else status.capitalize()))


@register.filter
def recall_words(outcome: str) -> str:
    return {"ok": "Gave memories", "empty": "Found nothing"}.get(outcome, "Failed")


@register.filter
def kinds(warnings: Sequence[Mapping[str, str]]) -> str:
    return ", ".join(dict.fromkeys(_WARNINGS[warning["kind"]] for warning in warnings)).capitalize()


@register.simple_tag
def repo_activity(repo: dict[str, Any]) -> Activity:
    return activity_views.activity_of(repo)


@register.simple_tag
def agent_activity(agent: Mapping[str, Any]) -> AgentTotals:
    return add_up([Source.of(agent)], timezone.now().date()).agents[0]


@register.simple_tag
def activity_totals(activity: Activity) -> SafeString:
    items = format_html_join("", '<div><dt>{}</dt><dd class="{}">{}</dd></div>', _labelled(activity.totals))
    return format_html('<dl class="repos-totals">{}</dl>', items)


@register.simple_tag
def amount_cells(amounts: Amounts) -> SafeString:
    return format_html_join("", '<td data-label="{}" class="number {}">{}</td>', _labelled(amounts))


def _labelled(amounts: Amounts) -> list[tuple[str, str, str]]:
    return [(MEASURES[name], "muted" * (amount.value is None), str(amount)) for name, amount in amounts.items()]


@register.filter
def source_name(source: Source) -> str:
    return " · ".join(filter(None, (source.label, source.person, source.machine)))


@register.simple_tag
def fortnight(days: Sequence[Mapping[str, Any]]) -> SafeString:
    """A bar for each day, as high as the day was busy: failures on top, then retains, then recalls."""
    columns = ("recalls", "retains", "failures")
    highest = max([4, *(sum(day[column] for column in columns) for day in days)])
    bars = []
    for index, day in enumerate(days):
        top = 23.0
        for column in filter(day.get, columns):
            height = max(day[column] / highest * 17, 2)
            top -= height
            bars.append((column, index * 6, f"{top:.1f}", f"{height:.1f}"))
    totals = ", ".join(count(sum(day[column] for day in days), column[:-1]) for column in columns)
    return format_html(
        '<svg class="repos-days" viewBox="0 0 83 24" preserveAspectRatio="none" role="img"><title>Last 14 days: {}'
        '</title><path d="M0 23.5h83"/>{}</svg>',
        totals,
        format_html_join("", '<rect class="{}" x="{}" y="{}" width="5" height="{}"/>', bars),
    )
