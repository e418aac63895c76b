import hashlib

from django import forms

from dashboard.alerts.channels import Channel
from dashboard.alerts.models import Target
from dashboard.problems import Problem
from dashboard.text import printable
from dashboard.web.forms import as_validation_error

MAX_TARGETS = 20


class TargetForm(forms.Form):
    address = forms.CharField(
        max_length=2000,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="A Slack or other webhook URL, mailtos://user:password@host?to=…, desktop://, or any Apprise URL. "
        "It is never shown again.",
    )
    # Not `name`, which the audit log quotes: an address may be pasted here by mistake.
    label = forms.CharField(label="Name (optional)", max_length=60, required=False)

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        with as_validation_error():
            self.service = Channel(address).service
        return address

    def clean(self) -> None:
        if "://" in self.data.get("label", ""):
            self.data = {**{name: self.data[name] for name in self.data}, "label": ""}
            self.add_error("label", "Everybody sees the name, so it cannot be an address.")

    def save(self, origin: str) -> Target:
        if Target.objects.count() >= MAX_TARGETS:
            raise Problem(f"There can be {MAX_TARGETS} targets at most. Remove one first.")
        address, taken = self.cleaned_data["address"], set(Target.objects.values_list("label", flat=True))
        name = printable(self.cleaned_data["label"]).strip() or self.service
        label = next(each for each in [name, *(f"{name} {n}" for n in range(2, len(taken) + 2))] if each not in taken)
        target, is_new = Target.objects.get_or_create(
            digest=hashlib.sha256(address.encode()).hexdigest(),
            defaults={"address": address, "label": label, "service": self.service, "origin": origin},
        )
        if not is_new:
            raise Problem(f"“{target.label}” has that address already.")
        return target
