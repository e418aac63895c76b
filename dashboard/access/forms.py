"""The forms for signing in, passwords, accounts and tokens."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password

from dashboard.access import accounts, tokens
from dashboard.web.forms import as_validation_error

MAX_PASSWORD = 1000


def _password(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=MAX_PASSWORD, widget=widget, help_text=help_text)


def _name(autocomplete: str) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": autocomplete, "autocapitalize": "none", "spellcheck": "false"})
    return forms.CharField(max_length=150, widget=widget)


class LoginForm(forms.Form):
    username = _name("username")
    password = _password("Password", "current-password")


class NewNameForm(forms.Form):
    username = _name("off")

    def clean_username(self) -> str:
        with as_validation_error():
            return accounts.clean_name(self.cleaned_data["username"])


class NewPasswordForm(forms.Form):
    password = _password("New password", "new-password", "At least 10 characters, and not a common one.")
    again = _password("The same again", "new-password")

    def __init__(self, *args: Any, user: User | None = None) -> None:
        super().__init__(*args)
        self.user = user

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password, self.user or User(username=self.cleaned_data.get("username", "")))
        return password

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")


class FirstAdminForm(NewPasswordForm, NewNameForm):
    pass


class ChangePasswordForm(NewPasswordForm):
    current = _password("Current password", "current-password")
    field_order = ["current"]


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=[(role, role.title()) for role in accounts.ROLES])


class NewAccountForm(RoleForm, NewNameForm):
    pass


class TokenForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="What will use it.")
    role = forms.ChoiceField(choices=[(role, role.title()) for role in tokens.ROLES])
    days = forms.TypedChoiceField(
        label="Expires",
        choices=[(30, "In 30 days"), (90, "In 90 days"), (365, "In a year"), ("", "Never")],
        coerce=int,
        empty_value=None,
        required=False,
        initial=90,
    )

    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        self.fields["role"].widget.choices = [(role, role.title()) for role in tokens.roles_for(user)]
