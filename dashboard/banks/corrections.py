"""What people did to facts: finding it before it is undone, and keeping a corrected fact's entities true."""

import re

from dashboard.hindsight import Client
from dashboard.hindsight.types import Memory


def in_document(client: Client, bank: str, document_id: str) -> list[Memory]:
    """The facts that were corrected or invalidated. Drawing the document's facts again undoes both."""
    corrected = [fact for fact in client.memories.all(bank, document_id=document_id) if fact.edited_at]
    return [*corrected, *client.memories.all(bank, document_id=document_id, invalidated=True)]


def entities_after(client: Client, bank: str, fact: Memory, text: str) -> list[str]:
    """The fact's entities without those that a new text stops naming, and with the bank's that it starts to name."""
    kept = [name for name in fact.entities if _names(text, name) or not _names(fact.text, name)]
    known = (entity.name for entity in client.entities.all(bank))
    return list(dict.fromkeys([*kept, *(name for name in known if _names(text, name) and not _names(fact.text, name))]))


def _names(text: str, entity: str) -> bool:
    """Only ASCII can continue a word here, since some scripts put no spaces between words."""
    text, entity = text.casefold(), entity.casefold()
    return entity in text and bool(re.search(rf"(?<!\w){re.escape(entity)}(?!\w)", text, re.ASCII))
