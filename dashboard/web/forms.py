"""What every app's forms share: two fields, showing a failure, and the guard against lost updates."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django import forms
from django.core import signing
from django.dispatch import Signal
from django.http import HttpRequest, QueryDict

from dashboard.hindsight import errors
from dashboard.problems import Problem
from dashboard.web.error_pages import status_of

MAX_TEXT = 100_000
MAX_TAGS = 50
MAX_TAG_LENGTH = 256

#: Sent by an EditForm, with `form` and the `changes` that are about to be saved.
saving = Signal()

_QUOTED_TAG = re.compile(r'(?:^|[,\n]) *+"(?:[^"]|"")*+("?)')


class MultilineField(forms.CharField):
    """Text of several lines. Browsers send every line end as CRLF, and this gives LF."""

    def __init__(self, *, rows: int = 4, max_length: int | None = MAX_TEXT, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), max_length=max_length, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class TagsField(forms.CharField):
    """Tags between commas, as a tuple. One that holds a comma is put in double quotes."""

    def __init__(self, help_text: str = "") -> None:
        super().__init__(required=False, help_text=f"Separated by commas. {help_text}".strip())

    def prepare_value(self, value: str | Sequence[str] | None) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        return ", ".join('"{}"'.format(tag.replace('"', '""')) if {",", '"'} & set(tag) else tag for tag in value)

    def to_python(self, value: Any) -> Any:
        text = self.prepare_value(value)
        if any(not closing for closing in _QUOTED_TAG.findall(text)):
            raise forms.ValidationError("A tag begins with a double quote that is never closed.")
        try:
            rows = list(csv.reader(io.StringIO(text, newline=""), skipinitialspace=True))
        except csv.Error:
            raise forms.ValidationError("That is too long to be a list of tags.") from None
        return tuple(dict.fromkeys(tag.strip() for row in rows for tag in row if tag.strip()))

    def validate(self, value: Any) -> None:
        if len(value) > MAX_TAGS or any(len(tag) > MAX_TAG_LENGTH or "\0" in tag for tag in value):
            raise forms.ValidationError(f"Use at most {MAX_TAGS} tags of at most {MAX_TAG_LENGTH} characters each.")


class EditForm(forms.Form):
    """A form that cannot silently undo someone else's change.

    It carries its initial values in `opened_on`, which the template must draw. Once it is sent back, those take the
    place of the `initial` that the view gives.
    """

    opened_on = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any = None, *, initial: Mapping[str, Any] | None = None) -> None:
        super().__init__(data)
        with suppress(signing.BadSignature):
            initial = signing.loads(self.data.get("opened_on", ""), salt=__name__)
        self._open_on(initial or {})

    def clean(self) -> None:
        self.cleaned_data.pop("opened_on", None)

    def changes(self, current: Mapping[str, Any]) -> dict[str, Any]:
        """The fields to save: those that this user changed, and that differ from what is stored now.

        Raises Problem if someone else changed one of them too. The form then shows their value, and can be sent again.
        """
        changed = {
            name: value
            for name, value in self.cleaned_data.items()
            if not self.fields[name].widget.value_omitted_from_data(self.data, self.files, name)
            and self._differ(name, value, self.initial.get(name))
            and self._differ(name, value, current.get(name))
        }
        conflicts = {n: current.get(n) for n in changed if self._differ(n, current.get(n), self.initial.get(n))}
        for name, theirs in conflicts.items():
            self.add_error(name, f"Someone {self._describe_change(name, theirs)} after you opened the form.")
        if conflicts:
            self._open_on({**self.initial, **conflicts})
            raise Problem("Nothing was saved, because of changes made meanwhile. Save again to replace them.")
        saving.send(EditForm, form=self, changes=changed)
        return changed

    def _open_on(self, values: Mapping[str, Any]) -> None:
        values = {name: value for name, value in values.items() if name != "opened_on"}
        signed = signing.dumps(values, salt=__name__, compress=True)
        self.initial = values | {"opened_on": signed}
        if self.is_bound:
            data: Any = self.data.copy()  # type: ignore[attr-defined]
            data["opened_on"] = signed
            self.data = data

    def _differ(self, name: str, one: Any, other: Any) -> bool:
        return bool(_as_sent(self.fields[name], one) != _as_sent(self.fields[name], other))

    def _describe_change(self, name: str, value: Any) -> str:
        field = self.fields[name]
        labels = dict(getattr(field, "choices", ()))
        if value in field.empty_values:
            return f"changed this to “{labels['']}”" if "" in labels else "cleared this"
        if isinstance(value, bool):
            return f"switched this {'on' if value else 'off'}"
        shown = field.prepare_value(value)
        parts = shown if isinstance(shown, list | tuple) else [shown]
        return f"changed this to “{'; '.join(str(labels.get(str(part), part)) for part in parts)}”"


def _as_sent(field: forms.Field, value: Any) -> Any:
    """The value as it comes back from a field that was left alone: trimmed, with LF, and in no order."""
    try:
        value = field.to_python(field.prepare_value(value))
    except forms.ValidationError:
        return value
    return set(value) if isinstance(field, TagsField | forms.MultipleChoiceField) else value


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to: None unless it was submitted."""
    return request.POST if request.method == "POST" else None


class Failed(forms.ValidationError):
    """A failure that is shown on a form, and keeps the status that it would have had by itself."""

    def __init__(self, error: Problem | errors.HindsightError) -> None:
        super().__init__(str(error))
        self.status = status_of(error)


@contextmanager
def errors_on(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Puts a failure on the form, which is then shown again with all that was typed."""
    try:
        yield
    except (Problem, errors.HindsightError) as error:
        form.add_error(field, Failed(error))


@contextmanager
def as_validation_error() -> Iterator[None]:
    """For a `clean` method that calls one of our own checks, which raise Problem."""
    try:
        yield
    except Problem as problem:
        raise forms.ValidationError(str(problem)) from None
