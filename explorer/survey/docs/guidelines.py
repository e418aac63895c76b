"""The rules for code that a repo writes down."""

import re

from explorer.survey.code.inventory import Inventory
from explorer.survey.docs import prose
from explorer.survey.docs.texts import Quote

MAX_RULES = 12
_RULE = re.compile(
    r"(?i)\b(?:must|should|never|always|do not|don't|avoid|make sure|ensure|prefer|follow)\b"
    r"(?! have| want| need| welcome)"
    r"|^(?:please )?(?:add|use|write|keep|run|include|squash)\b"
)
_ABOUT_CODE = re.compile(
    r"(?i)\b(?:tests?|commits?|style|lint\w*|format\w*|changelog|branch|naming|comments?|dependenc\w+|api|compatib\w+"
    r"|import\w*|document\w*|benchmarks?|squash|rebase|cla)\b"
)
_NOT_ABOUT_CODE = re.compile(r"(?i)conduct|report|issues?\b|security|question|sponsor|licen|help|thank")


def guides(inventory: Inventory) -> list[str]:
    return inventory.guides(
        r"contributing|hacking|develop(?:ment|ing)|(?:cod(?:e|ing)[_-]?)?(?:style(?:[_-]?guide)?|conventions|standards)|readme"
    )


def written_rules(inventory: Inventory) -> list[Quote]:
    found: dict[str, Quote] = {}  # a guide is often kept in two places
    for path in guides(inventory):
        for block in inventory.document(path):
            heading = " ".join(block.trail[-1:])
            if block.kind not in ("item", "paragraph") or _NOT_ABOUT_CODE.search(heading):
                continue
            if "readme" in inventory.from_top(path).lower() and not re.search(
                r"(?i)contribut|style|convention", heading
            ):
                continue
            sentences = prose.sentences(re.sub(r"^!!! \w+ ", "", block.plain))
            for at, sentence in enumerate(sentences):
                if _RULE.search(sentence) and _ABOUT_CODE.search(sentence) and not sentence.endswith(":"):
                    # A rule often needs the sentence before it, and a terse one the sentence after.
                    text = " ".join(sentences[max(at - 1, 0) : at + 1 + (len(sentence) < 50)])
                    if 25 < len(text) < 400:
                        found.setdefault(sentence, Quote(text, path, block.start, block.end))
                    break
    firm = sorted(
        found.values(), key=lambda rule: not re.search(r"(?i)\b(?:must|never|always|do not|don't)\b", rule.text)
    )
    return [rule for rule in found.values() if rule in firm[:MAX_RULES]]
