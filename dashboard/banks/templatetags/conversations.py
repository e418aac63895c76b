"""Draws a transcript, or a fact that is a piece of one, as a conversation."""

from collections.abc import Iterable
from typing import Any

from django import template

from dashboard.banks import authors, transcripts
from dashboard.hindsight.types import Document, Memory

register = template.Library()

PREVIEW_TURNS = 3
TURN_LENGTH = 20_000


@register.filter
def turns_of(text: str, source: Document | Memory) -> list[transcripts.Turn]:
    return transcripts.read(text, from_agent=authors.is_conversation(source))


@register.inclusion_tag("banks/_conversation.html")
def conversation(turns: Iterable[transcripts.Turn], source: Document | Memory) -> dict[str, Any]:
    rows = [(turn, _speaker(turn, source), "\n".join(turn.tools)) for turn in turns]
    return {"rows": rows, "limit": TURN_LENGTH}


@register.inclusion_tag("banks/_preview.html")
def preview(memory: Memory) -> dict[str, Any]:
    """The start of a memory, for a row of a list."""
    turns = turns_of(memory.text, memory)
    spoken = [(_speaker(turn, memory), turn.text) for turn in turns if turn.text and turn.role != "system"]
    tools = [tool for turn in turns for tool in turn.tools]
    lines = spoken or [("Tools", tool) for tool in tools] or [(_speaker(turn, memory), turn.text) for turn in turns]
    return {"memory": memory, "lines": lines[:PREVIEW_TURNS], "more": len(lines[PREVIEW_TURNS:])}


def _speaker(turn: transcripts.Turn, source: Document | Memory) -> str:
    author = authors.of(source) if authors.is_conversation(source) else authors.Author()
    return {"user": author.person, "assistant": author.label}.get(turn.role) or turn.role.capitalize()
