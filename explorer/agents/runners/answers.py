"""The JSON in which an agent reports its findings. Nothing here is trusted yet: `explorer.agents.claims` checks it."""

import json
import re
from dataclasses import dataclass
from typing import Any

PAGES = ("components", "concepts", "conventions", "decisions", "initiatives")
MAX_MESSAGE_CHARACTERS = 1_000_000
MAX_OPENINGS = 200

_OPENING = re.compile(r'\{\s*"(?:claims|not_covered|finished)"\s*:')


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    # Providers' strict modes want every property required and no others allowed.
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_EVIDENCE = _object(
    path={"type": "string", "description": "File path from the repository's root; empty when citing a commit"},
    start_line={"type": "integer", "description": "First line, from 1; 0 when citing a commit"},
    end_line={"type": "integer", "description": "Last line; 0 when citing a commit"},
    commit={"type": "string", "description": "Commit hash; empty when citing a file"},
    quote={"type": "string", "description": "A few words copied exactly from those lines or that commit's message"},
)
_CLAIM = _object(
    page={"type": "string", "enum": list(PAGES)},
    title={"type": "string", "description": "The subject, in two to six words"},
    text={"type": "string", "description": "One to three plain sentences"},
    evidence={"type": "array", "items": _EVIDENCE},
)
SCHEMA = _object(
    claims={"type": "array", "items": _CLAIM},
    not_covered={"type": "array", "items": {"type": "string"}, "description": "Parts of the task that you left unread"},
    finished={"type": "boolean", "description": "True in your last report"},
)


@dataclass(frozen=True)
class AgentAnswer:
    claims: list[Any]
    not_covered: list[str]
    finished: bool


def answers_in(text: str) -> list[AgentAnswer]:
    """Every report in a message, whether it stands alone, in a code fence or among prose."""
    text = text[:MAX_MESSAGE_CHARACTERS]
    answers, position = [], 0
    for _ in range(MAX_OPENINGS):
        opening = _OPENING.search(text, position)
        if not opening:
            break
        try:
            found, position = json.JSONDecoder().raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            position = opening.end()
            continue
        if isinstance(found.get("claims"), list):
            gaps = found.get("not_covered")
            gaps = [gap for gap in gaps if isinstance(gap, str)] if isinstance(gaps, list) else []
            answers.append(AgentAnswer(found["claims"], gaps, found.get("finished") is True))
    return answers
