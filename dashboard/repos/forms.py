import os

from django import forms

from dashboard.plugins.machine import Machine
from dashboard.repos.connect import people
from dashboard.web.forms import as_validation_error


class FolderForm(forms.Form):
    folder = forms.CharField(
        label="The repo's folder",
        max_length=1000,
        help_text="A full path on the dashboard's machine. Repos under the home folder are found once an agent runs.",
        widget=forms.TextInput({"placeholder": "~/src/shop", "autocapitalize": "off", "spellcheck": "false"}),
    )

    def clean_folder(self) -> str:
        text = self.cleaned_data["folder"].strip("\"'")
        if not (os.path.isabs(text) or text.startswith("~/")):
            raise forms.ValidationError("Give the full path, starting with / or ~/.")
        folder = Machine.at().locate(text)
        if not os.path.isdir(folder):
            raise forms.ValidationError(f"{folder} is not a folder on the dashboard's machine.")
        return str(folder)


class PersonForm(forms.Form):
    person = forms.CharField(
        label="Your name",
        required=False,
        help_text="Stored with each conversation, along with the machine's name. Leave it empty to name nobody.",
        widget=forms.TextInput({"maxlength": people.MAX_LENGTH, "autocapitalize": "off", "spellcheck": "false"}),
    )

    def clean_person(self) -> str:
        with as_validation_error():
            return people.clean_name(name) if (name := self.cleaned_data["person"]) else ""
