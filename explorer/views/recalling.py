"""What the form shows of a repo's remembered options."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from django.core.exceptions import ValidationError

from dashboard.hindsight.addresses import bank_id_problem
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.text import printable
from explorer.agents import cap_warnings
from explorer.forms import StartForm
from explorer.git import sources
from explorer.models import Exploration
from explorer.runs import choices, remembered
from explorer.runs.options import Options
from explorer.views import runs

MAX_SHOWN = 20
CALLS_TO_OFFER = 10
_AGENT_CAPS = {"max_usd", "max_tokens"}


@dataclass(frozen=True)
class Recalled:
    name: str
    location: str
    memory: remembered.Memory
    rows: list[tuple[str, str]]  # a field's label and its value, for all but the exclusions


def hints(form: StartForm) -> dict[str, Any]:
    """For a form in any state, valid or not."""
    lines = [line for line in dict.fromkeys((form["repo"].value() or "").split("\n")) if line.strip()]
    found, problem = {}, ""
    for line in lines[:MAX_SHOWN]:
        try:
            source = sources.resolve(line)
            found[source.identity] = source
        except Problem as error:
            problem = str(error)
    recalled = [each for source in found.values() if (each := _recalled(form, source))]
    context: dict[str, Any] = {
        "recalled": recalled,
        "several": len(found) > 1,
        "not_shown": len(lines[MAX_SHOWN:]),
        "dropped": form["drop_exclude"].value() or (),
        "repo_problem": problem,
        "cap_warning": cap_warnings.before(_paid_options(form, recalled), max(len(lines), 1)),
    }
    if len(found) == 1:
        (source,) = found.values()
        context["choices"] = source.banks()
        bank = remembered.recall(connection.current().key, source, "", _path(form, source)).bank
        context["remembered_bank"] = "" if bank == context["choices"][0].bank else bank
    names = {name for each in recalled for name in remembered.unusual(each.memory.options)}
    context["model_remembered"] = bool(names & _AGENT_CAPS)
    context["options_remembered"] = bool(names - _AGENT_CAPS or context.get("remembered_bank"))
    return context


def unseen_costs(form: StartForm, chosen: list[choices.Choice], shown: list[str]) -> list[dict[str, Any]]:
    """The remembered options that would let a run spend more than the defaults do, unless the form has shown them."""
    unseen = []
    for choice in chosen:
        names = ["follow_facts", "max_facts", *(sorted(_AGENT_CAPS) if choice.options.paid else [])]
        raised = [name for name in names if choice.recalled.get(name, 0) > getattr(Options, name)]
        if raised:
            rows = [(str(form[name].label), _shown(choice.recalled[name])) for name in raised]
            unseen.append({"name": choice.source.name, "location": choice.source.location, "rows": rows})
    return unseen if any(each["location"] not in shown for each in unseen) else []


def from_run(run_id: str) -> dict[str, Any]:
    """The fields that lead to an earlier run's repo and, for a dry run, to the options that it tried."""
    run = runs.listed().filter(pk=int(run_id)).first() if re.fullmatch(r"[0-9]{1,18}", run_id) else None
    if run is None:
        return {}
    memory = remembered.recall_for(run.server, run)
    now, wanted = memory.options, remembered.carried(run, memory)
    initial = {"repo": run.source, "bank": run.bank}
    if run.path or runs.listed().filter(identity=run.identity).exclude(path="").exists():
        initial["path"] = run.path or "."
    resumed = _resumed(run) if run.outcome.one_call else {}
    if not run.chosen.dry_run:
        return initial | resumed
    tried = remembered.values(remembered.own_options(run), ("ref", "people", *remembered.FOLLOWING, *remembered.CAPS))
    return {
        **initial,
        **{name: _typed(name, value) for name, value in tried.items() if value != getattr(now, name)},
        "exclude": "\n".join(pattern for pattern in wanted.exclude if pattern not in now.exclude),
        "drop_exclude": [pattern for pattern in now.exclude if pattern not in wanted.exclude],
        **resumed,
    }


def _resumed(run: Exploration) -> dict[str, str]:
    """What the agent was asked, so that it goes on where it stopped, and a cap with room for a few calls."""
    cap = f"max_{run.outcome.cap}"
    raised = max(getattr(Options, cap), math.ceil(run.outcome.one_call * CALLS_TO_OFFER))
    asked = {name: getattr(run.chosen, name) for name in ("runner", "model", "focus", "language")}
    return asked | {cap: _typed(cap, raised)}


def _paid_options(form: StartForm, recalled: list[Recalled]) -> Options:
    """The agent and the caps that the form would start with as it stands. Repos share the smallest of their caps."""
    known = [each.memory.options for each in recalled] or [Options()]
    options = Options(max_usd=min(each.max_usd for each in known), max_tokens=min(each.max_tokens for each in known))
    for name in ("runner", "model", "max_usd", "max_tokens"):
        with suppress(ValidationError):
            if (value := form.fields[name].clean(form[name].value())) not in (None, ""):
                options = replace(options, **{name: value})
    return options


def _recalled(form: StartForm, source: sources.RepoSource) -> Recalled | None:
    bank = form["bank"].value() or ""
    bank = "" if bank_id_problem(bank) or printable(bank) != bank else bank
    path = _path(form, source)
    memory = remembered.recall(connection.current().key, source, bank, path)
    unusual = remembered.unusual(memory.options)
    if path is not None:
        unusual.pop("path", None)
    rows = [(str(form[name].label), _shown(value)) for name, value in unusual.items() if name != "exclude"]
    return Recalled(source.name, source.location, memory, rows) if unusual else None


def _path(form: StartForm, source: sources.RepoSource) -> str | None:
    with suppress(Problem):
        if typed := (form["path"].value() or "").strip():
            return source.subfolder(typed)
    return None


def _typed(name: str, value: Any) -> str:
    """The value as one would enter it in its field."""
    if isinstance(value, bool):
        return str(value).lower()
    return (value or "HEAD") if name == "ref" else f"{value:.15g}"


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return value if isinstance(value, str) else f"{value:,.15g}"
