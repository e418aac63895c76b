"""The two choices that change a template's shape: its mental models as pages, and a project in a shared bank."""

from dataclasses import replace
from typing import Any

from django.utils.text import slugify

from dashboard.hindsight.archive import new_id
from dashboard.problems import Problem
from pages.editing import validation
from pages.seeding.formats import links
from pages.seeding.formats.template import ALL_FACT_TYPES, Template, TemplatePage, default_question

MODEL_TOKENS = 2048


def models_as_pages(template: Template) -> Template:
    """Each keeps the scope and size that it would have had as a model."""
    taken = {validation.name_key(page.name) for page in template.pages if len(page.path) == 1}
    pages = []
    for model in template.models:
        if validation.name_key(model.name) in taken:
            raise Problem(f"The mental model “{model.name}” cannot become a page: another page has that name.")
        taken.add(validation.name_key(model.name))
        trigger = {"fact_types": ALL_FACT_TYPES, "refresh_after_consolidation": False, **model.trigger}
        size = model.max_tokens or MODEL_TOKENS
        pages.append(TemplatePage((model.name,), model.question, None, model.tags, size, trigger, key=model.key))
    return replace(template, models=(), pages=(*template.pages, *pages))


def project_tag(project: str) -> str:
    return f"project:{project}"


def for_project(template: Template, project: str) -> Template:
    """Agents see pages in a flat list, so the project goes into each name as well as into the folder."""
    folder, tag = validation.clean_name(project), project_tag(project)
    # New ids, so that an exported page is not taken for the page that it was exported from.
    ids = {page.id: f"{page.id}.shared" for page in template.pages if page.id}
    slug = slugify(project).replace("_", "-")
    slug = slug if slug == project else f"{slug}{new_id('', project)[:9]}".lstrip("-")

    def named(name: str) -> str:
        return validation.clean_name(f"{name} ({project})")

    def tagged(tags: tuple[str, ...] | None) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*(tags or ()), tag]))

    def asked(question: str) -> str:
        return f"{question} This bank holds several projects: cover only {project}."

    def scoped(trigger: dict[str, Any], tags: tuple[str, ...] | None) -> dict[str, Any]:
        """Whatever the page matched before, a memory must now carry the project's tag too."""
        groups = trigger.get("tag_groups") or []
        if not groups and len(tags or ()) > 1 and trigger.get("tags_match", "").startswith("any"):
            groups = [{"tags": list(tags or ()), "match": "any_strict"}]
        mine = {"tag_groups": [*groups, {"tags": [tag], "match": "all_strict"}]} if groups else {}
        return {**trigger, "tags_match": "all_strict", **mine}

    for path in (*template.folders, *(page.path for page in template.pages)):
        validation.check_depth(len(path) + 1, path[-1])
    return replace(
        template,
        folders=((folder,), *((folder, *path) for path in template.folders)) if template.pages else (),
        folder_ids={each: (folder, *path) for each, path in template.folder_ids.items()},
        pages=tuple(
            replace(
                page,
                path=(folder, *page.path[:-1], named(page.name)),
                question=asked(page.question or default_question(page.name)),
                tags=tagged(page.tags),
                trigger=scoped(page.trigger, page.tags),
                id=ids.get(page.id, ""),
                text=page.text and links.renamed(page.text, ids),
            )
            for page in template.pages
        ),
        models=tuple(
            replace(
                model,
                id=f"{model.id}-{slug}",
                name=named(model.name),
                question=asked(model.question),
                tags=tagged(model.tags),
                trigger=scoped(model.trigger, model.tags),
            )
            for model in template.models
        ),
        directives=tuple(replace(each, name=named(each.name), tags=tagged(each.tags)) for each in template.directives),
    )
