"""Each plugin's transcript, whole and cut into chunks, and who wrote it."""

import json
import re
import time

import pytest
from django.template import Context, Template
from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard.banks import authors
from dashboard.banks.transcripts import Turn, read
from dashboard.hindsight.types import Document, Memory

AT = "2026-01-05T10:00:00.000Z"


def lines(turns):
    """The unified plugin."""
    rows = ({"role": role, "content": text, "timestamp": AT} for role, text in turns)
    return "\n".join(json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in rows)


def array(turns):
    """Claude Code, Codex and Cursor with `retainToolCalls`."""
    return json.dumps([{"role": role, "content": [{"type": "text", "text": text}]} for role, text in turns])


def marked(turns):
    """Those without it, and OpenCode."""
    return "\n\n".join(f"[role: {role}]\n{text}\n[{role}:end]" for role, text in turns)


def cline(turns):
    return "\n\n".join(f"[{role}]\n{text}" for role, text in turns)


FORMATS = st.sampled_from([lines, array, marked, cline])
WORDS = st.sampled_from(["w1", "w2. w3", 'w4, "w5"', "C:\\w6", "w7\nw8", "{w9}", "é 日本", '{"role":"user"}', "<b>"])
TURNS = st.lists(
    st.tuples(st.sampled_from(["user", "assistant"]), st.lists(WORDS, min_size=1, max_size=8).map(" ".join)),
    min_size=1,
    max_size=5,
)


def shown(text):
    turns = read(text, from_agent=True)
    return "\n".join(each for turn in turns for each in (turn.text, *turn.tools)) if turns else text


@given(FORMATS, TURNS, st.sampled_from(["\n", "\r\n", "\r"]))
def test_every_format_gives_back_its_turns(write, turns, newline):
    text = write(turns).replace("\n", newline)
    assert [(turn.role, turn.text) for turn in read(text, from_agent=True)] == turns


@settings(max_examples=200)
@given(FORMATS, TURNS, st.data())
def test_a_cut_anywhere_loses_no_word(write, turns, data):
    text = write(turns)
    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(text))] * 2)))
    assert re.findall(r"w\d", shown(text[start:end])) == re.findall(r"w\d", text[start:end])


SCRAPS = ['{"role":"user"', ',"content":', '"', "\\", "\\ud83d", "\\u0000", "}", "]", "[", "\n", "[user]", "[user:end]"]
SCRAPS += ["[role: user]", '{"type": "tool_use"', '{"type": "text", "text": "', "null", ", "]


@given(st.lists(st.sampled_from(SCRAPS) | st.text("a é\t\r", max_size=3), max_size=12).map("".join))
def test_any_text_is_read_into_something_that_can_be_sent(text):
    assert not read(text, from_agent=True) or "\0" not in shown(text).encode().decode()


def test_tool_calls_are_set_apart_from_what_was_said():
    said = [("user", "Why?"), ("assistant", "Looking."), ("action", "Read a.py"), ("action", "Bash ls")]
    assert read(lines(said)) == [
        Turn("user", "Why?", at=AT),
        Turn("assistant", "Looking.", ["Read a.py", "Bash ls"], AT),
    ]
    call, result = (
        {"type": "tool_use", "name": "Read", "input": {"path": "é"}},
        {"type": "tool_result", "content": "\x1b[32mx\x1b[0m"},
    )
    text = json.dumps([{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}])
    assert read(text) == [Turn("assistant", tools=['Read {"path": "é"}', "→ x"])]
    for write in (marked, array):
        turns = read(write([("assistant", "One.\n[tool_use:Grep]\nTwo.")]))
        assert turns == [Turn("assistant", "One.", ["Grep"]), Turn("assistant", "Two.")]


@pytest.mark.parametrize(
    ("chunk", "turns"),
    [
        ('{"role":"user","content":"One\\n\\"two\\"', [Turn("user", 'One\n"two"')]),
        ("[role: user] \nHi\n[user:end] ", [Turn("user", "Hi")]),
        (". Three\\nfour", [Turn("", ". Three\nfour")]),
        (f'. Five\\nsix","timestamp":"{AT}"}}', [Turn("", ". Five\nsix", at=AT)]),
        (
            '. One"}, {"type": "tool_use", "name": "Edit", "input": {"old": "x',
            [Turn("", ". One", ['"name": "Edit", "input": {"old": "x'])],
        ),
        (', "new": "y"}}, {"type": "text", "text": "Done."}]}', [Turn("", "", [', "new": "y"}},']), Turn("", "Done.")]),
        (
            "the end.\n[user:end]\n\n[role: assistant]\nThe start",
            [Turn("user", "the end."), Turn("assistant", "The start")],
        ),
    ],
)
def test_a_chunk_that_is_cut_in_a_turn_reads_as_that_turn(chunk, turns):
    assert read(chunk, from_agent=True) == turns


def test_what_is_not_understood_stays_in_its_place():
    odd = '{"role":"user","content":[{"type":"image","source":"a.png"}],"model":"m"}'
    texts = [turn.text for turn in read("\n".join([lines([("user", "Hi")]), "not JSON", odd]))]
    assert texts == ["Hi", "not JSON", '{"type": "image", "source": "a.png"}', '{"model": "m"}']
    quoted = "See:\n[role: assistant]\nNo.\n[assistant:end]"
    assert read(marked([("user", quoted)])) == [Turn("user", quoted)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "[user]\nname = Ana",
        '{"port": 8080}',
        '{"role": "admin"}',
        '{"type": "text", "size": 3}',
        "Logs are in C:\\new\\temp.",
        'Send {"role":"user","content":"hi"} to the API.',
        '# API\n\nSend this:\n\n{"role":"user","content":"hi"}\n\nIt answers.',
    ],
)
def test_other_text_is_no_conversation(text):
    assert read(text) == []


@pytest.mark.parametrize(
    "piece", [lines([("user", "Hello there. " * 20)]) + "\n", "[", '{"role":"a",', "\\", "[role: a]\n"]
)
def test_a_megabyte_is_read_in_linear_time(piece):
    text, start = piece * (1_000_000 // len(piece)), time.process_time()
    read(text, from_agent=True)
    assert time.process_time() - start < 5


def test_markup_stays_text_and_a_long_turn_says_that_it_is_cut():
    text = lines([("<i>", "<i>"), ("system", "<i>"), ("action", "<i>"), ("user", "x" * 30_000)]).replace(AT, "<i>")
    memory = Memory("id", text, "world", tags=("source:chat", "user:<i>", "harness:<i>"))
    template = Template("{% load conversations %}{% preview it %}{% conversation it.text|turns_of:it it %}")
    html = template.render(Context({"it": memory}))
    assert "<i>" not in html
    assert "Shortened" in html
    assert len(html) < 25_000


@pytest.mark.parametrize(
    ("marks", "author"),
    [
        ({"tags": ("harness:codex", "user:ana", "machine:mac")}, ("Codex", "ana", "mac")),
        ({"context": "cline", "metadata": {"user": "ana", "machine": "mac"}}, ("Cline", "ana", "mac")),
        ({"tags": ("user:",), "metadata": {"harness": "new-agent", "user": {"id": 1}}}, ("new-agent", "", "")),
        ({"tags": ("source:git", "user:ana"), "metadata": {"author": "Bo"}}, ("Git history", "Bo", "")),
        ({"context": "design review"}, ("", "", "")),
    ],
)
def test_the_author_comes_from_tags_metadata_or_context(marks, author):
    for found in map(authors.of, (Document("id", **marks), Memory("id", "Text", "world", **marks))):
        assert (found.label, found.person, found.machine) == author
