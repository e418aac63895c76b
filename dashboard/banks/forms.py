"""The forms of the bank screens, but for the settings, whose fields depend on the server."""

from datetime import UTC, datetime, time
from typing import Any

from django import forms

from dashboard.banks import uploads
from dashboard.hindsight import bank_id_problem
from dashboard.web.forms import EditForm, MultilineField, TagsField, as_validation_error


class BankIdField(forms.CharField):
    def validate(self, value: str) -> None:
        super().validate(value)
        if value and (problem := bank_id_problem(value)):
            raise forms.ValidationError(problem)


class FilesField(forms.FileField):
    class Input(forms.FileInput):
        allow_multiple_selected = True

    widget = Input

    def clean(self, data: Any, initial: Any = None) -> uploads.Upload:
        with as_validation_error():
            return uploads.read(data or [])


class NewBankForm(forms.Form):
    id = BankIdField(help_text="Agents use it, as in coding-agent::payments. It cannot be changed.")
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
    text = MultilineField(help_text="Its observations are deleted and consolidated again.")
    context = MultilineField(required=False, rows=2)
    entities = TagsField("Add any name that is new to the bank; the rest follow the text.")


class DocumentForm(forms.Form):
    text = MultilineField(required=False, rows=10, max_length=uploads.MAX_TEXT_BYTES)
    id = forms.CharField(label="Id for the text", required=False, max_length=500, help_text="Optional.")
    upload = FilesField(label="Files", required=False, help_text=uploads.HELP)
    context = forms.CharField(
        required=False, max_length=1000, help_text="Where this comes from, such as “design review”."
    )
    tags = TagsField()
    replace = forms.BooleanField(
        label="Replace documents that have the same id or file name",
        required=False,
        help_text="Their facts are extracted again, which undoes corrections and invalidations.",
    )

    def clean_id(self) -> str:
        document_id: str = self.cleaned_data["id"]
        if document_id in (".", "..") or document_id.endswith(("/chunks", "/history")):
            raise forms.ValidationError("Hindsight's API could not open a document with this id. Choose another.")
        return document_id

    def clean(self) -> None:
        if not self.errors and not (self.cleaned_data["text"] or self.cleaned_data["upload"]):
            raise forms.ValidationError("Type some text or choose a file.")


class MentalModelForm(EditForm):
    name = forms.CharField(max_length=256)
    question = MultilineField(help_text="The server answers it from the bank's memories.")
    tags = TagsField("Only memories that carry all of them are read.")
    max_tokens = forms.IntegerField(label="Length in tokens", min_value=256, max_value=8192, initial=2048)
    automatic = forms.BooleanField(label="Refresh it whenever new memories arrive", required=False)


class DirectiveForm(EditForm):
    name = forms.CharField(max_length=256)
    text = MultilineField(label="Rule")
    priority = forms.IntegerField(initial=0, min_value=-(10**6), max_value=10**6, help_text="Higher ones come first.")
    tags = TagsField("With tags, it applies only to questions that carry one of them.")
    active = forms.BooleanField(required=False, initial=True)


class BudgetForm(forms.Form):
    usd = forms.FloatField(label="Dollars a day", required=False, min_value=0.01, max_value=10**6)
    tokens = forms.IntegerField(label="Tokens a day", required=False, min_value=1, max_value=10**12)


class RestoreForm(forms.Form):
    archive = forms.FileField(label="Backup", widget=forms.FileInput({"accept": ".zip"}))
    bank = BankIdField(label="Bank id", required=False, help_text="Left empty, the id that the backup was made from.")
    merge = forms.BooleanField(
        label="If that bank exists, add what it lacks",
        required=False,
        help_text="Its own documents, pages and settings stay as they are.",
    )
