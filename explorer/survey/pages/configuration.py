"""Configuration: settings and environment variables."""

from collections import Counter, defaultdict

from dashboard.text import count
from explorer.survey.pages import topics
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cite_place
from explorer.survey.pages.markup import code, listed, text
from explorer.survey.reference.settings.settings import Mention, Setting, Use

MAX_PLACES = 3
MAX_FACTS = 12
#: A file that reads this many settings has a section of its own.
SECTION_SIZE = 4

_ELSEWHERE = "Read in various files"
_FILES = "Only in examples and settings files"
_CONTAINERS = "Only in container files"
_UNREAD = "No read of these was found in the code. A framework, a library or another program may read them."


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    settings = analysis.configuration.settings
    if not settings:
        return []
    page = PageBuilder(analysis.inventory.name, topics.CONFIGURATION)
    sections = _sections(settings)
    leading = sorted(next(iter(sections.values())), key=lambda setting: -len(setting.mentions))
    page.paragraph(
        f"The settings and environment variables of {text(page.repo)}, with their defaults and where they are read: "
        f"{count(len(settings), 'setting')}, such as {listed(code(setting.name) for setting in leading[:5])}."
    )
    page.paragraph(
        "A default is the one stated where the setting is read; an empty cell means that none was seen there. "
        "`…` stands for what is worked out at run time. A value is hidden where it may be a secret."
    )
    for number, (title, members) in enumerate(sections.items()):
        page.heading(title)
        page.paragraph(_UNREAD if title in (_FILES, _CONTAINERS) else "")
        page.table(["Setting", "Default", "Description", "Read at", "Set in"], map(_row, members))
        if number < MAX_FACTS and members[0].reads:
            names = listed((code(setting.name) for setting in members), 30)
            page.fact(f"Settings. {title}: {names}. {cite_place(members[0].reads[0].at)}", 0.5)
    page.unresolved(analysis.configuration.unresolved)
    return [page]


def _sections(settings: list[Setting]) -> dict[str, list[Setting]]:
    """By the file that reads most, the fullest first."""
    sizes = Counter(read.at.path for setting in settings for read in setting.reads)
    by_file: dict[str, list[Setting]] = defaultdict(list)
    rest: dict[str, list[Setting]] = {_ELSEWHERE: [], _FILES: [], _CONTAINERS: []}
    for setting in settings:
        if setting.reads:
            by_file[max((read.at.path for read in setting.reads), key=sizes.__getitem__)].append(setting)
        else:
            rest[_FILES if any(one.use == Use.FILE for one in setting.given) else _CONTAINERS].append(setting)
    sections = {}
    for path, members in sorted(by_file.items(), key=lambda pair: (-len(pair[1]), pair[0])):
        if len(members) >= SECTION_SIZE:
            sections[f"Read in {code(path)}"] = members
        else:
            rest[_ELSEWHERE] += members
    return sections | {title: members for title, members in rest.items() if members}


def _row(setting: Setting) -> list[str]:
    reads = dict.fromkeys(cite_place(read.at) for read in setting.reads)
    return [
        code(setting.name),
        "hidden" if setting.is_secret else " or ".join(map(code, setting.defaults[:MAX_PLACES])),
        text(next((mention.about for mention in setting.mentions if mention.about), "")),
        listed(reads, MAX_PLACES),
        listed((_given(mention, setting) for mention in setting.given), MAX_PLACES),
    ]


def _given(mention: Mention, setting: Setting) -> str:
    is_news = mention.value and [mention.value] != setting.defaults
    return f"{cite_place(mention.at)} as {code(mention.value)}" if is_news else cite_place(mention.at)
