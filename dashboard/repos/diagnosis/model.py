"""A plugin that needs a language model, on a server that has none."""

import json
from collections.abc import Iterator

from dashboard.plugins.catalog import UNIFIED, install_command
from dashboard.plugins.versions import has_model_free_settings
from dashboard.repos.connect.configs import outdated_keys
from dashboard.repos.diagnosis.findings import (
    Advice,
    Buttons,
    Finding,
    can_connect,
    connect_button,
    connect_command,
    give_model,
    model_button,
    new_session,
    place,
)
from dashboard.repos.plugin_rules import ingester
from dashboard.repos.plugin_rules.recommended import FACT_TYPES, unified_settings
from dashboard.repos.records.events import Event, newest
from dashboard.repos.records.faults import CONNECTION_FAULTS, MODEL_FAULTS
from dashboard.repos.scan.cases import Case
from dashboard.server.extraction import CHUNKS

#: What is lost, by what needs the model.
LOSSES = {
    "retain": "conversations are accepted and never stored",
    "reflect": "the first prompt gets no memory, since it asks for a reflect",
    "observations": "recall finds nothing, since it asks only for observations",
    "pages": "ingestion stops at the plugin's own pages, before the git log",
}


def needs_of(case: Case) -> list[str]:
    """What would fail in the next session without a model."""
    setup, mode = case.setup, ingester.extraction_mode(case.setup)
    needs = {
        "retain": mode != CHUNKS if mode else _bank_asks(case),
        "reflect": setup.injects == "reflect",
        "observations": setup.injects == "recall" and set(setup.recall_types) == {"observation"},
        "pages": ingester.managed_pages(setup),
    }
    return [name for name, needed in needs.items() if needed]


def _bank_asks(case: Case) -> bool:
    strategy = ingester.STRATEGY if case.plugin is UNIFIED else ""
    return bool(case.verified_contents and strategy in case.verified_contents.model_strategies)


def _refusal(case: Case) -> Event | None:
    """The last time that the server said that it has no model."""
    kinds = {"no_model"} if case.has_model else MODEL_FAULTS
    refusal = newest(event for event in (*case.events, *case.bank_events) if event.reason in kinds)
    return None if refusal and _reflected_since(case, refusal) else refusal


def _reflected_since(case: Case, refusal: Event | None) -> bool:
    """A reflect names no bank, so one that worked may well have been this repo's."""
    events = (*case.events, *(case.same_server_records.unplaced_events if case.bank else case.agent.events))
    reflects = (e for e in events if e.step == "recall" and e.answered and not (e.reason or e.inferred))
    return case.plugin is UNIFIED and any(not refusal or event.at > refusal.at for event in reflects)


def _open_refusal(case: Case) -> Event | None:
    refusal = _refusal(case)
    if refusal and refusal.step == "recall" and case.setup.injects == "reflect" and not case.has_model:
        return refusal  # The next session has not reached its first prompt yet.
    return None if refusal and case.began_since(refusal.at) else refusal


def missing(case: Case) -> Finding | None:
    request = case.same_server_records.last_request
    if case.has_model or (request and request.reason in CONNECTION_FAULTS):
        return None
    needs, recall = needs_of(case), case.last("recall")
    finds_nothing = "observations" in needs and case.has_model is False and recall and recall.outcome == "empty"
    # Whatever made its last reflect fail, the next one will for want of a model.
    keeps_failing = "reflect" in needs and case.has_model is False and recall and recall.reason in ("timeout", "server")
    if needs and (_open_refusal(case) or finds_nothing or keeps_failing or ("retain" in needs and _bank_asks(case))):
        return failure(case, needs)
    return None


def failure(case: Case, needs: list[str]) -> Finding:
    return Finding("failing", "stored" if "retain" in needs else "accepted", *advice(case, needs))


def failed_retain(case: Case, is_recent: bool) -> Finding:
    """For a retain that the server gave up for want of a model. A recent one came after the config's last change."""
    needs = [] if case.has_model else needs_of(case)
    if is_recent and _bank_asks(case) and not case.has_model and "retain" not in needs:
        needs.insert(0, "retain")
    return failure(case, needs) if needs else _fixed(case)


def fixed(case: Case) -> Finding | None:
    return _fixed(case) if _open_refusal(case) and (case.has_model or not needs_of(case)) else None


def _fixed(case: Case) -> Finding:
    change = "The server has one now" if case.has_model else "The settings no longer ask for one"
    cause = f"The last session needed a language model, and the server had none. {change}."
    return Finding("unconfirmed", "stored", cause, new_session(case))


def caveats(case: Case) -> Iterator[Advice]:
    """For a case in which nothing has failed yet."""
    if case.has_model is False and case.is_local and not _reflected_since(case, _refusal(case)):
        if needs := needs_of(case):
            yield advice(case, needs)
            return
        if case.setup.injects == "none" and not has_model_free_settings(case.setup.version):
            yield Advice(
                "It stores conversations and reads pages, but cannot recall: this release of the plugin needs a "
                "language model for that, and the server has none.",
                f"{_upgrade(case)}, or {give_model(case)}. Then run {connect_command(case.setup)}.",
                connect_button(case.setup) + model_button(case),
            )
    setup = case.setup
    if case.plugin is not UNIFIED or case.has_model is None or not can_connect(setup):
        return
    if keys := ", ".join(f"`{key}`" for key in outdated_keys(setup.config.data, setup.version, case.has_model)):
        yield Advice(
            f"Its settings ({keys}) are those for another version of the plugin, or for a server without a model.",
            f"To use all that the plugin and the server can do now, run {connect_command(setup)}.",
            connect_button(setup),
        )


def advice(case: Case, needs: list[str]) -> Advice:
    who = "the bank's retain strategy" if _only_the_bank(case, needs) else f"the {case.plugin.label}"
    losses = "; ".join(LOSSES[need] for need in needs)
    fix, buttons = _fix_without_model(case, needs)
    cause = f"The server has no language model, and {who} needs one. As it is set, {losses}."
    return Advice(cause, f"{fix}. Or {give_model(case)}.", buttons + model_button(case))


def _fix_without_model(case: Case, needs: list[str]) -> tuple[str, Buttons]:
    setup, command = case.setup, connect_command(case.setup)
    if _only_the_bank(case, needs) or (case.plugin is not UNIFIED and "retain" in needs):
        if case.elsewhere:
            return f"Set the extraction mode of the bank's strategies to `{CHUNKS}` on that server", ()
        return f"Run {command}, which sets the bank's strategies to `{CHUNKS}`", connect_button(setup)
    if case.plugin is not UNIFIED:
        return f'Set `"recallTypes": {json.dumps(FACT_TYPES)}` in {place(case, "recallTypes")}', ()
    settings = f"`{json.dumps(unified_settings(setup.version, has_model=False))}`"
    if case.elsewhere or not can_connect(setup):
        return f"Put the settings for no model in {place(case, 'apiUrl')}: {settings}", ()
    return f"Run {command}, which writes the settings for no model: {settings}", connect_button(setup)


def _only_the_bank(case: Case, needs: list[str]) -> bool:
    return needs == ["retain"] and not ingester.extraction_mode(case.setup)


def _upgrade(case: Case) -> str:
    return f"Upgrade the plugin (`{install_command(UNIFIED, case.setup.agent or 'all')}`)"
