import secrets
from typing import Any

from django import forms
from django.core.cache.backends.locmem import LocMemCache
from django.core.validators import RegexValidator
from django.http import QueryDict

from dashboard.problems import Problem
from dashboard.server.addresses import clean_url
from dashboard.server.embedded.model_choice import NO_MODEL, ModelChoice
from dashboard.server.providers import PROVIDERS

#: A key is never sent back to the browser, so one that has passed a test waits here to be saved.
_tested = LocMemCache("tested models", {"TIMEOUT": 900})
_ONE_WORD = RegexValidator(r"\A[!-~]+\Z", "This holds a space or an unusual character. Copy it again.")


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
        return _url(self.cleaned_data["url"])


def _url(text: str) -> str:
    try:
        return clean_url(text, "This")
    except Problem as error:
        raise forms.ValidationError(str(error)) from None


def _providers(*, keyed: bool) -> list[tuple[str, str]]:
    return [(each.id, each.label) for each in PROVIDERS.values() if (each.key == "required") == keyed]


class ModelForm(forms.Form):
    provider = forms.ChoiceField(
        choices=[
            ("", "Choose one"),
            ("Need no key", _providers(keyed=False)),
            ("Need a key", _providers(keyed=True)),
        ]
    )
    model = forms.CharField(max_length=200, help_text="Its name at that provider.")
    key = forms.CharField(
        label="API key",
        required=False,
        max_length=4000,
        validators=[_ONE_WORD],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Kept in a file that only the dashboard's own user can read, and never shown again.",
    )
    base_url = forms.CharField(
        label="Base URL",
        required=False,
        max_length=2000,
        widget=forms.TextInput({"inputmode": "url"}),
        help_text="Only if the provider is not at its usual address, such as http://192.168.1.5:11434/v1.",
    )

    def __init__(self, data: QueryDict | None, stored: ModelChoice) -> None:
        super().__init__(
            data, initial={"provider": stored.provider, "model": stored.model, "base_url": stored.base_url}
        )
        self.stored, self.has_stored_key = stored, bool(stored.key)
        self.choice = NO_MODEL
        if stored.key:
            self.fields["key"].help_text = "Leave it empty to keep the stored key, with the same provider and base URL."

    def clean_base_url(self) -> str:
        return _url(url) if (url := self.cleaned_data["base_url"]) else ""

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        provider, base_url = PROVIDERS[given["provider"]], given["base_url"]
        tested: ModelChoice = _tested.get(self._ticket(), NO_MODEL)
        key = given["key"] or tested.key_for(provider.id, base_url) or self.stored.key_for(provider.id, base_url)
        if base_url and not provider.takes_base_url:
            self.add_error("base_url", f"{provider.label} takes no base URL. Leave this empty.")
        if key and provider.key == "none":
            self.add_error("key", f"{provider.label} takes no key. Leave this empty.")
        if not key and provider.key == "required":
            anything = " If the service at that base URL asks for none, type any word." * bool(base_url)
            self.add_error("key", f"{provider.label} needs a key.{anything}")
        self.choice = ModelChoice(provider.id, given["model"], base_url, key)
        return given

    def keep_key(self) -> str:
        """Returns the ticket with which the form can be sent again without its key."""
        if not self.choice.key:
            return ""
        _tested.set(ticket := secrets.token_hex(16), self.choice)
        self["key"].help_text = "Leave it empty to use the key that has just passed the test."
        return ticket

    def _ticket(self) -> str:
        ticket = str(self.data.get("ticket", ""))
        return ticket[:32] if ticket.isalnum() else ""
