"""The prose of a commit message."""

import re
import textwrap

OMISSION = "[…]"
_TRAILER = re.compile(
    r"(?i)(?:[\w-]+-(?:by|id|url|revid)|cc|r|tbr|(?:submitted|reviewed|contributed) by)[:=]|\w+_revid="
    r"|(?:this )?(?:fix(?:e[sd])?|(?:re)?(?:close|open|solve)[sd]?|see|refs?|link|bug|issue|pr|for|relate[sd] to)"
    r":? (?:(?:(?=\S*[#/\d])\S++|closes|fixes|and) ?)+$"
    r"|\(cherry picked from|this reverts commit \w+\.?$|[-*] \[[ x]\]|#+ [^\W\d]|[-=_*]{3,}$|https?://\S+$"
    r"|.{0,4}generated with|created by moe|conflicts:$"
)
_ITEM = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)]) ")
_PULL_REQUEST = re.compile(r"\(#\d+\)$")
_SQUASHED = re.compile(r"(?:\A|\n\n)\* ")
_TERM = re.compile(r"[^\W\d_]{4,}")
_EMPTY_TERMS = frozenset({"feat", "chore", "test", "tests", "docs", "update", "with", "from", "when", "that", "into"})


def paragraphs(subject: str, body: str) -> list[str]:
    """Without trailers, checklists, long logs, and what only repeats the subject."""
    body = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", body) if "<!--" in body else body
    if _PULL_REQUEST.search(subject) or body.count("\n\n* ") > 1:
        body = _without_squashed(subject, body)
    found: list[str] = []
    for block in re.split(r"\n\s*\n", body):
        lines = [line for line in block.split("\n") if line.strip() and not _TRAILER.match(line.strip())]
        if not lines:
            continue
        if _is_output(lines):
            if len(lines) <= 8 and len(block) < 400:  # as it stands, marked by its line breaks
                found.append(textwrap.dedent("\n".join(line for line in lines if "```" not in line)) + "\n")
            elif found and found[-1] != OMISSION:
                found.append(OMISSION)
            continue
        for at, line in enumerate(lines):
            if at == 0 or _ITEM.match(line):
                found.append(line.strip())
            else:
                found[-1] += f" {line.strip()}"
    if found and found[0].strip("*-. ").lower() in subject.lower():
        del found[0]
    return found[:-1] if found and found[-1] == OMISSION else found


def _without_squashed(subject: str, body: str) -> str:
    """A squash lists its commits as "* subject". Only the bodies of those that are about the whole explain it."""
    own, *commits = _SQUASHED.split(body)
    kept, terms = [own], _terms(subject)
    for at, commit in enumerate(commits):
        head, _, explanation = commit.partition("\n\n")
        if " because " in head and (at == 0 or terms & _terms(head)):
            kept.append(commit.replace("\n* ", "\n\n"))
        elif "\n* " in head and own.strip() and at == 0:  # a list in the author's own text
            kept.append(f"* {commit}")
        elif at == 0 or len(terms & _terms(head)) > 1:
            kept.append(explanation)
    return "\n\n".join(kept)


def _terms(text: str) -> set[str]:
    return set(_TERM.findall(text.lower())) - _EMPTY_TERMS


def _is_output(lines: list[str]) -> bool:
    """Whether these lines are code, a table or a log rather than sentences."""
    odd = sum(
        line.lstrip().startswith(("|", "$ ", ">>>", "at "))
        or "   " in line.strip()
        or line.endswith((";", "{", "}"))
        or (line.startswith(("    ", "\t")) and len(line.split()) < 7)
        for line in lines
    )
    return odd * 2 > len(lines) or lines[0].lstrip().startswith("```")
