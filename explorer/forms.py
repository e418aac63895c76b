"""Checking what the user asked for. The screen and the command share these rules."""

from dataclasses import fields
from typing import Any

from django import forms

from dashboard.git.snapshot import SnapshotError
from dashboard.git.snapshot.selection import exclusion_test
from dashboard.hindsight.addresses import bank_id_problem
from dashboard.problems import Problem
from explorer.agents.runners import AGENTS
from explorer.git import sources
from explorer.runs import choices, remembered, starting
from explorer.runs.options import STATIC, Options

RUNNERS = [STATIC, *AGENTS]

_VERBATIM = {"spellcheck": "false", "autocomplete": "off"}
_SWITCH = {"true": True, "on": True, "yes": True, "1": True, "false": False, "off": False, "no": False, "0": False}


class _Switch(forms.Field):
    """Not a check box, which could not tell "no" from "as remembered"."""

    def __init__(self, question: str, **options: Any) -> None:
        answers = [("", "As remembered"), ("true", "Yes"), ("false", "No")]
        super().__init__(required=False, widget=forms.Select(choices=answers), **options)
        self._question = question

    def to_python(self, value: Any) -> bool | None:
        text = "" if value is None else str(value).strip().lower()
        if text and text not in _SWITCH:
            raise forms.ValidationError(f"Give true or false for {self._question}, or nothing for what is remembered.")
        return _SWITCH.get(text)


class OptionsForm(forms.Form):
    """A field left empty takes what the repo remembers, or else the default of `Options`."""

    bank = forms.CharField(required=False, strip=False)
    ref = forms.RegexField(
        r"^[^\s\x00-\x1f\x7f:-][^\s\x00-\x1f\x7f:]*\Z",
        required=False,
        max_length=250,
        strip=True,
        label="Branch or tag",
        help_text="Default: HEAD, which is what is checked out.",
        widget=forms.TextInput(_VERBATIM),
        error_messages={"invalid": "That is not the name of a branch, tag or commit."},
    )
    path = forms.CharField(
        required=False,
        max_length=1000,
        label="Folder in the repo",
        help_text="One package of a monorepo. Default: “.”, the whole repo.",
        widget=forms.TextInput(_VERBATIM),
    )
    people = _Switch(
        "whether to name people",
        label="Name who knows an area",
        help_text="Default: yes, from CODEOWNERS and commit authors. Never with an address.",
    )
    follow = _Switch(
        "whether to follow", label="Follow new commits", help_text="Default: yes. Following uses no model."
    )
    follow_facts = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=100_000,
        label="Facts a day, at most",
        help_text="That following may send to a server with a model. Default: 0.",
    )
    runner = forms.ChoiceField(required=False, choices=[(name, name) for name in RUNNERS])
    model = forms.RegexField(
        r"^\w[\w.:/@+\[\]-]*\Z",
        required=False,
        max_length=200,
        strip=True,
        help_text="Empty: the agent's default.",
        error_messages={"invalid": "A model's name is one word, such as sonnet or openai:gpt-5."},
    )
    max_usd = forms.FloatField(required=False, min_value=0, max_value=10_000, label="Cap in dollars")
    max_tokens = forms.IntegerField(required=False, min_value=0, max_value=10**10, label="Cap in tokens")
    max_seconds = forms.FloatField(required=False, min_value=0, max_value=86_400, label="Seconds, at most")
    max_files = forms.IntegerField(required=False, min_value=1, max_value=10**7, label="Files, at most")
    max_bytes = forms.IntegerField(required=False, min_value=1, max_value=10**12, label="Bytes, at most")
    max_facts = forms.IntegerField(required=False, min_value=0, max_value=100_000, label="Facts to send, at most")
    exclude = forms.CharField(
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 3, "class": "mono", "spellcheck": "false"}),
        label="Paths to leave out",
        help_text="One pattern a line, as in .gitignore.",
    )
    clear_excludes = forms.BooleanField(required=False)
    drop_exclude = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    focus = forms.CharField(required=False, max_length=2000, help_text="Such as “how payments are retried”.")
    language = forms.CharField(required=False, max_length=60, help_text="Of the agent's findings.")
    fresh = forms.BooleanField(required=False, label="Discard what agents found before")
    dry_run = forms.BooleanField(required=False, label="Dry run: show the pages and publish nothing")

    def clean_bank(self) -> str:
        bank: str = self.cleaned_data["bank"]
        if bank.strip() and (problem := bank_id_problem(bank)):
            raise forms.ValidationError(problem)
        return bank if bank.strip() else ""

    def clean_runner(self) -> str:
        return self.cleaned_data["runner"] or STATIC

    def clean_exclude(self) -> tuple[str, ...]:
        patterns = tuple(filter(None, map(str.strip, self.cleaned_data["exclude"].lstrip("\ufeff").splitlines())))
        try:
            exclusion_test(patterns)
        except SnapshotError as error:
            raise forms.ValidationError(str(error)) from None
        return patterns

    def given(self) -> choices.Given:
        data = self.cleaned_data
        names = (field.name for field in fields(Options) if field.name != "exclude")
        values = {name: data[name] for name in names if data[name] not in (None, "")}
        if values.get("ref") == "HEAD":
            values["ref"] = ""
        dropped = tuple(data["drop_exclude"] or ())
        return choices.Given(values, data["bank"], data["exclude"], dropped, data["clear_excludes"])


class _RepoInput(forms.TextInput):
    """One box for typing. The picker's check boxes send more repos under the same name."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> str:
        return "\n".join(data.getlist(name)).strip("\n")

    def format_value(self, value: Any) -> str | None:
        return value if value and "\n" not in value else None


class StartForm(OptionsForm):
    use_required_attribute = False

    repo = forms.CharField(
        max_length=100_000,
        strip=False,
        label="Path or git URL",
        widget=_RepoInput({"placeholder": "~/code/my-app", **_VERBATIM}),
        error_messages={"required": "Give a repo's folder or git URL, or pick one from the list."},
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in remembered.CAPS:
            self.fields[name].help_text = f"Default: {getattr(Options, name):,.0f}."

    def clean_repo(self) -> list[sources.RepoSource]:
        lines = [line for line in self.cleaned_data["repo"].splitlines() if line.strip()]
        if len(lines) > starting.MAX_REPOS:
            raise forms.ValidationError(f"At most {starting.MAX_REPOS} repos can be explored in one go.")
        found, problems = [], [] if lines else [str(self.fields["repo"].error_messages["required"])]
        for line in lines:
            try:
                found.append(sources.resolve(line))
            except Problem as problem:
                problems.append(str(problem))
        if problems:
            raise forms.ValidationError(list(dict.fromkeys(problems)))
        return found

    def given(self) -> choices.Given:
        given = super().given()
        # The form of 0.1.0, which has no ref, came with every cap filled in. A default there is nobody's choice.
        if "ref" not in self.data and all(name in given.values for name in remembered.CAPS):
            for name in remembered.CAPS:
                if given.values[name] == getattr(Options, name):
                    del given.values[name]
        return given

    def chosen(self, server: str) -> list[choices.Choice]:
        repos = self.cleaned_data["repo"]
        if self.cleaned_data["drop_exclude"] and len({repo.identity for repo in repos}) > 1:
            raise Problem("An exclusion is dropped for one repo at a time. Explore that repo by itself.")
        return choices.choose_all(server, repos, self.given())
