"""Compares a template with what a bank holds. It makes no call, and compares only what the template states."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from dashboard.access import accounts
from dashboard.hindsight import audit
from dashboard.hindsight.abilities import Abilities
from dashboard.hindsight.models import DEFAULT_PAGE_TRIGGER, built_text, merge_trigger
from dashboard.hindsight.types import ArchiveFolder, ArchivePage, Model
from dashboard.markdown import page_references
from pages.editing import validation, writing
from pages.seeding import placing
from pages.seeding.bank_contents import ExistingContents
from pages.seeding.changes import BankSetting, Difference, SeedChange, SeedPlan, State
from pages.seeding.formats import links
from pages.seeding.formats.source import listing
from pages.seeding.formats.template import ALL_FACT_TYPES, Template, TemplateModel, TemplatePage, default_question

#: The server's defaults for a trigger's missing keys, where they are not false or empty.
_TRIGGER_DEFAULTS = {"mode": "full", "fact_types": ALL_FACT_TYPES}
#: A change to one of these alters what the text should say, so it calls for a rebuild.
_SCOPE_FIELDS = {"question", "tags", "trigger.tags_match", "trigger.tag_groups", "trigger.fact_types"}


def plan(bank: str, template: Template, contents: ExistingContents, abilities: Abilities) -> SeedPlan:
    changes = [*_settings(template, contents), *_directives(template, contents), *_models(template, contents)]
    changes += _tree(bank, template, contents, abilities.import_text)
    result = SeedPlan(bank, contents.exists, changes, settings=contents.effective)
    if any(map(_is_for_admins, template.settings)):
        result.notes.append("A template cannot switch the audit log. An admin can, under Activity, Questions.")
    new = [each.subject for each in result.in_state("created") if isinstance(each.subject, TemplateModel | ArchivePage)]
    if abilities.llm is False:
        if any(change.builds and change.state == "created" for change in changes):
            result.notes.append(
                "This server has no language model, so pages without text stay empty until you write it."
            )
        result.changes = [replace(change, builds=False) for change in changes]
    else:
        triggers = [each.trigger or {} for each in new]
        result.refreshing = sum(bool(t.get("refresh_after_consolidation") or t.get("refresh_cron")) for t in triggers)
    if not abilities.import_text and any(page.text for page in template.pages):
        result.notes.append("This server cannot import text, so the pages are created without their starting text.")
    result.notes += listing("These links lead to no page here or in the bank:", _dead_links(template, contents))
    return result


def _dead_links(template: Template, contents: ExistingContents) -> list[str]:
    known = {*template.folder_ids, *(page.id for page in template.pages), *(node.id for node in contents.nodes)}
    doubtful = (page for page in template.pages if links.targets(page.text or "") - known)
    return [
        f"{'/'.join(page.path)}: [[page:{target}]]"
        for page in doubtful
        for target in page_references(page.text or "")
        if target not in known
    ]


def entries(key: str, value: Any) -> dict[str, Any] | None:
    """A setting that collects independent entries, by their names. A template adds to these."""
    if key == "retain_strategies" and isinstance(value, dict):
        return value
    if key == "entity_labels" and isinstance(value, list) and all(isinstance(g, dict) and "key" in g for g in value):
        return {group["key"]: group for group in value}
    return None


def covers(current: Any, wanted: Any) -> bool:
    """Equal, apart from keys that the server filled in with its defaults."""
    if isinstance(current, dict) and isinstance(wanted, dict):
        return all(covers(current.get(name), value) for name, value in wanted.items())
    if isinstance(current, list) and isinstance(wanted, list):
        return len(current) == len(wanted) and all(map(covers, current, wanted))
    if isinstance(current, str) and isinstance(wanted, str):
        return current.replace("\r\n", "\n").strip() == wanted.replace("\r\n", "\n").strip()
    return bool(current == wanted)


def _differences(**pairs: tuple[Any, Any]) -> tuple[Difference, ...]:
    return tuple(Difference(name, *pair) for name, pair in pairs.items() if pair[1] is not None and not covers(*pair))


def _state(differences: tuple[Difference, ...]) -> State:
    return "conflict" if differences else "unchanged"


def _tags(current: tuple[str, ...], wanted: tuple[str, ...] | None) -> tuple[list[str], list[str] | None]:
    return sorted(set(current)), None if wanted is None else sorted(wanted)


def _is_for_admins(key: str) -> bool:
    """Where there are accounts, any editor can seed."""
    return audit.is_switch(key) and accounts.has_admin()


def _settings(template: Template, contents: ExistingContents) -> Iterator[SeedChange]:
    for key, value in template.settings.items():
        if _is_for_admins(key):
            continue
        old = contents.overrides.get(key)
        wanted, there = entries(key, value), entries(key, old) if old else {}
        if wanted and there is not None:
            parts = [(f"{key}.{name}", BankSetting(key, part, name), there.get(name)) for name, part in wanted.items()]
        else:
            parts = [(key, BankSetting(key, value), old)]
        for name, setting, before in parts:
            if before is None and (setting.value not in ("", [], {}) or setting.entry):
                yield SeedChange("setting", name, "created", setting)
            else:
                differences = () if before is None else _differences(value=(before, setting.value))
                yield SeedChange("setting", name, _state(differences), setting, differences)


def _directives(template: Template, contents: ExistingContents) -> Iterator[SeedChange]:
    by_name = {validation.name_key(directive.name): directive for directive in contents.directives}
    for directive in template.directives:
        if (old := by_name.get(validation.name_key(directive.name))) is None:
            yield SeedChange("directive", directive.name, "created", directive)
            continue
        differences = _differences(
            content=(old.text, directive.text),
            priority=(old.priority, directive.priority),
            is_active=(old.active, directive.active),
            tags=_tags(old.tags, directive.tags),
        )
        yield SeedChange("directive", directive.name, _state(differences), directive, differences, old.id)


def _models(template: Template, contents: ExistingContents) -> Iterator[SeedChange]:
    for model in template.models:
        if (old := contents.models.get(model.id)) is None:
            yield SeedChange("model", model.name, "created", model, builds=True)
            continue
        differences = _differences(name=(old.name, model.name)) + _model_differences(old, model)
        yield SeedChange("model", model.name, _state(differences), model, differences, old.id, _rescopes(differences))


def _model_differences(old: Model, new: TemplateModel | TemplatePage) -> tuple[Difference, ...]:
    pairs = {
        "question": (old.question or default_question(old.name), new.question),
        "tags": _tags(old.tags, new.tags),
        "max_tokens": (old.max_tokens, new.max_tokens),
    }
    for key, value in new.trigger.items():
        before = old.trigger.get(key)
        before = _TRIGGER_DEFAULTS.get(key) if before is None else before
        if key == "fact_types":
            before, value = sorted(before or []), sorted(value)
        if before or value:
            pairs[f"trigger.{key}"] = (before, value)
    return _differences(**pairs)


def _rescopes(differences: tuple[Difference, ...]) -> bool:
    return any(difference.field in _SCOPE_FIELDS for difference in differences)


def _tree(bank: str, template: Template, contents: ExistingContents, writes_text: bool) -> Iterator[SeedChange]:
    folders, pages = placing.place(bank, template, contents)
    for path, place in folders.items():
        folder = ArchiveFolder(place.id, path[-1], place.parent_id)
        state: State = "unchanged" if place.node else "created"
        yield SeedChange("folder", "/".join(path), state, folder, existing=place.id if place.node else "")

    ids = {page.id: pages[page.path].id for page in template.pages if page.id}
    ids |= {each: folders[path].id for each, path in template.folder_ids.items()}
    in_bank = {node.id for node in contents.nodes}
    defaults = _default_trigger(template, contents)
    # Text without a question is somebody's document, which the server should not start rewriting at a cost.
    by_hand = merge_trigger(defaults, {"refresh_after_consolidation": False, "refresh_cron": None})
    for page in template.pages:
        place, name = pages[page.path], "/".join(page.path)
        text = built_text(page.text or "") if writes_text else ""
        text = links.renamed(text, ids) if text.strip() else ""
        is_switched_off = page.trigger.get("refresh_after_consolidation") is False
        # An export spells out the question that was made up for a page without one.
        asks = page.question and not (is_switched_off and page.question == default_question(page.name))
        is_manual = not asks or (page.text and is_switched_off)
        wanted = writing.new_page(
            page.name,
            text,
            question=page.question or default_question(page.name),
            parent_id=place.parent_id,
            tags=page.tags or (),
            trigger=page.trigger,
            default_trigger=by_hand if is_manual else defaults,
            max_tokens=page.max_tokens,
            page_id=place.id,
            model_id=place.model_id,
        )
        if place.node is None:
            is_blank = not (asks or (page.text or "").strip())
            yield SeedChange("page", name, "created", wanted, builds=not (text or is_blank))
            continue
        old = contents.models[place.model_id]
        settings = _model_differences(old, page)
        is_same = covers(links.without_addresses(old.body, in_bank), text)
        body = () if is_same else _differences(text=(old.body, text or None))
        remark = ""
        if validation.name_key(place.node.name) == validation.name_key(page.file) != validation.name_key(page.name):
            name = "/".join((*page.path[:-1], page.file))
        elif validation.name_key(place.node.name) != validation.name_key(page.name):
            remark = f"now called “{place.node.name}”"
        if settings or not body:
            builds = not text and _rescopes(settings)
            yield SeedChange("page", name, _state(settings), wanted, settings, place.id, builds, remark)
        if body:
            yield SeedChange("text", name, "conflict", wanted, body, place.id, remark=remark)


def _default_trigger(template: Template, contents: ExistingContents) -> Mapping[str, Any]:
    """What the server gives a page that it creates itself. An import bypasses that."""
    key = "knowledge_page_default_trigger"
    own = contents.overrides.get(key) or template.settings.get(key) or contents.effective.get(key)
    return merge_trigger(DEFAULT_PAGE_TRIGGER, own if isinstance(own, dict) else {})
