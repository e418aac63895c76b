"""The keys of a template. The server's own schema describes its settings and triggers, since versions differ."""

from typing import Any

TEXT = {"type": "string"}
TAGS = {"type": "array", "items": TEXT}
TRIGGER = {"$ref": "MentalModelTrigger"}
MAX_PAGE_TOKENS = 100_000


def record(properties: dict[str, Any], *required: str, **more: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": required, **more}


def listing(item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


PAGE = record(
    {
        "name": TEXT,
        "question": TEXT,
        "text": TEXT,
        "tags": TAGS,
        "max_tokens": {"type": "integer", "minimum": 1, "maximum": MAX_PAGE_TOKENS},
        "trigger": TRIGGER,
        "id": TEXT,
        "file": TEXT,
    },
    "name",
    aliases={"source_query": "question"},
    synonyms={"title": "name", "content": "text", "body": "text", "query": "question", "description": "question"}
    | dict.fromkeys(["pages", "children", "folders", "foldr", "floder"], "folder"),
)
FOLDER = record(
    {"folder": TEXT, "id": TEXT, "pages": listing({"$ref": "Node"})},
    "folder",
    synonyms={"children": "pages", "folders": "pages"},
)
MODEL = record(
    {
        "id": TEXT,
        "name": TEXT,
        "source_query": TEXT,
        "tags": TAGS,
        "max_tokens": {"type": "integer", "minimum": 256, "maximum": 8192},
        "trigger": TRIGGER,
    },
    "id",
    "name",
    "source_query",
    aliases={"question": "source_query"},
)
DIRECTIVE = record(
    {
        "name": TEXT,
        "content": TEXT,
        "priority": {"type": "integer", "minimum": -(2**31), "maximum": 2**31 - 1},
        "is_active": {"type": "boolean"},
        "tags": TAGS,
    },
    "name",
    "content",
    synonyms={"text": "content"},
)
VARIABLE = {"anyOf": [record({"description": TEXT, "default": TEXT}), TEXT]}
TEMPLATE = record(
    {
        "version": TEXT,
        "name": TEXT,
        "description": TEXT,
        "variables": {"type": "object", "additionalProperties": VARIABLE},
        "bank": {"$ref": "BankTemplateConfig"},
        "directives": listing(DIRECTIVE),
        "mental_models": listing(MODEL),
        "pages": listing({"$ref": "Node"}),
    },
    synonyms=dict.fromkeys(["knowledge_pages", "folders", "tree"], "pages") | {"settings": "bank", "config": "bank"},
)
DEFINITIONS: dict[str, Any] = {
    "Node": {"anyOf": [PAGE, FOLDER]},
    "BankTemplateConfig": {"type": "object"},
    "MentalModelTrigger": {"type": "object"},
}
