"""The fields that every form shares, and the guard against lost updates."""

import pytest
from django import forms
from django.http import QueryDict
from hypothesis import given
from hypothesis import strategies as st

from dashboard.banks.forms import DocumentForm
from dashboard.banks.settings_form import SettingsForm as BankSettingsForm
from dashboard.hindsight import errors
from dashboard.hindsight.types import BankConfig
from dashboard.problems import Problem
from dashboard.web.forms import MAX_TAGS, EditForm, MultilineField, TagsField, errors_on
from pages.console.forms import NoteForm
from pages.editing.forms import SettingsForm

STORED = {"text": "One.\nTwo.", "tags": ["a", "b"], "kinds": ["x", "y"], "size": 1, "active": True}


class SampleForm(EditForm):
    text = MultilineField(required=False)
    tags = TagsField()
    kinds = forms.MultipleChoiceField(choices={"x": "Ex", "y": "Why", "z": "Zed"})
    size = forms.IntegerField()
    active = forms.BooleanField(required=False)


def sent(form, **typed):
    """What a browser sends for the form, after typing this."""
    data = QueryDict(mutable=True)
    for name, value in ({field.name: field.value() for field in form} | typed).items():
        if value is not False:
            parts = value if isinstance(value, list) else ["" if value is None else value]
            data.setlist(name, [str(part).replace("\r\n", "\n").replace("\n", "\r\n") for part in parts])
    return data


def submit(form, **typed):
    bound = SampleForm(sent(form, **typed))
    assert bound.is_valid(), bound.errors
    return bound


@pytest.mark.parametrize("form", [DocumentForm, NoteForm, SettingsForm])
def test_quotes_keep_a_comma_in_a_tag_in_every_form(form):
    assert form.base_fields["tags"].clean('"a,b", c, c,') == ("a,b", "c")


@pytest.mark.parametrize("typed", [",".join(map(str, range(MAX_TAGS + 1))), "x" * 257, "a\0b", "x" * 200_000], ids=len)
def test_too_many_long_or_unstorable_tags_are_refused(typed):
    with pytest.raises(forms.ValidationError):
        TagsField().clean(typed)


@given(st.text("a \n\t"), st.lists(st.text('ab," ', min_size=1), max_size=4))
def test_a_form_that_is_left_alone_saves_nothing_whatever_others_did(text, tags):
    form = submit(SampleForm(initial=STORED | {"text": text, "tags": tags}))
    assert form.changes({"text": "Theirs.", "tags": ["theirs"], "kinds": ["z"], "size": 2, "active": False}) == {}


def test_order_is_no_change():
    assert submit(SampleForm(initial=STORED), tags="b, a", kinds=["y", "x"]).changes(STORED) == {}


@given(st.integers(0, 2), st.integers(0, 2), st.integers(0, 2))
def test_a_field_is_refused_only_when_both_changed_it_differently(opened, mine, theirs):
    form = submit(SampleForm(initial=STORED | {"size": opened}), size=mine)
    if len({opened, mine, theirs}) == 3:
        with pytest.raises(Problem):
            form.changes(STORED | {"size": theirs})
    else:
        assert form.changes(STORED | {"size": theirs}) == ({} if mine in (opened, theirs) else {"size": mine})


def test_a_conflict_is_refused_once_and_again_only_after_another_change():
    current = STORED | {"kinds": ["y", "z"], "size": 2}
    form = submit(SampleForm(initial=STORED), kinds=["x", "z"], active=False)
    with errors_on(form):
        form.changes(current)
    assert form.errors["kinds"] == ["Someone changed this to “Why; Zed” after you opened the form."]
    assert "Nothing was saved" in form.non_field_errors()[0]

    assert submit(form).changes(current) == {"kinds": ["x", "z"], "active": False}
    with pytest.raises(Problem):
        submit(form).changes(current | {"kinds": ["z"]})


def test_a_form_that_lost_its_first_values_overwrites_nothing_unasked():
    form = submit(SampleForm(initial=STORED), text="Mine.", opened_on="damaged")
    with errors_on(form):
        form.changes(STORED)
    assert "text" in form.errors
    assert submit(form).changes(STORED) == {"text": "Mine."}


def test_an_emptied_bank_setting_goes_back_to_the_default_and_an_empty_list_is_a_value():
    overrides = {"retain_chunk_size": 9, "enable_reranking": True, "retain_mission": "Old."}
    opened = BankSettingsForm(None, {}, BankConfig(overrides | {"mcp_enabled_tools": None}, overrides))
    form = BankSettingsForm(sent(opened, enable_reranking="", retain_mission="", mcp_enabled_tools="[]"), {})
    assert form.is_valid()
    assert form.changes(overrides) == {"enable_reranking": None, "retain_mission": None, "mcp_enabled_tools": []}
    with pytest.raises(Problem, match="incomplete"):
        BankSettingsForm(sent(opened, opened_on=""), {})


def test_an_unclosed_quote_is_refused_and_one_inside_a_tag_is_text():
    for typed in ('"open, b, c', 'a, "b"", c'):
        with pytest.raises(forms.ValidationError, match="never closed"):
            TagsField().clean(typed)
    assert TagsField().clean('5" disk, "a,b" , c') == ('5" disk', "a,b", "c")


def test_an_expected_failure_goes_on_the_form_and_a_bug_does_not():
    form = submit(SampleForm(initial=STORED))
    with errors_on(form):
        raise errors.Timeout("Too slow.")
    assert form.non_field_errors() == ["Too slow."]
    with pytest.raises(KeyError), errors_on(form):
        raise KeyError
