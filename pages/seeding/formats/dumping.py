"""A Template as the data of a template file."""

from typing import Any

from dashboard.hindsight.resource import without_none
from pages.seeding.formats.template import Template, TemplatePage, TreePath


def data_of(template: Template) -> dict[str, Any]:
    """Its texts are as they are: `variables.escape` keeps braces in them from being read as variables."""
    children: dict[TreePath, list[dict[str, Any]]] = {(): [], **{path: [] for path in template.folders}}
    for page in template.pages:
        children[page.path[:-1]].append(without_none(name=page.name, **settings_of(page), text=page.text))
    ids = {path: each for each, path in template.folder_ids.items()}
    for path in template.folders:
        children[path[:-1]].append(without_none(folder=path[-1], id=ids.get(path), pages=children[path]))
    directives = [
        without_none(
            name=d.name, content=d.text, priority=d.priority, is_active=d.active, tags=list(d.tags or ()) or None
        )
        for d in template.directives
    ]
    models = [
        without_none(
            id=m.id, name=m.name, source_query=m.question, tags=list(m.tags or ()) or None, max_tokens=m.max_tokens
        )
        | without_none(trigger=m.trigger or None)
        for m in template.models
    ]
    parts = without_none(bank=template.settings or None, directives=directives or None, mental_models=models or None)
    return {**parts, "pages": children[()]}


def settings_of(page: TemplatePage) -> dict[str, Any]:
    return without_none(
        id=page.id or None,
        question=page.question,
        tags=list(page.tags or ()) or None,
        max_tokens=page.max_tokens,
        trigger=page.trigger or None,
    )
