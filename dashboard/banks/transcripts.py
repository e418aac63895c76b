"""Reads the transcripts that the plugins store, whole or as the chunks that the server cuts them into.

The unified plugin writes a line of JSON for each turn. The others write `[role: user]` … `[user:end]`, or with
`retainToolCalls` one JSON array. Cline's hooks write `[user]` above each turn.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from dashboard.text import printable

#: In characters: of the facts that a model draws, and of the chunks that stand for facts without one.
_LONGEST_FACT = 1000
_LONGEST_CHUNK = 100_000
_MARKER = re.compile(r"^\[(?:role: (\w+)|(\w+):end)\][ \t]*$", re.M)
_CLINE_MARKER = re.compile(r"^\[(user|assistant)\][ \t]*$", re.M)
_TOOL_MARKER = re.compile(r"^\[(tool_use:.+|tool_result)\][ \t]*$", re.M)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# In JSON, a quote without a backslash is always structure, so these find their way in a line that is cut.
_OPENER = re.compile(
    r'\[?\{"role": ?"(?P<role>\w+)"(?:, ?"content": ?(?:"|(?=\[)))?|^, ?"content": ?(?:"|(?=\[))'
    r'|\[?\{"type": ?"text"(?:, ?"text": ?")?|^, ?"text": ?"'
    r'|\[?\{"type": ?"(?P<tool>tool_use|tool_result)"(?:, ?)?'
)
_STRING = re.compile(r'(?:[^"\\]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+')
_CLOSER = re.compile(r'"(?:, ?"timestamp": ?"(?P<at>[^"]*)")?(?:\}\]?){1,2},? ?')


@dataclass(slots=True)
class Turn:
    """What one speaker said, and the tools that were used after it."""

    #: Empty where a cut took the speaker away, and for text that is no turn.
    role: str
    text: str = ""
    tools: list[str] = field(default_factory=list)
    at: str = ""


class _Part(NamedTuple):
    role: str
    text: str
    is_tool: bool = False
    at: str = ""


def read(text: str, *, from_agent: bool = False) -> list[Turn]:
    """The turns, or none if this is no transcript. `from_agent` admits forms that other text could have by chance."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if _MARKER.search(text):
        return _turns(_marked(text))
    if from_agent and _CLINE_MARKER.search(text):
        pieces = ["", *_CLINE_MARKER.split(text)]
        return _turns(map(_Part, pieces[::2], pieces[1::2]))
    if (whole := _json(text)) is not None:
        return _turns(whole)
    lines = [line for line in text.split("\n") if line.strip()]
    parsed = [_line(line.strip(), from_agent and len(lines) == 1) for line in lines]
    if 2 * sum(map(bool, parsed)) < len(lines):
        return []
    return _turns(part for line, parts in zip(lines, parsed, strict=True) for part in parts or [_Part("", line)])


def as_plain_text(text: str, *, from_agent: bool = False) -> str:
    """A transcript with each turn led by its speaker. Any other text stays as it is."""
    lines = []
    for turn in read(text, from_agent=from_agent):
        if turn.text:
            lines.append(f"{turn.role.capitalize()}: {turn.text}" if turn.role else turn.text)
        lines += [f"Tool: {tool}" for tool in turn.tools]
    return "\n".join(lines) or text


def _turns(parts: Iterable[_Part]) -> list[Turn]:
    turns: list[Turn] = []
    for part in chain.from_iterable(map(_with_tools, parts)):
        if not (text := printable(_COLOUR.sub("", part.text), multiline=True).strip("\n").rstrip()):
            continue
        role = printable(part.role)
        if not part.is_tool and role not in ("action", "tool"):
            turns.append(Turn(role, text, at=printable(part.at)))
        elif turns and turns[-1].role in ("assistant", ""):
            turns[-1].tools.append(text)
        else:
            turns.append(Turn("assistant" if role else "", tools=[text]))
    return turns


def _marked(text: str) -> Iterator[_Part]:
    role, start = "", 0
    for marker in _MARKER.finditer(text):
        opened, closed = marker.groups()
        if role and closed != role:
            continue  # The speaker quotes a transcript.
        yield _Part(closed or "", text[start : marker.start()])
        role, start = opened or "", marker.end()
    yield _Part(role, text[start:])


def _with_tools(part: _Part) -> Iterator[_Part]:
    """Cursor's plugins leave a line such as `[tool_use:Read]` in the text."""
    for index, piece in enumerate([part.text] if part.is_tool else _TOOL_MARKER.split(part.text)):
        yield _Part(part.role, piece.removeprefix("tool_use:"), True) if index % 2 else part._replace(text=piece)


def _line(line: str, may_be_middle: bool) -> list[_Part]:
    if (whole := _json(line)) is not None:
        return whole
    return _cut(line, may_be_middle) if len(line) <= _LONGEST_CHUNK else []


def _json(text: str) -> list[_Part] | None:
    """None if it is not JSON."""
    try:
        value = json.loads(text)
        messages = value if isinstance(value, list) else [value]
        if all(isinstance(each, dict) and isinstance(each.get("role"), str) and "content" in each for each in messages):
            return [part for each in messages for part in _message(each)]
    except (ValueError, RecursionError):
        return None
    return []


def _message(message: dict[str, Any]) -> Iterator[_Part]:
    role, content, at = message.pop("role"), message.pop("content"), str(message.pop("timestamp", ""))
    for block in content if isinstance(content, list) else [content]:
        match block:
            case str(text) | {"type": "text", "text": str(text)}:
                yield _Part(role, text, at=at)
            case {"type": "tool_use", "name": str(name), "input": given}:
                yield _Part(role, f"{name} {_dumped(given)}", True)
            case {"type": "tool_result", "content": str(text)}:
                yield _Part(role, f"→ {text}", True)
            case _:
                yield _Part(role, _dumped(block))
    if message:
        yield _Part(role, _dumped(message))


def _dumped(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _cut(line: str, may_be_middle: bool) -> list[_Part]:
    """A line of JSON without its start, its end or both."""
    openers = list(_OPENER.finditer(line))
    first, *rest = _between(line, openers)
    lead = _string("", first)
    if not openers:
        # The server cuts before a punctuation mark where it can.
        is_middle = may_be_middle and "\\" in line and (line[0] in ".!?;," or len(line) > _LONGEST_FACT)
        return [lead] if lead and (is_middle or not _STRING.fullmatch(line)) else []
    if first and not first.rstrip().endswith("},"):
        return []  # Prose that quotes some JSON.
    parts, role = [lead or _Part("", first, True)], ""
    for opener, piece in zip(openers, rest, strict=True):
        role = opener["role"] or role
        parts.append(_Part(role, piece, True) if opener["tool"] else _string(role, piece) or _Part(role, piece))
    return parts


def _between(line: str, openers: list[re.Match[str]]) -> list[str]:
    edges = [0, *(edge for opener in openers for edge in opener.span()), len(line)]
    return [line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _string(role: str, piece: str) -> _Part | None:
    """The inside of a JSON string, with nothing after it but the end of its turn."""
    inside = _STRING.match(piece)
    end = inside.end() if inside else 0
    closer = _CLOSER.fullmatch(piece, end)
    if end < len(piece) and not closer:
        return None
    return _Part(role, json.loads(f'"{piece[:end]}"', strict=False), at=(closer and closer["at"]) or "")
