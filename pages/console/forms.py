"""The console's forms."""

from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS

from dashboard.hindsight.memories import FACT_TYPES
from dashboard.mirror.tree import Tree
from dashboard.problems import Problem
from dashboard.web.forms import MultilineField, TagsField, errors_on
from pages.editing import validation

MAX_QUESTION = 10_000
MAX_NOTE = 200_000
MAX_TOKENS = 100_000

BUDGETS = [("low", "Low"), ("mid", "Mid"), ("high", "High")]
TAG_MATCHES = [
    ("any", "any: one of the tags, or untagged"),
    ("all", "all: every tag, or untagged"),
    ("any_strict", "any_strict: one of the tags"),
    ("all_strict", "all_strict: every tag"),
    ("exact", "exact: these tags and no other"),
]


class QuestionForm(forms.Form):
    """What recall and reflect share. The fields are named as the API names them."""

    q = MultilineField(label="Question", rows=3, max_length=MAX_QUESTION)
    budget = forms.ChoiceField(choices=BUDGETS, help_text="How hard the server looks.")
    max_tokens = forms.IntegerField(label="Token limit", min_value=1, max_value=MAX_TOKENS, help_text="Of the answer.")
    types = forms.MultipleChoiceField(
        choices=[(kind, kind) for kind in FACT_TYPES],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="None ticked is all.",
    )
    tags = TagsField()
    tags_match = forms.ChoiceField(label="Tag match", choices=TAG_MATCHES)

    def clean_q(self) -> str:
        question: str = self.cleaned_data["q"]
        if not any(map(str.isalnum, question)):
            raise forms.ValidationError("A question needs at least one word.")
        return question

    @property
    def has_unusual_options(self) -> bool:
        """Whether the options must be in view: one is wrong, or narrows what is found."""
        return bool(self.errors.keys() - {"q", NON_FIELD_ERRORS} or self["types"].value() or self["tags"].value())

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "q"}


class NoteForm(forms.Form):
    text = MultilineField(label="Note", rows=8, max_length=MAX_NOTE)
    context = forms.CharField(required=False, max_length=1000, help_text="Where it comes from, such as “code review”.")
    tags = TagsField()
    #: Made anew for each empty form, so that sending it twice stores one note.
    token = forms.UUIDField(widget=forms.HiddenInput, required=False)


class PageForm(forms.Form):
    name = forms.CharField(max_length=validation.MAX_NAME)
    folder = forms.ChoiceField(required=False)
    refresh = forms.BooleanField(
        label="Let Hindsight rewrite it as memories arrive", required=False, help_text="Each rewrite costs tokens."
    )

    def __init__(self, tree: Tree, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.tree = tree
        folders = [(node.id, tree.path(node.id)) for node in tree.descendants(None) if node.kind == "folder"]
        self.fields["folder"].choices = [("", "Top of the bank"), *folders]  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.errors:
            return
        folder = self.cleaned_data["folder"] or None
        with errors_on(self, "name"):
            name = self.cleaned_data["name"] = validation.typed_name(self.cleaned_data["name"])
            validation.check_depth(len(self.tree.ancestors(folder)) + 2 if folder else 1, name)
            if any(
                n.kind == "page" and validation.name_key(n.name) == validation.name_key(name)
                for n in self.tree.children(folder)
            ):
                raise Problem("A page of that name is already in this folder.")
