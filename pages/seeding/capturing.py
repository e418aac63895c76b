"""A bank as a Template, for saving or exporting. The server takes names that we do not, so those are cleaned."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.utils.text import slugify

from dashboard.hindsight.models import DEFAULT_PAGE_TRIGGER
from dashboard.hindsight.types import Node
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from pages.editing import validation, writing
from pages.editing.writing.snapshots import DEFAULT_MAX_TOKENS
from pages.seeding import bank_contents
from pages.seeding.bank_contents import ExistingContents
from pages.seeding.formats import dumping, grammar, limits, links, markdown_files, variables, yaml_text
from pages.seeding.formats.template import (
    ALL_FACT_TYPES,
    Template,
    TemplateDirective,
    TemplateModel,
    TemplatePage,
    TreePath,
    default_question,
    unique_name,
    usable_name,
)


def as_files(connection: Connection, bank: str) -> markdown_files.MarkdownFiles:
    return markdown_files.write(bank, _tree(_read(connection, bank), explicit=True))


def as_template(
    connection: Connection, bank: str, *, title: str, description: str = "", text: bool = False, project: str = ""
) -> tuple[str, Template]:
    """The YAML, and what it holds. Wherever the word `project` stands, it becomes the variable of that name."""
    contents = _read(connection, bank)
    schema = connection.client.banks.template_schema()
    portable = schema["$defs"].get("BankTemplateConfig", {}).get("properties", {})
    template = replace(
        _with_own_ids(_tree(contents, explicit="knowledge_page_default_trigger" in contents.overrides), text),
        settings={key: value for key, value in sorted(contents.overrides.items()) if key in portable},
        directives=_directives(contents),
        models=_models(contents),
    )
    if template.settings.get("retain_extraction_mode") != "custom":
        template.settings.pop("retain_custom_instructions", None)  # Without effect, and refused in a template.
    data = variables.escape(dumping.data_of(template))
    if project.strip():
        data = variables.introduce(data, project.strip(), "project")
    about = variables.escape({"name": title, **({"description": description} if description else {})})
    return yaml_text.write({"version": "1", **about, **data}), template


def _read(connection: Connection, bank: str) -> ExistingContents:
    connection.client.banks.require(bank)
    # A save deletes its page for a moment, or until it is resumed. An export without it would remove its file.
    with writing.locked(connection, bank):
        contents = bank_contents.read(connection.client, bank)
    if not contents.exists:
        raise Problem(f"The bank “{bank}” was deleted while it was being read.")
    return contents


def _tags(tags: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(tag for tag in tags if 0 < len(tag.strip()) <= limits.MAX_TAG)


def _stated(trigger: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in sorted(trigger.items()) if value is not None and value is not False}


def _tree(contents: ExistingContents, *, explicit: bool) -> Template:
    """Folders of one name become one. `explicit` spells out a trigger even where it is the default."""
    paths: dict[str | None, TreePath] = {None: ()}
    folders: dict[tuple[TreePath, str], TreePath] = {}
    taken: set[tuple[str, ...]] = set()
    pages = []
    for node in contents.nodes:
        above, name = paths.get(node.parent_id, ()), usable_name(node.name)
        if node.kind == "page":
            pages.append(_page(contents, node, (*above, unique_name(name, taken, *above)), explicit))
        elif len(above) < validation.MAX_DEPTH - 1:
            paths[node.id] = folders.setdefault((above, validation.name_key(name)), (*above, name))
        else:
            paths[node.id] = above
    ids = {node.id for node in contents.nodes}
    return Template(
        folders=tuple(folders.values()),
        pages=tuple(replace(page, text=links.without_addresses(page.text or "", ids)) for page in pages),
        folder_ids={each: path for each, path in paths.items() if each and path},
    )


def _page(contents: ExistingContents, node: Node, path: TreePath, explicit: bool) -> TemplatePage:
    model = contents.model_of(node)
    size = model and model.max_tokens
    unset = {"mode": "full", "fact_types": ALL_FACT_TYPES, "exclude_mental_models": False}
    trigger = {**unset, "refresh_after_consolidation": False, **_stated(model.trigger if model else node.trigger)}
    return TemplatePage(
        path=path,
        question=node.question.strip()[: limits.MAX_QUESTION] or default_question(path[-1]),
        text=model.body if model else "",
        tags=_tags(node.tags),
        max_tokens=size if size and 0 < size <= grammar.MAX_PAGE_TOKENS and size != DEFAULT_MAX_TOKENS else None,
        trigger=trigger if explicit or trigger != DEFAULT_PAGE_TRIGGER else {},
        id=node.id,
    )


def _with_own_ids(tree: Template, text: bool) -> Template:
    """Only pages and folders that a text links to keep an id, and that is a readable one."""
    linked = {target for page in tree.pages for target in links.targets(page.text or "")} if text else set()
    ids: dict[str, str] = {}
    for page in tree.pages:
        if page.id in linked:
            slug = slugify(page.name)[:60] or "page"
            ids[page.id] = f"{slug}.{len(ids)}" if slug in ids.values() else slug
    folders = {each: path for each, path in tree.folder_ids.items() if each in linked}
    ids |= {each: f"folder.{tree.folders.index(path)}.{slugify(path[-1])[:60]}" for each, path in folders.items()}
    pages = [
        replace(page, id=ids.get(page.id, ""), text=links.renamed(page.text, ids) if text and page.text else None)
        for page in tree.pages
    ]
    return replace(tree, pages=tuple(pages), folder_ids={ids[each]: path for each, path in folders.items()})


def _directives(contents: ExistingContents) -> tuple[TemplateDirective, ...]:
    taken: set[tuple[str, ...]] = set()
    return tuple(
        TemplateDirective(
            unique_name(usable_name(d.name), taken),
            d.text,
            d.priority or None,
            None if d.active else False,
            _tags(d.tags),
        )
        for d in sorted(contents.directives, key=lambda directive: directive.name)
        if d.text.strip()
    )


def _models(contents: ExistingContents) -> tuple[TemplateModel, ...]:
    behind_pages = {node.model_id for node in contents.nodes}
    models: dict[str, TemplateModel] = {}
    for model in sorted(contents.models.values(), key=lambda model: model.id):
        if model.id not in behind_pages:
            model_id = re.sub(r"[^a-z0-9]", "-", model.id.lower()).lstrip("-")[:190] or "model"
            model_id += f"-{len(models)}" if model_id in models else ""
            size = min(max(model.max_tokens, 256), 8192) if model.max_tokens else None
            question = model.question.strip()[: limits.MAX_QUESTION] or default_question(usable_name(model.name))
            models[model_id] = TemplateModel(
                model_id, usable_name(model.name), question, _tags(model.tags), size, _stated(model.trigger)
            )
    return tuple(models.values())
