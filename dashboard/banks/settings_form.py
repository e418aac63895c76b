"""A bank's settings as a form. The server decides which there are; we word and group those that we know."""

import contextlib
import json
from dataclasses import dataclass
from typing import Any

from django import forms

from dashboard.banks.forms import Prose
from dashboard.hindsight import errors
from dashboard.hindsight.types import BankConfig
from dashboard.mirror.models import BankList, BankState
from dashboard.problems import Problem
from dashboard.server.connection import Connection

_WORDED = {
    "retain_mission": ("What to remember", "Steers which facts are drawn from new text."),
    "observations_mission": ("What to conclude", "Steers which observations are drawn from the facts."),
    "reflect_mission": ("How to answer", "The role that the server takes when it reflects and writes pages."),
    "disposition_skepticism": ("Skepticism", "From 1, trusting, to 5, doubting."),
    "disposition_literalism": ("Literalism", "From 1, reading between the lines, to 5, to the letter."),
    "disposition_empathy": ("Empathy", "From 1, detached, to 5, mindful of feelings."),
}
# The first group with a word in a setting's name gets it.
_GROUPS = {
    "Missions": ("_mission",),
    "Disposition": ("disposition_",),
    "Pages and models": ("mental_model", "knowledge_page"),
    "Recall": ("recall_", "_retrieval", "rerank", "text_search"),
    "Storing memories": ("retain_", "entit", "document_text", "timezone"),
    "Observations": ("observation", "consolidation"),
    "Reflect": ("reflect_",),
    "Other": ("",),
}
OPEN_GROUPS = ("Missions", "Disposition")
# Most settings show their type by their value. These can be null, and any other that is null is taken as JSON.
_TEXTS = ("_mission", "_instructions")
_NULLABLE = {"retain_default_strategy": "", "retain_structured_chunk_size": 0}
BANKS_TO_ASK = 3


@dataclass(frozen=True)
class Setting:
    key: str
    field: forms.BoundField
    default: str
    overridden: bool


def defaults(connection: Connection, bank: str, config: BankConfig) -> dict[str, Any]:
    """The server's defaults, as far as this bank, earlier looks and a few other banks reveal them."""
    roster, _ = BankList.objects.get_or_create(server=connection.key)
    known: dict[str, Any] = roster.defaults | _revealed(config)
    others = BankState.objects.on(connection).filter(gone=False).exclude(bank=bank).order_by("fact_count")
    for other in others.values_list("bank", flat=True)[:BANKS_TO_ASK]:
        if config.overrides.keys() - known.keys():
            with contextlib.suppress(errors.HindsightError):
                known = _revealed(connection.client.within(2).banks.config(other)) | known
    if known != roster.defaults:
        BankList.objects.filter(pk=roster.pk).update(defaults=known)
    return known


def _revealed(config: BankConfig) -> dict[str, Any]:
    return {key: value for key, value in config.effective.items() if key not in config.overrides}


class Json(forms.JSONField):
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


class SettingsForm(forms.Form):
    """An empty field means the server's default.

    `opened_on` carries the settings as they were shown, so the form can be drawn again while the server is down, and
    tells the user's changes from those that someone else made meanwhile.
    """

    opened_on = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, config: BankConfig, known: dict[str, Any], data: Any = None) -> None:
        initial = {key: str(value) if isinstance(value, bool) else value for key, value in config.overrides.items()}
        super().__init__(data, initial={**initial, "opened_on": _packed(config)})
        self.config, self.known = config, known
        self.keys = [key for key in _WORDED if key in config.effective]
        self.keys += sorted(config.effective.keys() - _WORDED.keys() - {"opened_on"})
        for key in self.keys:
            self.fields[key] = _field(key, config.effective[key])

    @staticmethod
    def unpack(packed: str) -> BankConfig:
        try:
            effective, overrides = json.loads(packed)
            return BankConfig(dict(effective), dict(overrides))
        except (ValueError, TypeError, RecursionError):
            raise Problem("The form is incomplete. Reload it and try again.") from None

    def groups(self) -> list[tuple[str, list[Setting], int, bool]]:
        """Each group's title, its settings, how many of them are overridden, and whether it starts open."""
        found: dict[str, list[Setting]] = {title: [] for title in _GROUPS}
        for key in self.keys:
            title = next(title for title, words in _GROUPS.items() if any(word in key for word in words))
            found[title].append(Setting(key, self[key], self._default(key), key in self.config.overrides))
        return [
            (title, group, sum(s.overridden for s in group), title in OPEN_GROUPS or any(s.field.errors for s in group))
            for title, group in found.items()
            if group
        ]

    def _default(self, key: str) -> str:
        if key not in self.known:
            return "not known: the server hides it while it is overridden"
        value = self.known[key]
        if isinstance(value, bool):
            return "on" if value else "off"
        return "none" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    def changes(self, current: BankConfig) -> dict[str, Any]:
        """What the user changed, with None for "back to the default". Raises once where someone else did too."""
        typed = {key: None if self.cleaned_data[key] == "" else self.cleaned_data[key] for key in self.keys}
        before = self.config.overrides
        changed = {key: typed[key] for key in self.keys if key in self.data and typed[key] != _as_sent(before.get(key))}
        clashes = [key for key in changed if current.overrides.get(key) not in (before.get(key), changed[key])]
        for key in clashes:
            now = current.overrides.get(key, "the default")
            self.add_error(key, f"Someone changed this to “{now}” after you opened the form.")
        if clashes:
            seen = BankConfig(self.config.effective, before | {key: current.overrides.get(key) for key in clashes})
            self.data = {**dict(self.data.items()), "opened_on": _packed(seen)}
            raise Problem("Nothing was saved, because of changes made meanwhile. Save again to replace them.")
        return changed


def _packed(config: BankConfig) -> str:
    return json.dumps([config.effective, config.overrides])


def _as_sent(value: Any) -> Any:
    return (value.replace("\r\n", "\n").strip() or None) if isinstance(value, str) else value


def _field(key: str, value: Any) -> forms.Field:
    label, help_text = _WORDED.get(key, (key.replace("_", " ").capitalize(), ""))
    about: dict[str, Any] = {"label": label, "help_text": help_text, "required": False}
    value = _NULLABLE.get(key, value)
    if key.startswith("disposition_"):
        return forms.IntegerField(min_value=1, max_value=5, **about)
    if key.endswith(_TEXTS):
        return Prose(rows=3, **about)
    if isinstance(value, bool):
        choices = [("", "Default"), ("True", "On"), ("False", "Off")]
        return forms.TypedChoiceField(choices=choices, coerce=lambda choice: choice == "True", **about)
    if isinstance(value, int):
        return forms.IntegerField(**about)
    if isinstance(value, float):
        return forms.FloatField(**about)
    if isinstance(value, str) and key != "default_observation_scopes":
        return forms.CharField(**about)
    return Json(
        widget=forms.Textarea({"rows": 2 if value is None else 8, "class": "mono"}), **about | {"help_text": "JSON."}
    )
