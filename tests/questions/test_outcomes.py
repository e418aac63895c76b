import contextlib
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.hindsight import errors
from dashboard.hindsight.audit import parse_exchange
from dashboard.hindsight.replies import Record
from dashboard.hindsight.types import AuditRow
from pages.questions import outcomes


def judge(action, response, query="Why?"):
    exchange = parse_exchange(action, Record({"request": {"query": query}, "response": response}))
    return outcomes.judged(AuditRow("id", action, "http", datetime.now(UTC)), exchange)


def printed(value):
    text = json.dumps(value, ensure_ascii=False)
    return f"content=[TextContent(type='text', text={text!r}, annotations=None, meta=None)] is_error=False"


@pytest.mark.parametrize(
    ("scores", "outcome"),
    [
        ([{"semantic": None, "keyword": 0.4}], "weak"),
        ([{"semantic": 0.33}], "weak"),
        ([{"semantic": None}, {"semantic": 0.44}], "found"),
        ([None], "found"),
        ([], "nothing"),
    ],
)
def test_a_recall_is_weak_only_if_its_scores_say_so(scores, outcome):
    assert judge("recall", {"results": [{"text": "A fact.", "scores": each} for each in scores]}).outcome == outcome


@pytest.mark.parametrize(
    ("question", "outcome"),
    [("Which Docker base image do we use?", "found"), ("refund", "found"), ("Which Docker port is open?", "weak")],
)
def test_a_chunk_that_has_most_of_the_words_is_found_and_reads_as_turns(question, outcome):
    turns = [("user", "Where do refunds live?"), ("assistant", 'In "café".\nDocker images use Alpine as their base.')]
    chunk = "\n".join(json.dumps({"role": role, "content": text}) for role, text in turns)
    shown = judge("recall", {"results": [{"text": chunk, "scores": {"semantic": 0.33}}]}, question)
    assert shown.outcome == outcome
    assert shown.memories == (f"User: {turns[0][1]}\nAssistant: {turns[1][1]}",)


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ("I don't have any information about that.", "declined"),
        ("The bank holds nothing that bears on this goal.", "declined"),
        ("No relevant memories were found.", "declined"),
        ("The port is 8443. There is no information on why.", "answered"),
        ("There is no record of a rule, but " + "the team once chose port 8443, " * 20, "answered"),
        (" ", "nothing"),
    ],
)
def test_a_reflect_is_judged_by_how_a_short_answer_opens(answer, outcome):
    assert judge("reflect", {"text": answer}).outcome == outcome


def test_a_secret_is_masked_even_where_the_text_is_cut():
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    shown = judge("reflect", {"text": f"Use {secret}"}, "." * (outcomes.MAX_CHARACTERS - 20) + secret + "." * 50)
    assert "ghp_" not in shown.question + shown.answer


@given(st.text(st.characters(codec="utf-8"), min_size=1), st.integers(0, 200))
def test_a_printed_result_gives_its_text_or_the_start_of_it(text, lost):
    whole = printed({"text": "A" + text})

    def read(result):
        return parse_exchange("reflect", Record({"response": {"result": result}}))

    assert (read(whole).answer, read(whole).cut) == ("A" + text, False)
    assert ("A" + text).startswith(read(whole[: max(len(whole) - lost, whole.index('"A') + 2)]).answer)


KEYS = st.sampled_from(["result", "results", "text", "error", "based_on", "memories", "scores", "semantic"])
VALUES = st.recursive(
    st.none() | st.integers() | st.text(), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=8
)


@given(st.sampled_from(["recall", "reflect"]), VALUES | VALUES.map(lambda value: {"result": printed(value)}), VALUES)
def test_an_odd_entry_is_judged_or_refused_by_name(action, response, query):
    with contextlib.suppress(errors.NotHindsight):
        assert judge(action, response, query).outcome in outcomes.BADGES


@given(st.text(), st.integers(2, 40))
def test_shortened_text_fits_and_is_the_start(text, limit):
    short = outcomes.shortened(text, limit)
    assert len(short) <= limit
    assert short == text or text.startswith(short[:-1])
