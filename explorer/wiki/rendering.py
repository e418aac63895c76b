"""A survey as the files of a wiki. They name no time, tip or machine, so the same commits give the same bytes."""

from dashboard.git.snapshot.wiki_files import INDEX, LLMS, mark
from explorer.survey import Survey, SurveyPage
from explorer.survey.pages.markup import mention, text
from explorer.survey.pages.topics import GIVES, topic_of
from explorer.wiki.links import Linker

_ORIGIN = "These pages are generated from the committed code and its history, and cite their sources."


def file_name(page: SurveyPage) -> str:
    """A key has only small letters, digits and hyphens, with a hash where that lost something."""
    return f"{page.key.replace('/', '-')}.md"


def render(survey: Survey, linker: Linker) -> dict[str, str]:
    """The text of each file, by its name."""
    title = f"{text(survey.repo)} wiki"
    tops = {topic_of(page.key): page for page in survey.pages if _is_top(page)}
    files = {}
    for page in survey.pages:
        top = tops.get(topic_of(page.key), page)
        above = f" › {mention(top.name)}" if top is not page else ""
        trail = f"[{_label(title)}]({INDEX}){linker.linked(above)}"
        name = file_name(page)
        files[name] = _joined(f"# {text(page.name)}", mark(name), trail, linker.linked(page.markdown))
    summary = f"> {text(survey.summary)}" if survey.summary else ""
    contents = [
        _entry(page, "  " * (page is not top), linker)
        for topic, top in tops.items()
        for page in survey.pages
        if topic_of(page.key) is topic
    ]
    files[INDEX] = _joined(f"# {title}", mark(INDEX), summary, _ORIGIN, "\n".join(contents))
    main = "\n".join(_entry(page, "", linker) for page in tops.values())
    further = "\n".join(_entry(page, "", linker) for page in survey.pages if not _is_top(page))
    files[LLMS] = _joined(
        f"# {text(survey.repo)}",
        summary or f"> How {text(survey.repo)} is built, and why.",
        mark(LLMS),
        _ORIGIN,
        f"## Pages\n\n{main}",
        f"## Optional\n\n{further}" if further else "",
    )
    return files


def _is_top(page: SurveyPage) -> bool:
    return page.key == topic_of(page.key).key


def _entry(page: SurveyPage, indent: str, linker: Linker) -> str:
    gives = f": {GIVES[topic_of(page.key)]}" if _is_top(page) else ""
    return f"{indent}- {linker.linked(mention(page.name))}{gives}"


def _label(title: str) -> str:
    return title.replace("[", "(").replace("]", ")")


def _joined(*blocks: str) -> str:
    """Without the carriage returns and trailing spaces that git's conversions and hooks would take out."""
    lines = "\n\n".join(block.strip("\n") for block in blocks if block).split("\n")
    return "".join(line.replace("\r", "").rstrip(" \t") + "\n" for line in lines)
