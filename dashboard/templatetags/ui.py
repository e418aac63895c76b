"""The tags and filters that every template may use without loading them."""

from datetime import datetime
from functools import cache
from typing import Any

from django import template
from django.core.paginator import Page
from django.forms import BoundField
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

from dashboard import text
from dashboard.hooks import State
from dashboard.problems import Problem
from dashboard.server import connection

register = template.Library()
register.filter(text.dollars)
register.filter(text.count)

_TONE_ICONS = {
    "ok": "circle-check",
    "warn": "triangle-alert",
    "bad": "circle-x",
    "busy": "loader",
    "off": "circle-dashed",
}


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """A Lucide icon. It is decoration, so put a word beside it. The stylesheet gives the stroke."""
    shapes = lucide(name).partition(">")[2]
    return mark_safe(f'<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">{" ".join(shapes.split())}')


@register.simple_tag
def badge(tone: str, word: str) -> SafeString:
    """A status by colour, icon and word. The tones are ok, warn, bad, busy and off."""
    return format_html('<span class="badge {}">{}{}</span>', tone, icon(_TONE_ICONS[tone]), word)


@register.simple_tag
def state_of(state: State | None) -> SafeString:
    """A state's badge, which leads to the screen that explains it."""
    shown = badge(state.tone, state.label) if state else mark_safe("")
    return format_html('<a class="state" href="{}">{}</a>', state.url, shown) if state and state.url else shown


@register.filter
def since(moment: datetime | None) -> str:
    """Such as "3 hours ago", as plain text."""
    if moment is None:
        return "never"
    seconds = (timezone.now() - moment).total_seconds()
    if abs(seconds) < 5:
        return "just now"
    span = text.span(abs(seconds))
    return f"{span} ago" if seconds > 0 else f"in {span}"


@register.filter
def ago(moment: datetime | None) -> SafeString:
    """`since` in a <time> element that shows the exact moment on hover."""
    if not moment:
        return mark_safe('<span class="muted">never</span>')
    exact = f"{moment:%Y-%m-%d %H:%M:%S %Z}"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), exact, since(moment))


@register.inclusion_tag("shared/_field.html")
def field(bound: BoundField) -> dict[str, Any]:
    """A form field with its label, help and errors."""
    return {"field": bound}


@register.inclusion_tag("shared/_pagination.html", takes_context=True)
def pagination(context: template.Context, page: Page[Any]) -> dict[str, Any]:
    """Such as "51-100 of 230", with links that change only ?page=."""
    return {"request": context["request"], "page": page}


@register.inclusion_tag("server/_chip.html")
def server_chip() -> dict[str, Any]:
    try:
        return {"server": connection.current()}
    except Problem:
        return {"server": None}
