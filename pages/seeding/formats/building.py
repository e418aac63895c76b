"""From checked data to a Template for one bank: fills in the variables, then checks what only the result shows."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from dashboard import setting_checks
from dashboard.problems import Problem
from pages.editing import validation
from pages.seeding.formats import limits, links, variables
from pages.seeding.formats.reading import Outline
from pages.seeding.formats.source import InvalidTemplate, Key, shorten, suggest
from pages.seeding.formats.template import Template, TemplateDirective, TemplateModel, TemplatePage, TreePath


def values_for(outline: Outline, bank: str, given: Mapping[str, str]) -> dict[str, str]:
    values = variables.built_in(bank)
    known = {variable.name for variable in outline.variables} | {"project"}
    given = {name.lower(): value.strip() for name, value in given.items()}
    for name, value in given.items():
        if name not in known:
            raise Problem(f"The template has no variable “{shorten(name)}”. {suggest(name, known)}")
        if len(value) > limits.MAX_VARIABLE or not value.replace("\xa0", " ").isprintable():
            raise Problem(f"“{name}” must be one line of at most {limits.MAX_VARIABLE} characters.")
    values |= {name: value for name, value in given.items() if value}
    for variable in outline.variables:
        if given.get(variable.name):
            continue
        if variable.default is not None:
            values[variable.name] = variables.fill(variable.default, values)[: limits.MAX_VARIABLE]
        elif variable.name not in values:
            about = f" ({variable.description.rstrip('.')})" if variable.description else ""
            raise Problem(f"The template needs a value for the variable “{variable.name}”{about}.")
    return values


def build(outline: Outline, values: Mapping[str, str]) -> Template:
    size = 0

    def fill(text: str, key: Key) -> str:
        nonlocal size
        size += sum(len(values.get(name.lower(), "")) for name in variables.names_in(text))
        limits.check_size(size, f"With its variables filled in, {outline.source.name}")
        return variables.fill(text, values)

    data = outline.data if outline.is_plain else variables.each_text(outline.data, fill)
    builder = _Builder()
    template = builder.template(data)
    if builder.mistakes:
        raise InvalidTemplate(outline.source.name, [outline.source.mistake(*each) for each in builder.mistakes[:200]])
    return template


class _Builder:
    def __init__(self) -> None:
        self.mistakes: list[tuple[Key, str]] = []
        self.seen: set[tuple[str, ...]] = set()
        self.folders: list[TreePath] = []
        self.pages: list[TemplatePage] = []
        self.folder_ids: dict[str, TreePath] = {}

    def template(self, data: dict[str, Any]) -> Template:
        self.nodes(data.get("pages", []), (), ("pages",))
        models, directives = data.get("mental_models", []), data.get("directives", [])
        counts = {"pages": len(self.pages) + len(self.folders), "mental_models": len(models)}
        for name, count in (counts | {"directives": len(directives)}).items():
            if count > limits.MAX_ITEMS:
                self.mistakes.insert(0, ((name,), f"there are {count:,}, and the limit is {limits.MAX_ITEMS:,}."))
        for name, value in data.get("bank", {}).items():
            with self.at("bank", name):
                setting_checks.check_bank_setting(name, value)
        return Template(
            settings={name: value for name, value in data.get("bank", {}).items() if value is not None},
            directives=tuple(self.directive(each, ("directives", n)) for n, each in enumerate(directives)),
            models=tuple(self.model(each, ("mental_models", n)) for n, each in enumerate(models)),
            folders=tuple(self.folders),
            pages=tuple(self.pages),
            folder_ids=self.folder_ids,
        )

    @contextmanager
    def at(self, *key: str | int) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self.mistakes.append((key, f"{str(problem)[0].lower()}{str(problem)[1:]}"))

    def name(self, name: str, key: Key, *among: str, what: str = "") -> str:
        """The cleaned name. With `what`, it must be unique among the things of that kind in the folder `among`."""
        with self.at(*key):
            name = validation.clean_name(name)
            if what:
                self.claim((what, *map(validation.name_key, among), validation.name_key(name)), what, name)
        return name

    def claim(self, identity: tuple[str, ...], what: str, name: str) -> None:
        if identity in self.seen:
            raise Problem(f"Another {what} is already called “{shorten(name)}”.")
        self.seen.add(identity)

    def nodes(self, nodes: list[dict[str, Any]], folder: TreePath, key: Key) -> None:
        for number, node in enumerate(nodes):
            here = (*key, number)
            word, what = ("folder", "folder here") if "folder" in node else ("name", "page in this folder")
            path = (*folder, self.name(node[word], (*here, word), *folder, what=what))
            if "id" in node:
                with self.at(*here, "id"):
                    if not links.ID.fullmatch(node["id"]):
                        raise Problem("An id has up to 90 letters, digits, dots, hyphens and _.")
                    self.claim(("page id", node["id"]), "page's id", node["id"])
            with self.at(*here):
                validation.check_depth(len(path), shorten(path[-1]))
                if word == "folder":
                    self.folders.append(path)
                    self.folder_ids |= {node["id"]: path} if "id" in node else {}
                    self.nodes(node.get("pages", []), path, (*here, "pages"))
                else:
                    self.pages.append(self.page(node, path, here))

    def page(self, node: dict[str, Any], path: TreePath, key: Key) -> TemplatePage:
        text = node.get("text")
        with self.at(*key, "text"):
            text = text and validation.clean_text(text)
        if "question" not in node and text is None:
            raise Problem("A page needs a “question”, a “text” or both.")
        return TemplatePage(
            path=path,
            question=self.required_text(node, "question", key) if "question" in node else None,
            text=text,
            tags=self.tags(node, key),
            max_tokens=node.get("max_tokens"),
            trigger=self.trigger(node, key),
            id=node.get("id", ""),
            file=node.get("file", ""),
            key=key,
        )

    def model(self, node: dict[str, Any], key: Key) -> TemplateModel:
        with self.at(*key, "id"):
            if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,199}", node["id"]):
                raise Problem(f"An id has lowercase letters, digits and hyphens only, unlike “{shorten(node['id'])}”.")
            self.claim(("model id", node["id"]), "mental model's id", node["id"])
        return TemplateModel(
            id=node["id"],
            name=self.name(node["name"], (*key, "name")),
            question=self.required_text(node, "source_query", key),
            tags=self.tags(node, key) or None,  # As on the server, an empty list leaves the stored tags alone.
            max_tokens=node.get("max_tokens"),
            trigger=self.trigger(node, key),
            key=key,
        )

    def directive(self, node: dict[str, Any], key: Key) -> TemplateDirective:
        return TemplateDirective(
            name=self.name(node["name"], (*key, "name"), what="directive"),
            text=self.required_text(node, "content", key, validation.MAX_TEXT),
            priority=node.get("priority"),
            active=node.get("is_active"),
            tags=self.tags(node, key) or None,
        )

    def required_text(self, node: dict[str, Any], name: str, key: Key, longest: int = limits.MAX_QUESTION) -> str:
        text: str = node[name].strip()
        if not 0 < len(text) <= longest:
            problem = f"this has more than {longest:,} characters." if text else "this cannot be empty."
            self.mistakes.append(((*key, name), problem))
        return text

    def tags(self, node: dict[str, Any], key: Key) -> tuple[str, ...] | None:
        if "tags" not in node:
            return None
        for number, tag in enumerate(node["tags"]):
            if not 0 < len(tag.strip()) <= limits.MAX_TAG:
                self.mistakes.append(((*key, "tags", number), f"a tag has from 1 to {limits.MAX_TAG} characters."))
        return tuple(dict.fromkeys(tag.strip() for tag in node["tags"]))

    def trigger(self, node: dict[str, Any], key: Key) -> dict[str, Any]:
        trigger = {name: value for name, value in node.get("trigger", {}).items() if value is not None}
        if trigger.get("refresh_cron") and trigger.get("refresh_after_consolidation"):
            self.mistakes.append(((*key, "trigger"), "set “refresh_cron” or “refresh_after_consolidation”, not both."))
        for name in filter(trigger.get, setting_checks.SCHEDULES):
            with self.at(*key, "trigger", name):
                setting_checks.check_schedule(trigger[name])
        return trigger
