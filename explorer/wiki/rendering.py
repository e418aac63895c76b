"""A survey as the files of a wiki. They name no time, tip or machine, so the same commits give the same bytes."""

from dashboard.git.snapshot.wiki_files import INDEX, LLMS, mark
from explorer.survey import Survey, SurveyPage
from explorer.survey.pages.markup import mention, text
from explorer.wiki.links import Linker
from pages.standard_pages import COMPONENTS, CONCEPTS, CONVENTIONS, DECISIONS, INITIATIVES

_GIVES = {
    COMPONENTS.key: "What the pieces are, where to start reading and what depends on what",
    CONCEPTS.key: "The types and functions that the code leans on most",
    CONVENTIONS.key: "How to build, test and lint, and the habits of the code and its commits",
    DECISIONS.key: "Why the code is as it is, in its authors' words",
    INITIATIVES.key: "Recent work, the latest release and plans",
}
_ORIGIN = "These pages are generated from the committed code and its history, and cite their sources."


def file_name(page: SurveyPage) -> str:
    """A key has only small letters, digits and hyphens, with a hash where that lost something."""
    return f"{page.key.replace('/', '-')}.md"


def render(survey: Survey, linker: Linker) -> dict[str, str]:
    """The text of each file, by its name."""
    title = f"{text(survey.repo)} wiki"
    tops = {page.key: page for page in survey.pages if not page.folder}
    files = {}
    for page in survey.pages:
        above = f" › {mention(tops[_topic(page)].name)}" if page.folder else ""
        trail = f"[{_label(title)}]({INDEX}){linker.linked(above)}"
        name = file_name(page)
        files[name] = _joined(f"# {text(page.name)}", mark(name), trail, linker.linked(page.markdown))
    summary = f"> {text(survey.summary)}" if survey.summary else ""
    contents = [
        _entry(page, "  " * bool(page.folder), linker) for key in tops for page in survey.pages if _topic(page) == key
    ]
    files[INDEX] = _joined(f"# {title}", mark(INDEX), summary, _ORIGIN, "\n".join(contents))
    main = "\n".join(_entry(page, "", linker) for page in tops.values())
    further = "\n".join(_entry(page, "", linker) for page in survey.pages if page.folder)
    files[LLMS] = _joined(
        f"# {text(survey.repo)}",
        summary or f"> How {text(survey.repo)} is built, and why.",
        mark(LLMS),
        _ORIGIN,
        f"## Pages\n\n{main}",
        f"## Optional\n\n{further}" if further else "",
    )
    return files


def _topic(page: SurveyPage) -> str:
    return page.key.partition("/")[0]


def _entry(page: SurveyPage, indent: str, linker: Linker) -> str:
    gives = "" if page.folder else f": {_GIVES[page.key]}"
    return f"{indent}- {linker.linked(mention(page.name))}{gives}"


def _label(title: str) -> str:
    return title.replace("[", "(").replace("]", ")")


def _joined(*blocks: str) -> str:
    """Without the carriage returns and trailing spaces that git's conversions and hooks would take out."""
    lines = "\n\n".join(block.strip("\n") for block in blocks if block).split("\n")
    return "".join(line.replace("\r", "").rstrip(" \t") + "\n" for line in lines)
