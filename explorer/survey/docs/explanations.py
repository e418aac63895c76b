"""The parts of a repo's documents that explain why it is as it is."""

import re

from explorer.survey.code.inventory import Inventory
from explorer.survey.docs import texts
from explorer.survey.docs.texts import Quote

_GUIDES = r"readme|architecture|\w*design\w*|faq|rationale|philosophy|internals|hacking|decisions|decision[_-]log|adrs?"
_WHY = re.compile(
    r"(?i)^why\b|rationale|motivation|philosophy|\bdesign (?:goals|principles|decisions|choices|notes)|non-goals"
    r"|^(?:goals|principles|limitations|trade-?offs)$"
)
_LOG = re.compile(r"(?i)decisions|decision.log|design ?doc|rationale|(?:^|/)adrs?\.\w+$")


def explanations(inventory: Inventory) -> list[tuple[str, Quote]]:
    """Sections with a heading such as "Why …" or "Design goals": the heading, and how the section opens."""
    found = []
    for path in inventory.guides(_GUIDES):
        document = inventory.document(path)
        titles = [] if path == inventory.readme(inventory.top) else [block.text for block in document[:1]]
        is_log = any(map(_LOG.search, [inventory.from_top(path), *titles]))
        for block in document:
            wanted = block.kind == "heading" and (block.level > 1 if is_log else _WHY.search(block.plain))
            if wanted and (quote := texts.opening(path, texts.section(document, block))):
                found.append((block.plain, quote))
    return found
