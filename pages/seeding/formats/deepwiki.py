"""DeepWiki's `.devin/wiki.json`: a flat list of pages that name their parents, with notes for whoever writes them."""

from typing import Any

from pages.editing import validation
from pages.seeding.formats import limits, variables
from pages.seeding.formats.grammar import TEXT, listing, record
from pages.seeding.formats.schema import SchemaChecker, fold
from pages.seeding.formats.source import InvalidTemplate, ParsedFile, shorten

_NOTE = {"anyOf": [record({"content": TEXT, "author": TEXT}), TEXT]}
_NOTES = {"anyOf": [listing(_NOTE), TEXT]}
_PAGE = record({"title": TEXT, "purpose": TEXT, "parent": TEXT, "page_notes": _NOTES}, "title", "purpose")
_WIKI = record({"repo_notes": _NOTES, "pages": listing(_PAGE)})


def recognises(data: dict[str, Any]) -> bool:
    top = {fold(name): value for name, value in data.items()}
    pages = top["pages"] if isinstance(top.get("pages"), list) else []
    return "reponotes" in top or any(isinstance(page, dict) and "purpose" in map(fold, page) for page in pages)


def convert(wiki: ParsedFile) -> ParsedFile:
    """As our own format. Only folders have children here, so a parent becomes a folder with its own page inside."""
    checker = SchemaChecker(wiki, {})
    data = checker.conform(wiki.data, _WIKI, ())
    if checker.mistakes:
        raise InvalidTemplate(wiki.name, [wiki.mistake(*each) for each in checker.mistakes])
    pages = data.get("pages", [])
    if len(pages) > limits.MAX_ITEMS:
        raise InvalidTemplate(wiki.name, [f"A template can hold at most {limits.MAX_ITEMS:,} pages and folders."])
    source = ParsedFile(wiki.name, {"pages": []})
    by_title = {validation.name_key(page["title"]): page for page in reversed(pages)}
    parents = {validation.name_key(page.get("parent", "")) for page in pages}
    folders: dict[tuple[str, ...], tuple[list[Any], tuple[str | int, ...]]] = {(): (source.data["pages"], ("pages",))}

    def add(path: tuple[str, ...], node: dict[str, Any], number: int) -> tuple[str | int, ...]:
        if path not in folders:
            inner: list[Any] = []
            folders[path] = inner, (*add(path[:-1], {"folder": path[-1], "pages": inner}, number), "pages")
        siblings, key = folders[path]
        siblings.append(node)
        source.files[*key, len(siblings) - 1] = f"line {wiki.lines.get(('pages', number), 1)}, pages[{number}]"
        return (*key, len(siblings) - 1)

    for number, page in enumerate(pages):
        path = [page["title"]] if validation.name_key(page["title"]) in parents else []
        above = page.get("parent", "").strip()
        while above:
            parent = by_title.get(validation.name_key(above))
            path.insert(0, parent["title"] if parent else above)
            if len(path) > validation.MAX_DEPTH:
                message = f"its parents form a loop, or go more than {validation.MAX_DEPTH} levels up."
                raise InvalidTemplate(wiki.name, [wiki.mistake(("pages", number, "parent"), message)])
            if not parent and (path[0],) not in folders:
                source.notes.append(f"No page is called “{shorten(above)}”, so that parent becomes a plain folder.")
            above = parent.get("parent", "").strip() if parent else ""
        question = "\n\n".join([page["purpose"], *_texts(page.get("page_notes"))])
        add(tuple(path), {"name": page["title"], "question": question}, number)
    if notes := _texts(data.get("repo_notes")):
        source.data["directives"] = [{"name": "Notes on the repository", "content": "\n\n".join(notes)}]
    source.data = variables.escape(source.data)
    return source


def _texts(notes: Any) -> list[str]:
    listed = [notes] if isinstance(notes, str) else notes or []
    texts = [note.get("content", "") if isinstance(note, dict) else note for note in listed]
    return [text.strip() for text in texts if text.strip()]
