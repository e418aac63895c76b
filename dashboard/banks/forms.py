"""The forms of the bank screens, but for the settings, whose fields depend on the server."""

import hashlib
import json
from datetime import UTC, datetime, time
from typing import Any, Self

from django import forms

from dashboard.banks import uploads
from dashboard.hindsight import bank_id_problem
from dashboard.problems import Problem

MAX_TEXT = 100_000


class Prose(forms.CharField):
    """Text of several lines. Browsers send CRLF for each of its line ends."""

    def __init__(self, *, rows: int = 4, max_length: int | None = MAX_TEXT, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), max_length=max_length, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Tags(forms.CharField):
    def __init__(self, help_text: str = "") -> None:
        super().__init__(required=False, max_length=5000, help_text=f"Separated by commas. {help_text}".strip())

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, super().clean(value).split(",")))))


class BankId(forms.CharField):
    def validate(self, value: str) -> None:
        super().validate(value)
        if value and (problem := bank_id_problem(value)):
            raise forms.ValidationError(problem)


class Files(forms.FileField):
    class Input(forms.FileInput):
        allow_multiple_selected = True

    widget = Input

    def clean(self, data: Any, initial: Any = None) -> uploads.Upload:
        try:
            return uploads.read(data or [])
        except Problem as problem:
            raise forms.ValidationError(str(problem)) from None


class EditForm(forms.Form):
    """Remembers what it was opened on, so that saving cannot silently undo someone else's change."""

    version = forms.CharField(widget=forms.HiddenInput, required=False)

    @classmethod
    def opened_on(cls, values: dict[str, Any]) -> Self:
        return cls(initial={**values, "version": _version(values)})

    def changes(self, current: dict[str, Any]) -> dict[str, Any]:
        """The fields that differ from `current`. Raises once if that is no longer what the form was opened on."""
        # Compared as a browser would have sent them back, which trims text and splits tags at commas.
        untouched = {name: self._as_sent(name, value) for name, value in current.items()}
        changed = {name: self.cleaned_data[name] for name in current if self.cleaned_data[name] != untouched[name]}
        if changed and self.cleaned_data["version"] != _version(current):
            self.data = {**dict(self.data.items()), "version": _version(current)}
            now = "; ".join(f"{self[name].label.lower()}: “{untouched[name]}”" for name in changed)
            raise Problem(f"Someone changed this after you opened it. It now has {now}. Save again to replace that.")
        return changed

    def _as_sent(self, name: str, value: Any) -> Any:
        try:
            return self.fields[name].clean(self.fields[name].prepare_value(value))
        except forms.ValidationError:
            return value


def _version(values: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


class NewBankForm(forms.Form):
    id = BankId(
        help_text="What agents are configured with, such as coding-agent::payments. It cannot be changed later."
    )
    name = forms.CharField(label="Display name", required=False, max_length=200)


class NameForm(forms.Form):
    name = forms.CharField(label="Display name", max_length=200, help_text="The id, which agents use, stays as it is.")


class MemoryFilter(forms.Form):
    TYPES = [
        ("", "All types"),
        ("world", "World facts"),
        ("experience", "Experiences"),
        ("observation", "Observations"),
    ]

    q = forms.CharField(label="Text", required=False, max_length=1000, widget=forms.SearchInput)
    type = forms.ChoiceField(required=False, choices=TYPES)
    tag = forms.CharField(required=False, max_length=1000)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))
    state = forms.ChoiceField(required=False, choices=[("", "Valid"), ("invalidated", "Invalidated")])
    document = forms.CharField(required=False, max_length=4000, strip=False, widget=forms.HiddenInput)

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "This is before the first day.")

    def filters(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {
            "query": data["q"],
            "type": data["type"],
            "tags": [data["tag"]] if data["tag"] else [],
            "since": data["since"] and datetime.combine(data["since"], time.min, UTC),
            "until": data["until"] and datetime.combine(data["until"], time.max, UTC),
            "invalidated": bool(data["state"]),
            "document_id": data["document"],
        }


class MemoryForm(EditForm):
    text = Prose(help_text="Observations drawn from the old wording are dropped and drawn again.")
    context = Prose(required=False, rows=2)


class DocumentForm(forms.Form):
    text = Prose(required=False, rows=10, max_length=uploads.MAX_TEXT_BYTES)
    id = forms.CharField(
        label="Id for the text", required=False, max_length=500, help_text="Left empty, one is made up."
    )
    upload = Files(label="Files", required=False, help_text=uploads.HELP)
    context = forms.CharField(
        required=False, max_length=1000, help_text="Where this comes from, such as “design review”."
    )
    tags = Tags()
    replace = forms.BooleanField(label="Replace documents that have the same id or file name", required=False)

    def clean_id(self) -> str:
        document_id: str = self.cleaned_data["id"]
        if document_id in (".", "..") or document_id.endswith(("/chunks", "/history")):
            raise forms.ValidationError("Hindsight's API could not open a document with this id. Choose another.")
        return document_id

    def clean(self) -> None:
        if not self.errors and not (self.cleaned_data["text"] or self.cleaned_data["upload"]):
            raise forms.ValidationError("Type some text or choose a file.")


class ModelForm(EditForm):
    name = forms.CharField(max_length=256)
    question = Prose(help_text="The server answers it from the bank's memories.")
    tags = Tags("Only memories that carry all of them are read.")
    max_tokens = forms.IntegerField(label="Length in tokens", min_value=256, max_value=8192, initial=2048)
    automatic = forms.BooleanField(label="Refresh it whenever new memories arrive", required=False)


class DirectiveForm(EditForm):
    name = forms.CharField(max_length=256)
    text = Prose(label="Rule")
    priority = forms.IntegerField(initial=0, min_value=-(10**6), max_value=10**6, help_text="Higher ones come first.")
    tags = Tags("With tags, it applies only to questions that carry one of them.")
    active = forms.BooleanField(required=False, initial=True)


class BudgetForm(forms.Form):
    usd = forms.FloatField(label="Dollars a day", required=False, min_value=0.01, max_value=10**6)
    tokens = forms.IntegerField(label="Tokens a day", required=False, min_value=1, max_value=10**12)


class RestoreForm(forms.Form):
    archive = forms.FileField(label="Backup", widget=forms.FileInput({"accept": ".zip"}))
    bank = BankId(label="Bank id", required=False, help_text="Left empty, the id that the backup was made from.")
    merge = forms.BooleanField(
        label="If that bank exists, add what it lacks",
        required=False,
        help_text="Its own documents, pages and settings stay as they are.",
    )
