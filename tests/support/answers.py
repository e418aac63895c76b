"""What the scripted model says when no rule applies: valid answers to Hindsight's prompts, made of their own words.

Each sentence retained becomes a fact, each fact an observation, and an answer or a page lists what was retrieved.
"""

import json
import re

FORCED_CALL = re.compile(r"Call `(\w+)` now")
TOOL_RESULT = re.compile(r"Result of `\w+`:\n(.*)", re.S)
EVIDENCE_LISTS = {"observations": "observation_ids", "memories": "memory_ids"}


def kind_of(messages):
    """One of: extract, consolidate, dedup, search, write, delta, retract, other."""
    first, last = messages[0]["content"], messages[-1]["content"]
    everything = "\n".join(message["content"] for message in messages)
    if "You act by calling these functions" in first:
        forced = FORCED_CALL.match(last)
        return "search" if forced and forced[1] != "done" else "write"
    for kind, sign in (
        ("extract", "Extract facts from the following"),
        ("consolidate", "### New facts"),
        ("retract", "## RETRACTED FACTS"),
        ("delta", "## CURRENT DOCUMENT"),
        ("dedup", "_DedupDecision"),
    ):
        if sign in everything:
            return kind
    return "other"


def answer(kind, messages, text=None):
    """The reply to a prompt. `text`, if given, is put in the place of what the model would have written."""
    return {
        "extract": _extract,
        "consolidate": _consolidate,
        "dedup": lambda *_: {"action": "keep", "text": "", "reason": "They differ."},
        "search": _search,
        "write": _write,
        "delta": _delta,
        "retract": _retract,
        "other": lambda _, text: text or "OK",
    }[kind](messages, text)


def _section(messages, start, end=None):
    prompt = next(message["content"] for message in reversed(messages) if start in message["content"])
    body = prompt.split(start, 1)[1]
    return body.split(end, 1)[0] if end else body


def _extract(messages, text):
    content = _section(messages, "\nContent:\n") if text is None else text
    sentences = [part.strip() for part in re.split(r"(?<=[.!?])\s+|\n+", content) if len(part.split()) > 1]
    unknown = dict.fromkeys(("when", "where", "who", "why"), "N/A")
    return {
        "facts": [
            {"what": sentence, **unknown, "fact_type": "world", "entities": _names(sentence)}
            for sentence in sentences[:40]
        ]
    }


def _names(sentence):
    return list(dict.fromkeys(re.findall(r"(?<= )[A-Z][A-Za-z0-9]+", sentence)))[:5]


def _consolidate(messages, text):
    facts = re.findall(r"^\[(F\d+)\] (.*)$", _section(messages, "### New facts", "### Existing observations"), re.M)
    entries = []
    for fact_id, line in facts:
        said = text or re.sub(r" \((occurred_start|occurred_end|mentioned_at)=.*\)$", "", line).split(" | ")[0]
        entries.append({"fact_id": fact_id, "about": said[:40], "kind": "lasting", "adds": "yes", "new": [said]})
    return {"facts": entries, "deletes": []}


def _question(messages):
    return next(message["content"] for message in messages if message["role"] == "user").strip().split("\n")[0]


def _search(messages, text):
    return {"query": text or _question(messages), "reason": "Looking for evidence."}


def _write(messages, text):
    found = {name: [] for name in EVIDENCE_LISTS}
    for message in messages:
        if result := TOOL_RESULT.match(message["content"]):
            listed = json.JSONDecoder().raw_decode(result[1])[0]
            for name, items in found.items():
                items += listed.get(name) or []
    claims = list(dict.fromkeys(item["text"].split(" | ")[0] for items in found.values() for item in items))
    bullets = "\n".join(f"- {claim}" for claim in claims) or "Nothing is known about this yet."
    is_page = '"markdown": {' in messages[0]["content"]
    arguments = {
        "answer_found": bool(claims or text),
        "markdown" if is_page else "answer": text or (f"## Overview\n\n{bullets}" if is_page else bullets),
        **{field: [item["id"] for item in found[name]] for name, field in EVIDENCE_LISTS.items()},
    }
    if "directive_compliance" in messages[0]["content"]:
        arguments["directive_compliance"] = "Every directive was followed."
    forced = FORCED_CALL.match(messages[-1]["content"])
    return arguments if forced else {"call": {"name": "done", "arguments": arguments}}


def _document(messages):
    return json.JSONDecoder().raw_decode(_section(messages, "## CURRENT DOCUMENT").split("```json\n", 1)[1])[0]


def _listed_facts(messages, heading):
    return [fact.split(" | ")[0] for fact in re.findall(r"^- \[[^\]]*\] (.*)$", _section(messages, heading), re.M)]


def _delta(messages, text):
    sections = _document(messages)["sections"]
    if text is not None:
        heading, body = re.match(r"(?:#+ (.*)\n+)?((?s:.*))", text).groups()
        removals = [{"op": "remove_section", "section_id": section["id"]} for section in sections]
        return {"operations": [*removals, {"op": "add_section", "heading": heading or "Overview", "blocks": [body]}]}
    written = "\n".join(block["text"] for section in sections for block in section["blocks"])
    news = "\n".join(f"- {fact}" for fact in _listed_facts(messages, "## SUPPORTING FACTS") if fact not in written)
    if not news:
        return {"operations": []}
    if not sections:
        return {"operations": [{"op": "add_section", "heading": "Overview", "blocks": [news]}]}
    return {"operations": [{"op": "append_block", "section_id": sections[-1]["id"], "text": news}]}


def _retract(messages, _):
    retracted = _listed_facts(messages, "## RETRACTED FACTS")
    operations = []
    for section in _document(messages)["sections"]:
        for block in section["blocks"]:
            kept = "\n".join(line for line in block["text"].split("\n") if not any(fact in line for fact in retracted))
            place = {"section_id": section["id"], "block_id": block["id"]}
            if kept != block["text"]:
                operations.append(
                    {"op": "replace_block", **place, "text": kept} if kept else {"op": "remove_block", **place}
                )
    return {"operations": operations}
