"""Key decisions and rationale. The weightiest are on the page itself, and the rest on a page for each component."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from dashboard.text import count
from explorer.survey.code.components import Component
from explorer.survey.code.inventory import Inventory
from explorer.survey.docs.explanations import explanations
from explorer.survey.docs.texts import Quote
from explorer.survey.history import reasons
from explorer.survey.history.decisions import Decision, decisions
from explorer.survey.history.supersessions import supersessions
from explorer.survey.pages import commit_reasons, entries
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cited_quote
from explorer.survey.pages.entries import Entry
from explorer.survey.pages.markup import cite_commit, code, day, listed, mention, quoted, text
from explorer.survey.pages.records import Records
from explorer.survey.pages.splitting import MAX_CHARACTERS
from pages.standard_pages import DECISIONS

ON_THE_PAGE = 20
PER_GROUP = 4
MIN_SUBPAGE = 10
MAX_SUBPAGES = 8
ROOM_FOR_EXPLANATIONS = 2_000
ROOM_FOR_ASIDES = 1_000  # for reverts, and again for comments
ROOM_FOR_LINKS = 1_500  # with the headings and the closing note


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    inventory, history = analysis.inventory, analysis.history
    superseded = supersessions(history.explained)
    kept, has_more = decisions(history, superseded, inventory, analysis.components)
    records = Records(inventory)
    explained = entries.fitting(_explanations(inventory), ROOM_FOR_EXPLANATIONS)
    reverts = entries.fitting(commit_reasons.reverts(history, superseded), ROOM_FOR_ASIDES)
    comments = entries.fitting(_comments(inventory), ROOM_FOR_ASIDES)

    builder = PageBuilder(inventory.name, DECISIONS)
    such_as = entries.such_as([*records.titles, *_subjects(kept)])
    builder.paragraph(f"Why {text(inventory.name)} is built as it is, in its authors' words{such_as}")
    subpages = records.write(builder)
    entries.add_list(builder, "Explained in the documents", explained)
    builder.heading("Reasons given in commits")
    if not kept:
        builder.paragraph("No commit message gives a reason that the survey recognises, among those that it read.")
    first = _first(kept, MAX_CHARACTERS - ROOM_FOR_LINKS - builder.size - entries.size([*reverts, *comments]))
    _grouped(builder, first, 3)
    if rest := _subpages(inventory.name, [decision for decision in kept if decision not in first]):
        builder.heading("More decisions")
        builder.paragraph("These pages hold the next most fully argued, and leave out slighter ones." * has_more)
    for subpage in rest:
        builder.bullet(mention(subpage.name))
    entries.add_list(builder, "Tried and reverted", reverts)
    entries.add_list(builder, "Choices defended in comments", comments)
    builder.heading("What was read")
    builder.paragraph(_commits_read(analysis))
    return [builder, *subpages, *rest]


def _commits_read(analysis: RepoAnalysis) -> str:
    """No count where it can be avoided, since that would have the page written again at every commit."""
    history, snapshot = analysis.history, analysis.inventory.snapshot
    said = ["Documents, comments and commit messages. A decision that the code dropped in silence is not marked."]
    if snapshot.repo.shallow:
        said.append("This is a shallow clone, so older commits are missing. `git fetch --unshallow` brings them in.")
    if not history.complete:
        said.append(f"Time ran out after the newest {count(len(history.hashes), 'commit')}.")
    if history.undecodable:
        said.append(f"Not quoted, since not valid UTF-8: {listed(map(cite_commit, history.undecodable), 5)}.")
    return " ".join(said)


def _subjects(found: list[Decision]) -> list[str]:
    return [decision.commit.subject for decision in found if not decision.superseded]


def _first(ranked: list[Decision], room: int) -> list[Decision]:
    """Those for the main page. No component takes it all."""
    taken: Counter[Component | None] = Counter()

    def turn(decision: Decision) -> float:
        taken[decision.component] += 1
        return -decision.score * (0.7 if taken[decision.component] > PER_GROUP else 1)

    in_turn = sorted(ranked, key=turn)[: ON_THE_PAGE if len(ranked) > ON_THE_PAGE + MIN_SUBPAGE else None]
    return in_turn[: len(entries.fitting(map(commit_reasons.entry, in_turn), room))]


def _by_component(found: list[Decision]) -> dict[Component | None, list[Decision]]:
    groups = defaultdict(list)
    for decision in found:
        groups[decision.component].append(decision)
    return dict(sorted(groups.items(), key=lambda group: (group[0] is None, -len(group[1]))))


def _subpages(repo: str, rest: list[Decision]) -> list[PageBuilder]:
    groups = _by_component(rest)
    own = [one for one, found in groups.items() if one and len(found) >= MIN_SUBPAGE and one.key != "Other"]
    builders = []

    def start(key: str, name: str, about: str, found: list[Decision]) -> PageBuilder:
        builder = PageBuilder(repo, DECISIONS, key, f"{name} decisions")
        builder.paragraph(f"Why {about} is built as it is, from its commits{entries.such_as(_subjects(found))}")
        builder.paragraph(f"The weightiest decisions are in {mention(DECISIONS.name)}.")
        builders.append(builder)
        return builder

    for component in own[:MAX_SUBPAGES]:
        found = groups.pop(component)
        builder = start(component.key, component.name, f"{code(component.name)} in {text(repo)}", found)
        year = ""
        for decision in _newest_first(found):
            if year != (year := day(decision.commit.time)[:4]):
                builder.heading(year)
            _add(builder, decision)
    if others := [decision for decision in rest if decision.component in groups]:
        _grouped(start("Other", "Other", f"{'the rest of ' * bool(own)}{text(repo)}", others), others, 2)
    return builders


def _grouped(builder: PageBuilder, found: list[Decision], level: int) -> None:
    for component, group in _by_component(found).items():
        builder.heading(text(component.name) if component else "Across the repo", level)
        for decision in _newest_first(group):
            _add(builder, decision)


def _newest_first(found: list[Decision]) -> list[Decision]:
    return sorted(found, key=lambda decision: -decision.commit.time)


def _add(builder: PageBuilder, decision: Decision) -> None:
    entry = commit_reasons.entry(decision)
    builder.paragraph(entry.markdown)
    builder.fact(entry.fact, entry.weight, entry.date)


def _explanations(inventory: Inventory) -> Iterator[Entry]:
    for title, quote in explanations(inventory):
        line = f"**{quoted(title)}** {cited_quote(quote)}"
        yield Entry(line, line, 0.75)


def _comments(inventory: Inventory) -> Iterator[Entry]:
    found = {
        remark.text: Quote(remark.text, source.path, remark.start, remark.end)
        for source in inventory.sources.values()
        for remark in source.outline.reasons
    }
    for quote in sorted(found.values(), key=lambda quote: (-reasons.weigh("", [quote.text]), quote.path)):
        yield Entry(cited_quote(quote), f"a comment defends a choice: {cited_quote(quote)}", 0.5)
