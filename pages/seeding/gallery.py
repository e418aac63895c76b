"""The templates that have a name: those that we ship, and those that users saved."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.utils.text import slugify

from dashboard.problems import Problem
from pages import standard_pages
from pages.seeding.formats import building, reading, yaml_text
from pages.seeding.formats.source import shorten
from pages.seeding.models import SavedTemplate

BUILT_IN = ["coding-repo", "service", "library", "customer-support", "research"]
NAMES_SHOWN = 6


@dataclass(frozen=True)
class GalleryTemplate:
    slug: str
    title: str
    description: str
    pages: int
    #: The first few pages' names.
    sample: tuple[str, ...] = ()
    is_saved: bool = False


def _coding_repo() -> str:
    pages = [
        {
            "name": topic.name,
            "question": topic.question("{{ project }}"),
            "tags": [topic.tag],
            "trigger": standard_pages.TRIGGER,
        }
        for topic in standard_pages.STANDARD_PAGES
    ]
    return yaml_text.write(
        {
            "version": "1",
            "name": "Coding repo",
            "description": "The five pages that coding agents read first.",
            "variables": {"project": {"description": "The repository's name"}},
            "bank": {"entity_labels": [standard_pages.LABELS]},
            "pages": pages,
        }
    )


@cache
def _built_in() -> dict[str, str]:
    folder = Path(__file__).with_name("builtin")
    return {s: _coding_repo() if s == "coding-repo" else (folder / f"{s}.yaml").read_text("utf-8") for s in BUILT_IN}


@cache
def _entry(slug: str) -> GalleryTemplate:
    outline = reading.check(reading.parse(_built_in()[slug], slug))
    pages = building.build(outline, building.values_for(outline, "the project", {})).pages
    sample = tuple(page.name for page in pages[:NAMES_SHOWN])
    return GalleryTemplate(slug, outline.title, outline.data["description"], len(pages), sample)


def entries() -> list[GalleryTemplate]:
    saved = SavedTemplate.objects.order_by("slug").values_list("slug", "title", "description", "pages")
    return [*map(_entry, _built_in()), *(GalleryTemplate(*row, is_saved=True) for row in saved)]


def slugs() -> list[str]:
    return [*_built_in(), *SavedTemplate.objects.order_by("slug").values_list("slug", flat=True)]


def text_of(slug: str) -> str | None:
    if not slug.isprintable():
        return None
    return _built_in().get(slug) or SavedTemplate.objects.filter(slug=slug).values_list("text", flat=True).first()


def slug_for(title: str, *, replace: bool) -> str:
    """The name that a template of this title is saved under."""
    if not (slug := slugify(title, allow_unicode=True)[:80]):
        raise Problem("A template's name needs a letter or a digit.")
    if slug in _built_in():
        raise Problem(f"“{shorten(title)}” is the name of a built-in template. Choose another.")
    if not replace and SavedTemplate.objects.filter(slug=slug).exists():
        raise Problem(f"You already have a template called “{shorten(title)}”. Choose another name, or replace it.")
    return slug
