"""The forms for a page's place and settings."""

from typing import Any

from django import forms

from dashboard.hindsight.memories import FACT_TYPES
from dashboard.mirror.tree import Tree
from dashboard.setting_checks import check_schedule
from dashboard.web.forms import EditForm, MultilineField, TagsField, as_validation_error
from pages.editing import validation
from pages.editing.page_settings import PageSettings

MIN_SIZE, MAX_SIZE = 256, 8192
MAX_QUESTION = 10_000
SCHEDULES = {
    "0 * * * *": "Every hour",
    "0 3 * * *": "Every night at 03:00 UTC",
    "0 3 * * 1": "Every Monday at 03:00 UTC",
}


class PlaceForm(forms.Form):
    name = forms.CharField(strip=False, widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}))
    parent = forms.ChoiceField(
        label="Folder",
        required=False,
        error_messages={"invalid_choice": "That folder no longer exists, or lies inside this one."},
    )

    def __init__(self, data: Any, *, tree: Tree, initial: dict[str, Any], moving: str = "") -> None:
        super().__init__(data, initial=initial)
        inside = {moving, *(node.id for node in tree.descendants(moving))} if moving else set()
        folders = [node.id for node in tree.nodes.values() if node.kind == "folder" and node.id not in inside]
        choices = sorted(((each, tree.path(each)) for each in folders), key=lambda choice: choice[1].lower())
        self.fields["parent"].choices = [("", "Top level"), *choices]  # type: ignore[attr-defined]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        with as_validation_error():
            # A name that the server took from someone else does not stand in the way of a move.
            return name if name == self.initial.get("name") else validation.typed_name(name)

    def clean_parent(self) -> str | None:
        return self.cleaned_data["parent"] or None


class MoveForm(PlaceForm, EditForm):
    pass


class SettingsForm(EditForm):
    question = MultilineField(rows=3, max_length=MAX_QUESTION, help_text="Hindsight keeps the page answering this.")
    tags = TagsField("They decide which memories the page reads.")
    match = forms.ChoiceField(
        label="Read memories that have",
        choices={
            "all_strict": "all of these tags",
            "all": "all of these tags, or none at all",
            "any_strict": "at least one of these tags",
            "any": "at least one of these tags, or none at all",
            "exact": "these tags and no others",
        },
    )
    types = forms.MultipleChoiceField(
        label="Kinds of memory",
        widget=forms.CheckboxSelectMultiple,
        choices={
            "world": "Facts, as they were retained",
            "experience": "Experiences: what an agent did",
            "observation": "Observations, which Hindsight distils from both",
        },
        error_messages={"required": "Tick at least one kind."},
    )
    when = forms.ChoiceField(
        label="Refresh",
        widget=forms.RadioSelect,
        choices={"memories": "When new memories arrive", "schedule": "On a schedule", "manual": "Only by hand"},
    )
    cron = forms.CharField(
        label="Schedule",
        required=False,
        max_length=200,
        widget=forms.TextInput({"list": "schedules", "placeholder": "0 3 * * *"}),
        help_text="Minute, hour, day, month and weekday, in UTC. “0 3 * * *” is every night at 03:00.",
    )
    mode = forms.ChoiceField(
        label="A refresh",
        widget=forms.RadioSelect,
        choices={
            "delta": "Changes only what is new, and keeps people's edits",
            "full": "Writes the whole page again from memories",
        },
    )
    size = forms.IntegerField(
        label="Size in tokens", help_text=f"From {MIN_SIZE} to {MAX_SIZE:,}. 1,000 tokens are about 750 words."
    )

    def __init__(self, data: Any, current: PageSettings) -> None:
        self.current = current
        self.stored = {name: getattr(current, name) for name in self.base_fields if name != "opened_on"}
        super().__init__(data, initial=self.stored)
        self.fields["question"].required = bool(current.question)

    def clean_size(self) -> int:
        size: int = self.cleaned_data["size"]
        if size != self.current.size and not MIN_SIZE <= size <= MAX_SIZE:
            raise forms.ValidationError(f"The size must be from {MIN_SIZE} to {MAX_SIZE:,} tokens.")
        return size

    def clean_cron(self) -> str:
        cron = " ".join(self.cleaned_data["cron"].split())
        if self.cleaned_data.get("when") == "schedule" and cron != self.current.cron:
            with as_validation_error():
                check_schedule(cron)
        if self.cleaned_data.get("when") == "schedule" and not cron:
            raise forms.ValidationError("Give a schedule, such as 0 3 * * *.")
        return cron

    def options(self) -> PageSettings:
        """What was typed, with the page's own value for a field that is not valid."""
        self.is_valid()
        values = self.stored | self.cleaned_data
        values["types"] = tuple(kind for kind in FACT_TYPES if kind in values["types"])
        return PageSettings(**values, groups=self.current.groups)
