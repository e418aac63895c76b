"""Key decisions and rationale. The weightiest are on the page itself, and the rest on a page for each component."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from dashboard.text import count
from explorer.survey.docs import records
from explorer.survey.docs.texts import Quote
from explorer.survey.history import reasons
from explorer.survey.history.decisions import Decision, decisions, supersessions
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cited_quote
from explorer.survey.pages.markup import cite, cite_commit, code, day, fence, listed, mention, quoted, text
from pages.standard_pages import DECISIONS

ON_THE_PAGE = 20
PER_GROUP = 4
MAX_DECISIONS = 300
MIN_SUBPAGE = 10
PER_SUBPAGE = 120
MAX_SUBPAGES = 10
RECORDS_IN_FULL = 25
ELSEWHERE = "Across the repo"


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    inventory, history = analysis.inventory, analysis.history
    builder = PageBuilder(inventory.name, DECISIONS)
    superseded = supersessions(history.explained)
    total, kept = decisions(history, superseded, inventory, analysis.components, MAX_DECISIONS)
    first = _first(kept)
    subpages = _subpages(analysis, [decision for decision in kept if decision not in first])
    # No count where it can be avoided, since that would have the page written again at every commit.
    read = "its newest commits" if inventory.snapshot.repo.shallow else "all its commits"
    if not history.complete:
        read = f"the newest {count(len(history.hashes), 'commit')}"
    builder.paragraph(
        f"Why the code is as it is, in its authors' words: from the {inventory.noun}'s documents, its comments and "
        f"{read}. A decision that a later commit reverted or changed is marked as superseded."
    )
    if inventory.snapshot.repo.shallow:
        builder.paragraph(
            "This is a shallow clone, so older decisions are missing. `git fetch --unshallow` brings them in."
        )
    _records(builder, analysis)
    builder.heading("Reasons given in commits")
    if not kept:
        builder.paragraph("No commit message gives a reason for its change.")
    _grouped(builder, first, 3)
    if subpages:
        builder.heading("More decisions")
        if left := total - len(first) - sum(size for _, size in subpages):
            builder.paragraph(f"These pages hold the next most fully argued, and leave out {left:,} slighter ones.")
    for subpage, size in subpages:
        builder.bullet(f"{mention(subpage.name)}: {size}")
    _reverts(builder, analysis, superseded)
    _comments(builder, analysis)
    return [builder, *(subpage for subpage, _ in subpages)]


def _first(ranked: list[Decision]) -> list[Decision]:
    if len(ranked) <= ON_THE_PAGE + MIN_SUBPAGE:
        return ranked
    taken: Counter[object] = Counter()

    def turn(decision: Decision) -> float:
        taken[decision.component] += 1
        return -decision.score * (0.7 if taken[decision.component] > PER_GROUP else 1)

    return sorted(ranked, key=turn)[:ON_THE_PAGE]


def _by_component(found: list[Decision]) -> dict[str, list[Decision]]:
    groups = defaultdict(list)
    for decision in found:
        groups[decision.component.name if decision.component else ELSEWHERE].append(decision)
    return dict(sorted(groups.items(), key=lambda group: (group[0] == ELSEWHERE, -len(group[1]))))


def _subpages(analysis: RepoAnalysis, rest: list[Decision]) -> list[tuple[PageBuilder, int]]:
    groups = _by_component(rest)
    own = [name for name, found in groups.items() if len(found) >= MIN_SUBPAGE and name not in (ELSEWHERE, "Other")]
    pages = {name: groups[name] for name in own[:MAX_SUBPAGES]}
    placed = {decision for found in pages.values() for decision in found}
    if others := [decision for decision in rest if decision not in placed]:
        pages["Other"] = others
    pages = {name: found[:PER_SUBPAGE] for name, found in pages.items()}
    builders = []
    for name, found in pages.items():
        builder = PageBuilder(analysis.inventory.name, DECISIONS, name)
        about = "the parts that have no page of their own" if name == "Other" else code(name)
        builder.paragraph(f"Reasons given in commits to {about}. The weightiest are in {mention(DECISIONS.name)}.")
        if name == "Other":
            _grouped(builder, found, 2)
        else:
            year = ""
            for decision in sorted(found, key=lambda one: -one.commit.time):
                if year != (year := day(decision.commit.time)[:4]):
                    builder.heading(year)
                _decision(builder, decision)
        builders.append((builder, len(found)))
    return builders


def _grouped(builder: PageBuilder, found: list[Decision], level: int) -> None:
    for name, group in _by_component(found).items():
        builder.heading(text(name), level)
        for decision in sorted(group, key=lambda one: -one.commit.time):
            _decision(builder, decision)


def _decision(builder: PageBuilder, decision: Decision) -> None:
    commit, date = decision.commit, day(decision.commit.time)
    status = ""
    if later := decision.superseded:
        how = f"set {code(later.how)} to {code(later.value)}" if later.value else f"{later.how} it"
        status = (
            f"**Superseded** on {day(later.by.time)}: {cite_commit(later.by.short)} {how}, {quoted(later.by.subject)}."
        )
    elif decision.gone:
        status = "The files that it changed have since been moved or removed."
    subject, quote = (
        quoted(commit.subject),
        [text(paragraph.removeprefix("- ").removeprefix("* ")) for paragraph in commit.quote],
    )
    builder.paragraph(f"**{subject}** ({date}, {cite_commit(commit.short)}) {status}".strip())
    builder.paragraph(_block_quote(commit.quote, quote))
    where = f" about {code(decision.component.name)}" if decision.component else ""
    reason = f" Reason given: “{' '.join(quote)}”" if quote else ""
    fact = f"{'superseded ' * bool(later)}decision of {date}{where}: {subject}.{reason} {status}"
    builder.fact(
        f"{fact.strip()} {cite_commit(commit.short)}", (0.35 + decision.score / 12) * (0.6 if later else 1), date
    )


def _block_quote(paragraphs: Sequence[str], marked_up: list[str]) -> str:
    blocks: list[str] = []
    for paragraph, words in zip(paragraphs, marked_up, strict=True):
        if "\n" in paragraph:
            blocks.append(fence(paragraph.rstrip()))
        elif paragraph == reasons.OMISSION and blocks and not blocks[-1].endswith("```"):
            blocks[-1] += f" {words}"
        elif not paragraph.startswith(("- ", "* ")):
            blocks.append(words)
        elif blocks and blocks[-1].startswith("- "):
            blocks[-1] += f"\n- {words}"
        else:
            blocks.append(f"- {words}")
    return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(blocks).splitlines())


def _records(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    found, explained = records.decision_records(analysis.inventory), records.explanations(analysis.inventory)
    if found or explained:
        builder.heading("Written down")
    if not found:
        builder.paragraph(
            f"The {analysis.inventory.noun} keeps no decision records"
            f"{', but its documents explain some choices' * bool(explained)}."
        )
    for rank, record in enumerate(reversed(found)):
        newer = record.successor
        status = (
            f"**Superseded** by {quoted(newer.title)} {cite(newer.path, newer.line)}" if newer else text(record.status)
        )
        status = f"**Superseded** ({status})" if record.superseded and not newer else status
        details = ", ".join(filter(None, [record.date, status, cite(record.path, record.line)]))
        parts = [
            f"{label}: {cited_quote(quote)}"
            for label, quote in (("Decided", record.decision), ("Why", record.reason))
            if quote
        ]
        builder.bullet(f"**{quoted(record.title)}** ({details})")
        for part in parts[: 2 if rank < RECORDS_IN_FULL else 1]:
            builder.bullet(part, 1)
        fact = f"decision record {quoted(record.title)} ({details}). {' '.join(parts)}"
        builder.fact(fact.strip(), 0.5 if record.superseded else 0.95, record.date)
    for title, quote in explained[:8]:
        builder.claim(f"**{quoted(title)}** {cited_quote(quote)}", 0.75)


def _reverts(builder: PageBuilder, analysis: RepoAnalysis, undone: Container[str]) -> None:
    explained = analysis.history.explained
    reverts = [
        one
        for one in explained
        if one.is_revert and one.short not in undone and one.subject.lower().count("revert") < 2
    ]
    builder.heading("Tried and reverted")
    if not reverts:
        builder.paragraph("No commit reverts another.")
    shown = sorted(reverts[:30], key=lambda one: not one.quote)[:10]
    if len(reverts) > len(shown):
        builder.paragraph(f"The latest of {count(len(reverts), 'revert')}, favouring those that say why.")
    known = {short[:7]: short for short in analysis.history.hashes}
    for one in (one for one in reverts if one in shown):
        targets = [cite_commit(known[name[:7]]) for name in one.undoes if name[:7] in known]
        undoing = f", undoing {listed(targets, 3)}" if targets else ""
        why = f": {quoted(one.quote[0])}" if one.quote else ""
        line = f"{quoted(one.subject)} ({day(one.time)}, {cite_commit(one.short)}{undoing}){why}"
        builder.bullet(line)
        builder.fact(f"a change was reverted. {line}", 0.55 if why else 0.3, day(one.time))


def _comments(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    found = {
        remark.text: Quote(remark.text, source.path, remark.start, remark.end)
        for source in analysis.inventory.sources.values()
        for remark in source.outline.reasons
    }
    best = sorted(found.values(), key=lambda quote: (-reasons.weigh("", [quote.text]), quote.path))[:8]
    if best:
        builder.heading("Choices defended in comments")
    for quote in best:
        builder.claim(cited_quote(quote), 0.5, "a comment defends a choice")
