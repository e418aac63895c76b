from django import forms

from dashboard.problems import Problem
from dashboard.server.discovery import clean_url


class ServerForm(forms.Form):
    url = forms.CharField(
        label="URL",
        max_length=2000,
        widget=forms.TextInput({"placeholder": "http://127.0.0.1:8888", "inputmode": "url"}),
    )
    token = forms.CharField(
        required=False,
        max_length=4000,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="Leave it empty if the server needs none. It is sent to this URL only, and never shown again.",
    )

    def clean_url(self) -> str:
        try:
            return clean_url(self.cleaned_data["url"], "This")
        except Problem as error:
            raise forms.ValidationError(str(error)) from None
