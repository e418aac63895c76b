"""How a page words a commit that gives a reason, and one that reverts another."""

from collections.abc import Container, Iterator, Sequence

from explorer.survey.docs import prose
from explorer.survey.history.commits import History
from explorer.survey.history.decisions import Decision
from explorer.survey.history.messages import OMISSION
from explorer.survey.pages.entries import Entry
from explorer.survey.pages.markup import cite_commit, code, day, fence, listed, quoted, text


def entry(decision: Decision) -> Entry:
    """One block, so that no split of a page comes between a subject and its reason."""
    commit, date = decision.commit, day(decision.commit.time)
    status = ""
    if later := decision.superseded:
        how = f"set {code(later.how)} to {code(later.value)}" if later.value else f"{later.how} it"
        status = (
            f"**Superseded** on {day(later.by.time)}: {cite_commit(later.by.short)} {how}, {quoted(later.by.subject)}."
        )
    elif decision.gone:
        status = "Its files have since been moved or removed."
    subject = quoted(commit.subject)
    quote = [text(paragraph.removeprefix("- ").removeprefix("* ")) for paragraph in commit.quote]
    head = f"**{subject}** ({date}, {cite_commit(commit.short)}) {status}".strip()
    where = f" about {code(decision.component.name)}" if decision.component else ""
    reason = f" Reason given: “{' '.join(quote)}”" if quote else ""
    fact = f"{'superseded ' * bool(later)}decision of {date}{where}: {subject}.{reason} {status}"
    return Entry(
        f"{head}\n\n{_block_quote(commit.quote, quote)}".strip(),
        f"{fact.strip()} {cite_commit(commit.short)}",
        (0.35 + decision.score / 12) * (0.6 if later else 1),
        date,
    )


def reverts(history: History, undone: Container[str]) -> Iterator[Entry]:
    """The latest that still stand, with those that say why first."""
    found = [one for one in history.explained if one.is_revert and one.short not in undone]
    found = [one for one in found if one.subject.lower().count("revert") < 2][:30]
    known = {short[:7]: short for short in history.hashes} if found else {}
    for one in sorted(found, key=lambda one: not one.quote):
        targets = [cite_commit(known[name[:7]]) for name in one.undoes if name[:7] in known]
        undoing = f", undoing {listed(targets, 3)}" if targets else ""
        why = f": {quoted(prose.shorten(one.quote[0], 300))}" if one.quote else ""
        line = f"{quoted(one.subject)} ({day(one.time)}, {cite_commit(one.short)}{undoing}){why}"
        yield Entry(line, f"a change was reverted. {line}", 0.55 if why else 0.3, day(one.time))


def _block_quote(paragraphs: Sequence[str], marked_up: list[str]) -> str:
    blocks: list[str] = []
    for paragraph, words in zip(paragraphs, marked_up, strict=True):
        if "\n" in paragraph:
            blocks.append(fence(paragraph.rstrip()))
        elif paragraph == OMISSION and blocks and not blocks[-1].endswith("```"):
            blocks[-1] += f" {words}"
        elif not paragraph.startswith(("- ", "* ")):
            blocks.append(words)
        elif blocks and blocks[-1].startswith("- "):
            blocks[-1] += f"\n- {words}"
        else:
            blocks.append(f"- {words}")
    return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(blocks).splitlines())
