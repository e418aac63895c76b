"""Merging a page section by section. The base is what the survey last wrote in each."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.merging import lines, outline
from explorer.merging.outline import Section

#: A page has been rebuilt when it has other text, and less than this share of the surveyed lines.
SURVIVING_SHARE = 0.2
OWN_HEADING = "## Notes"

#: A section's title, and how many of that title come before it.
Key = tuple[str, int]


class Clash(NamedTuple):
    key: Key
    on_page: str
    #: With the survey's text for the lines that clash. Empty if nothing is left of the section.
    surveyed: str


@dataclass
class Merge:
    text: str
    #: The base of the next merge. A section that clashes keeps its old one.
    base: dict[Key, str]
    clashes: list[Clash] = field(default_factory=list)
    #: So little of the base is left that nothing was merged.
    rebuilt: bool = False


def keyed(sections: Sequence[Section]) -> dict[Key, Section]:
    seen: Counter[str] = Counter()
    found = {}
    for section in sections:
        found[section.title, seen[section.title]] = section
        seen[section.title] += 1
    return found


def fresh(surveyed: str) -> Merge:
    """The survey's text in place of whatever is there."""
    return Merge(surveyed, {key: section.text for key, section in keyed(outline.split(surveyed)).items()})


def beside(page: str, surveyed: str) -> Merge:
    """The survey's text, followed by the page's own."""
    heading = OWN_HEADING if outline.split(page)[0].text.strip() else ""
    return Merge(outline.join([surveyed.strip("\n"), heading, page.strip("\n")]), fresh(surveyed).base)


def merge(base: dict[Key, str], page: str, surveyed: str, *, take: Collection[Key] = (), purge: bool = False) -> Merge:
    """The sections in `take` get the survey's text if they clash.

    With `purge`, even what cannot be merged loses the surveyed lines that the survey no longer has.
    """
    if not page.strip() or page.strip() == surveyed.strip():
        return fresh(surveyed)
    old = {key: _section(text) for key, text in base.items()}
    new, present = keyed(outline.split(surveyed)), outline.split(page)
    if _is_rebuilt(old, present):
        text = _purged(page, outline.join(base.values()), surveyed)[0] if purge else page
        return Merge(text, base, rebuilt=True)
    if list(base.items()) == [(key, section.text) for key, section in new.items()]:
        return Merge(page, base)
    placed = _identify(old, present, new)
    found = {key: section for key, section in placed if key}
    result, texts = Merge("", fresh(surveyed).base), {}
    for key in new | found:
        was, now = old.get(key), new.get(key)
        if key not in found:
            texts[key] = "" if was and was.text else new[key].text
            continue
        on_page = found[key]
        if purge and was and _merged(was, on_page, now) is None:
            on_page, was = (_section(text) for text in _purged(on_page.text, was.text, now.text if now else ""))
        if (clean := _merged(was, on_page, now)) is not None:
            texts[key] = clean
            continue
        texts[key] = offered = _merge_section(was, on_page, now, force=True)
        if was and key not in take:
            texts[key], result.base[key] = on_page.text, was.text
            result.clashes.append(Clash(key, on_page.text, offered))
    merged = outline.join(_arrange(texts, placed, list(old), list(new)))
    result.text = page if outline.lines_of(merged) == outline.lines_of(page) else merged
    return result


def lacks_lines(page: str, base: str) -> bool:
    return not _texts(base) <= _texts(page)


def closest(current: str, earlier: Sequence[str], page: str) -> int | None:
    """Which of the earlier bases the page was written from, if it was not the current one.

    That happens when an old revision is restored, or a copy is edited elsewhere and put back after an update.
    """
    now, there = _texts(current), _texts(page)
    best, least = None, len(now ^ there)
    for at, then in enumerate(map(_texts, earlier)):
        # Deleting a new line, or bringing back an old one, is an edit. An old copy does both.
        if (then - now) & there and (now - then) - there and len(then ^ there) < least:
            best, least = at, len(then ^ there)
    return best


def _texts(markdown: str) -> set[str]:
    return {line.text for line in outline.lines_of(markdown)}


def _section(text: str) -> Section:
    """A section's text may hold headings that someone has put in it."""
    opening, *others = outline.split(text)
    return (others[0] if others and not opening.text else opening)._replace(text=text)


