"""A bank's settings as a form. The server decides which there are; we label and group those that we know."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms

from dashboard import setting_checks
from dashboard.hindsight import audit, errors
from dashboard.hindsight.types import BankConfig
from dashboard.mirror import bank_list
from dashboard.mirror.models import BankList
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from dashboard.web.forms import EditForm, MultilineField, errors_on

_LABELS = {
    "retain_mission": ("Retain mission", "Which facts to extract from new text."),
    "observations_mission": ("Observations mission", "What to consolidate the facts into."),
    "reflect_mission": ("Reflect mission", "The role to take in answers and pages."),
    "disposition_skepticism": ("Skepticism", "From 1, trusting, to 5, doubting."),
    "disposition_literalism": ("Literalism", "From 1, reading between the lines, to 5, to the letter."),
    "disposition_empathy": ("Empathy", "From 1, detached, to 5, mindful of feelings."),
    audit.SETTING: ("Audit log", "It stores prompts and conversations on the server, by default for ever."),
}
# The first group with a word in a setting's name gets it.
_GROUPS = {
    "Missions": ("_mission",),
    "Disposition": ("disposition_",),
    "Pages and models": ("mental_model", "knowledge_page"),
    "Recall": ("recall_", "_retrieval", "rerank", "text_search"),
    "Retain": ("retain_", "entit", "document_text", "timezone"),
    "Consolidate": ("observation", "consolidation"),
    "Reflect": ("reflect_",),
    "Other": ("",),
}
OPEN_GROUPS = ("Missions", "Disposition")
# Most settings show their type by their value. These can be null, and any other that is null is taken as JSON.
_TEXTS = ("_mission", "_instructions")
_NULLABLE = {"retain_default_strategy": "", "retain_structured_chunk_size": 0}
BANKS_TO_ASK = 3
_EFFECTIVE = "_effective"


@dataclass(frozen=True)
class Setting:
    key: str
    field: forms.BoundField
    value: str
    default: str
    overridden: bool


def defaults(connection: Connection, bank: str, config: BankConfig) -> dict[str, Any]:
    """The server's defaults, as far as this bank, earlier requests and a few other banks reveal them."""
    listing, _ = BankList.objects.get_or_create(server=connection.key)
    known: dict[str, Any] = listing.defaults | _revealed(config)
    others = bank_list.banks(connection).exclude(bank=bank).order_by("fact_count")
    for other in others.values_list("bank", flat=True)[:BANKS_TO_ASK]:
        if config.overrides.keys() - known.keys():
            with contextlib.suppress(errors.HindsightError):
                known = _revealed(connection.client.within(2).banks.config(other)) | known
    if known != listing.defaults:
        BankList.objects.filter(pk=listing.pk).update(defaults=known)
    return known


def _revealed(config: BankConfig) -> dict[str, Any]:
    return {key: value for key, value in config.effective.items() if key not in config.overrides}


class JsonField(forms.JSONField):
    # An empty list is a value: it switches every MCP tool off, for one.
    empty_values = [None, ""]

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, forms.fields.InvalidJSONInput):
            return value
        return "" if value is None else json.dumps(value, indent=2, ensure_ascii=False)

    def to_python(self, value: Any) -> Any:
        try:
            parsed = super().to_python(value.strip() if isinstance(value, str) else value)
            json.dumps(parsed, allow_nan=False)
        except (RecursionError, ValueError):
            raise forms.ValidationError("Enter a valid JSON.") from None
        return parsed

    def bound_data(self, data: Any, initial: Any) -> Any:
        return forms.fields.InvalidJSONInput(data or "")


class SettingsForm(EditForm):
    """An empty field means the server's default.

    Its initial values are the bank's overrides. It carries the effective settings too, which decide its fields, so that
    it can be drawn again while the server is down.
    """

    def __init__(
        self, data: Any, known: dict[str, Any], config: BankConfig | None = None, *, is_admin: bool = False
    ) -> None:
        super().__init__(data, initial={**config.overrides, _EFFECTIVE: config.effective} if config else None)
        if (effective := self.initial.get(_EFFECTIVE)) is None:
            raise Problem("The form is incomplete. Reload it and try again.")
        self.known = known
        self.keys = [key for key in _LABELS if key in effective]
        self.keys += sorted(effective.keys() - _LABELS.keys() - self.fields.keys())
        self.keys = [key for key in self.keys if is_admin or key != audit.SETTING]
        for key in self.keys:
            self.fields[key] = _field(key, effective[key])

    def clean(self) -> None:
        super().clean()
        asked = self.data.get(audit.SETTING, "")
        if audit.SETTING not in self.keys and asked not in ("", str(self.initial.get(audit.SETTING))):
            self.add_error(None, "Only an admin can switch the audit log.")
        for key, value in list(self.cleaned_data.items()):
            if value not in ("", self.initial.get(key)):
                with errors_on(self, key):
                    setting_checks.check_bank_setting(key, value)

    def groups(self) -> list[tuple[str, list[Setting], int, bool]]:
        """Each group's title, its settings, how many of them are overridden, and whether it starts open."""
        found: dict[str, list[Setting]] = {title: [] for title in _GROUPS}
        for key in self.keys:
            title = next(title for title, words in _GROUPS.items() if any(word in key for word in words))
            default = _in_words(self.known[key]) if key in self.known else "not known while it is overridden"
            value = _in_words(self.initial[_EFFECTIVE][key])
            found[title].append(Setting(key, self[key], value, default, key in self.initial))
        return [
            (title, group, sum(s.overridden for s in group), title in OPEN_GROUPS or any(s.field.errors for s in group))
            for title, group in found.items()
            if group
        ]

    def changes(self, current: Mapping[str, Any]) -> dict[str, Any]:
        """None stands for "back to the default"."""
        return {key: None if value == "" else value for key, value in super().changes(current).items()}


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "none" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _field(key: str, value: Any) -> forms.Field:
    label, help_text = _LABELS.get(key, (key.replace("_", " ").capitalize(), ""))
    about: dict[str, Any] = {"label": label, "help_text": help_text, "required": False}
    value = _NULLABLE.get(key, value)
    if key.startswith("disposition_"):
        return forms.IntegerField(min_value=1, max_value=5, **about)
    if key == setting_checks.EXTRACTION_MODE:
        # The bank's own is offered whatever it is, so that its other settings can be saved.
        modes = {mode: mode for mode in (*setting_checks.EXTRACTION_MODES, value) if mode}
        return forms.ChoiceField(choices={"": "Default"} | modes, **about)
    if key.endswith(_TEXTS):
        return MultilineField(rows=3, **about)
    if isinstance(value, bool):
        choices = [("", "Default"), ("True", "On"), ("False", "Off")]
        return forms.TypedChoiceField(choices=choices, coerce=lambda choice: choice == "True", **about)
    if isinstance(value, int):
        return forms.IntegerField(**about)
    if isinstance(value, float):
        return forms.FloatField(**about)
    if isinstance(value, str) and key != "default_observation_scopes":
        return forms.CharField(**about)
    return JsonField(
        widget=forms.Textarea({"rows": 2 if value is None else 8, "class": "mono"}), **about | {"help_text": "JSON."}
    )
