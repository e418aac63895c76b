"""Diffs, merges, corrections and names, which need no server."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.hindsight.types import Node
from dashboard.problems import Problem
from dashboard.web.forms import TagsField
from pages.editing import corrections, validation
from pages.editing.history import diffs
from pages.editing.writing import merging

texts = st.lists(st.sampled_from(["a", "b", "port", "8080", "汇", " ", " ", "\n", "\n", "\n\n", "."]), max_size=40).map(
    "".join
)


def side(diff, without):
    return "".join(piece.text for piece in diff.pieces if piece.kind != without)


def marked(diff, kind):
    return [piece.text for piece in diff.pieces if piece.kind == kind]


@given(texts | st.text(), texts | st.text())
def test_a_diff_holds_both_texts(old, new):
    diff = diffs.compare(old, new)
    assert (side(diff, "added"), side(diff, "removed"), diff.changed) == (old, new, old != new)


def test_a_diff_marks_words_and_folds_what_is_far_from_them():
    filler = "".join(f"Line {number}\n" for number in range(20))
    diff = diffs.compare(f"{filler}It uses port 8080 today.\n", f"{filler}It uses port 9090 today.\n")
    assert (marked(diff, "removed"), marked(diff, "added"), diff.added) == (["8080"], ["9090"], 1)
    assert len(marked(diff, "skipped")[0].splitlines()) == 18


def test_text_without_spaces_is_compared_by_the_character():
    assert marked(diffs.compare("外币汇率换算", "外币利率换算"), "added") == ["利"]


def test_the_largest_texts_can_be_compared_and_merged():
    old, new = "a b\n" * 125_000, "c a\n" * 125_000
    assert side(diffs.compare(old, new), "removed") == new
    assert merging.merge(old, new, f"x\n{old}y\n").conflicts == 1


@given(texts, texts)
def test_a_merge_with_one_changed_side_gives_that_side(base, changed):
    for yours, theirs in [(changed, base), (base, changed), (changed, changed)]:
        assert merging.merge(base, yours, theirs) == merging.Merge(changed, 0)


@given(texts, texts, texts)
def test_a_merge_keeps_what_either_side_added(base, yours, theirs):
    merged = merging.merge(base, f"{yours} MINE ", f" THEIRS {theirs}")
    assert "MINE" in merged.text and "THEIRS" in merged.text
    assert bool(merged.conflicts) == bool(merging.unresolved_line(merged.text))


def test_changes_to_different_words_of_one_line_merge():
    merged = merging.merge("Port 8080 on host a.", "Port 9090 on host a.", "Port 8080 on host b.")
    assert merged == merging.Merge("Port 9090 on host b.", 0)


def test_a_clash_keeps_both_wordings_between_markers():
    merged = merging.merge("Top\nPort 1\nEnd\n", "Top\nPort 2\nEnd\n", "Top\nPort 3\nEnd\n")
    assert merged.text == "Top\n<<<<<<< yours\nPort 2\n=======\nPort 3\n>>>>>>> on the server\nEnd\n"
    assert merging.unresolved_line(merged.text) == 2


def test_a_correction_is_dated_and_holds_only_what_changed(time_machine):
    time_machine.move_to("2031-04-05T12:00:00Z")
    said = corrections.describe(
        "API", "## Ports\nKept.\nPort 8080.\n## Old\nGone.\n", "## Ports\nKept.\nPort 9090.\n## Old\n"
    )
    assert said.startswith("On 2031-04-05 a person corrected the page “API”")
    assert "Under “Ports”, this is correct:\nPort 9090." in said
    assert "outdated text:\nPort 8080." in said and "removed:\nGone." in said
    assert "Kept" not in said


def test_spacing_and_order_are_no_correction():
    assert corrections.describe("API", "One  a\nTwo\n", "Two\n\n\nOne a") == ""


@pytest.mark.parametrize("name", ["\u200b", "\ufeff \u2060", "\ufe0f", "\u3164\u2800"])
def test_an_invisible_name_cannot_be_typed_but_a_stored_one_stays_valid(name):
    with pytest.raises(Problem, match="A name"):
        validation.typed_name(name)
    assert validation.clean_name(name) == name


@pytest.mark.parametrize("name", ["", "  ", "a\nb", "a\0", "x" * 257, "\ud800"])
def test_a_name_that_the_server_would_mishandle_is_refused(name):
    with pytest.raises(Problem, match="A name"):
        validation.clean_name(name)


def test_a_free_name_stays_within_the_limit():
    long = "x" * 256
    first = validation.free_name(long, [Node("1", "page", long.upper())])
    second = validation.free_name(long, [Node("1", "page", long), Node("2", "page", first)])
    assert (first[-11:], second[-13:], len(first), len(second)) == (" (restored)", " (restored 2)", 256, 256)


@given(st.lists(st.text('ab,": é', min_size=1).map(str.strip).filter(bool), unique=True, max_size=5))
def test_any_tags_survive_the_form(tags):
    field = TagsField()
    assert field.to_python(field.prepare_value(tags)) == tuple(tags)