def _is_rebuilt(old: dict[Key, Section], present: list[Section]) -> bool:
    surveyed, there = ({line for each in sections for line in each.body} for sections in (old.values(), present))
    return not old or (bool(there - surveyed) and len(surveyed & there) < SURVIVING_SHARE * len(surveyed))


def _identify(
    old: dict[Key, Section], present: list[Section], new: dict[Key, Section]
) -> list[tuple[Key | None, Section]]:
    """The page's sections in order, each with the key of the surveyed section that it is, if it is one."""
    bodies = [section.body for section in present]
    keys: dict[int, Key] = {}

    def claim(key: Key, candidates: list[int], body: set[str]) -> None:
        if free := [at for at in candidates if at not in keys and key not in keys.values()]:
            keys[max(free, key=lambda at: len(bodies[at] & body))] = key

    for key, section in (old | {key: each for key, each in new.items() if key not in old}).items():
        claim(key, [at for at, each in enumerate(present) if each.title == section.title], section.body)
    for key, section in old.items():  # Under another heading.
        body = section.body
        claim(key, [at for at, each in enumerate(bodies) if 2 * len(each & body) > len(body)], body)

    placed: list[tuple[Key | None, Section]] = []
    for at, section in enumerate(present):
        last = max((n for n, (key, _) in enumerate(placed) if key), default=None)
        if at not in keys and last is not None and (key_above := placed[last][0]) in old:
            above = placed[last][1]
            if (old[key_above].body - above.body) & bodies[at]:  # Its heading was put in the middle of one of ours.
                parts = [*(each.text for _, each in placed[last:]), section.text]
                placed[last:] = [(key_above, above._replace(text=outline.join(parts).rstrip("\n")))]
                continue
        placed.append((keys.get(at), section))
    return placed


def _merged(was: Section | None, on_page: Section, now: Section | None) -> str | None:
    with suppress(lines.Clash):
        return _merge_section(was, on_page, now)
    return None


def _merge_section(was: Section | None, on_page: Section, now: Section | None, *, force: bool = False) -> str:
    if was and on_page.lines == was.lines:
        return now.text if now else ""
    if was and now and was.text == now.text:
        return on_page.text
    # A section that only the page has, or that the survey has dropped, is its heading to the survey.
    heading = (was or on_page).lines[: bool(on_page.level)]
    merged = lines.merge(was.lines if was else heading, on_page.lines, now.lines if now else heading, force=force)
    return outline.text_of(merged) if now or len(merged) > len(heading) else ""


def _arrange(
    texts: dict[Key, str], placed: list[tuple[Key | None, Section]], old: list[Key], new: list[Key]
) -> list[str]:
    """In the survey's order, unless someone has changed it. Other sections stay beside their neighbours."""
    order = [key for key, _ in placed if key in new]
    if [key for key in order if key in old] == [key for key in old if key in order]:
        order = list(new)
    for at, key in enumerate(new):
        if key not in order:
            order.insert(order.index(new[at - 1]) + 1, key)
    before: dict[Key | None, list[str]] = {}
    after: dict[Key | None, list[str]] = {}
    above, level = new[0], 0
    for at, (own, section) in enumerate(placed):
        if own in new:
            above, level = own, 0
            continue
        below = next(((key, each.level) for key, each in placed[at:] if key in new), (None, 0))
        # A subsection stays with what is above it. Any other goes before what is below it, and so takes in no new one.
        level = min(level or section.level, section.level)
        is_subsection = level > below[1] if below[0] else level > 2
        (after if is_subsection else before).setdefault(above if is_subsection else below[0], []).append(
            texts[own] if own else section.text
        )
    arranged = [text for key in order if key for text in (*before.get(key, ()), texts[key], *after.get(key, ()))]
    return [*arranged, *before.get(None, ())]


def _purged(page: str, base: str, surveyed: str) -> tuple[str, str]:
    """The page and its base, without the lines that only an earlier survey had."""
    wanted = {lines.shape(line.text) for line in outline.lines_of(surveyed)}
    surveyed_lines = {line for section in outline.split(base) for line in section.body}
    gone = {lines.wording(text) for text in surveyed_lines if lines.shape(text) not in wanted}
    gone &= {lines.wording(text) for text in _texts(page)} - {()}
    if not gone:
        return page, base
    page, base = (
        outline.text_of([line for line in outline.lines_of(text) if lines.wording(line.text) not in gone])
        for text in (page, base)
    )
    return page, base
