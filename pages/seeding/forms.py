import io
from collections import Counter
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from dashboard.problems import Problem
from pages.seeding.formats import decoding, limits, markdown_files, zips
from pages.seeding.formats.markdown_files import MarkdownFiles
from pages.seeding.formats.reading import Outline
from pages.seeding.formats.source import shorten
from pages.seeding.seeder import SeedOptions

MAX_BANKS = 200


class OwnTemplateForm(forms.Form):
    text = forms.CharField(
        label="Paste JSON or YAML",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 10, "class": "mono", "spellcheck": "false", "wrap": "off"}),
    )
    file = forms.FileField(
        label="Or choose a file",
        required=False,
        allow_empty_file=True,
        help_text="A template of ours or of Hindsight's, or DeepWiki's .devin/wiki.json. A file overrides pasted text.",
    )

    def content(self) -> tuple[str, str]:
        """The text and what to call it."""
        if upload := self.cleaned_data["file"]:
            return decoding.decode(_read(upload), shorten(upload.name)), shorten(upload.name)
        if not self.cleaned_data["text"].strip():
            raise Problem("Paste a template, or choose a file.")
        return self.cleaned_data["text"], "The pasted template"


def uploaded_pages(uploads: list[UploadedFile]) -> MarkdownFiles:
    if not uploads:
        raise Problem("Choose a ZIP archive, or some Markdown files.")
    limits.check_size(sum(upload.size or 0 for upload in uploads), "The upload")
    contents = {upload.name or "": _read(upload) for upload in uploads}
    if len(contents) < len(uploads):
        twice = Counter(upload.name or "" for upload in uploads).most_common(1)[0][0]
        raise Problem(f"Two of the files are called {shorten(twice)}. Upload a ZIP, which keeps their folders.")
    if others := [name for name in contents if not markdown_files.is_wanted(name)]:
        if len(contents) > 1:
            raise Problem(f"{shorten(others[0])} is not a Markdown file. Choose one ZIP, or only Markdown files.")
        return zips.unpack(io.BytesIO(contents[others[0]]), shorten(others[0]))
    return MarkdownFiles(shorten(next(iter(contents))) if len(contents) == 1 else f"{len(contents)} files", contents)


def _read(upload: UploadedFile) -> bytes:
    return bytes(upload.read(limits.MAX_BYTES + 1))


class ChoicesForm(forms.Form):
    """Which banks to seed, and how. Its fields depend on the template."""

    new_bank = forms.CharField(label="New bank", required=False, widget=forms.TextInput({"placeholder": "Its id"}))
    as_pages = forms.BooleanField(
        label="Place the mental models in the tree as pages",
        required=False,
        help_text="Otherwise they are created as Hindsight would, and the tree does not show them.",
    )
    shared = forms.BooleanField(
        label="The bank holds several projects",
        required=False,
        help_text="The pages get a folder, names and a tag for this project.",
    )

    def __init__(self, data: Any, outline: Outline, *, is_import: bool) -> None:
        super().__init__(data)
        if not outline.data.get("mental_models"):
            del self.fields["as_pages"]
        variables = {variable.name: variable for variable in outline.variables}
        if is_import:
            del self.fields["shared"]
        for name in variables if is_import else dict.fromkeys(["project", *variables]):
            default = variables[name].default if name in variables else None
            hint = "From the bank's id" if name == "project" else "Required"
            self.fields[f"var_{name}"] = forms.CharField(
                label=name.replace("_", " ").capitalize(),
                required=False,
                max_length=limits.MAX_VARIABLE,
                help_text=variables[name].description if name in variables else "Used only in a bank of several.",
                widget=forms.TextInput({"placeholder": hint if default is None else default}),
            )

    @property
    def variable_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("var_")]

    @property
    def ticked(self) -> list[str]:
        return [bank for bank in self.data.getlist("bank") if bank]  # type: ignore[attr-defined]

    def clean(self) -> None:
        banks = list(dict.fromkeys(filter(None, [*self.ticked, self.cleaned_data.get("new_bank")])))
        if len(banks) > MAX_BANKS:
            raise forms.ValidationError(f"Choose at most {MAX_BANKS} banks at a time.")
        self.cleaned_data["banks"] = banks

    def query(self) -> dict[str, list[str]]:
        """What was chosen, as the address of its preview has it."""
        sent = {name: self.data.getlist(name) for name in ("bank", *self.fields)}  # type: ignore[attr-defined]
        return {name: values for name, values in sent.items() if any(values)}

    def choices(self) -> SeedOptions:
        given = self.cleaned_data
        values = {name.removeprefix("var_"): value for name, value in given.items() if name.startswith("var_")}
        return SeedOptions(values, given.get("as_pages", False), given.get("shared", False))


class SaveUploadForm(forms.Form):
    title = forms.CharField(label="Name", max_length=100)
    description = forms.CharField(required=False, max_length=300)
    replace = forms.BooleanField(label="Replace a saved template of this name", required=False)


class SaveForm(SaveUploadForm):
    field_order = ["title", "description", "project", "text"]

    project = forms.CharField(
        label="Word to make a variable",
        required=False,
        max_length=limits.MAX_VARIABLE,
        help_text="Usually the project's name. Each bank gets its own name in its place.",
    )
    text = forms.BooleanField(
        label="Include the pages' text as starting text",
        required=False,
        help_text="Without it, each new page is written from the memories of its own bank.",
    )
