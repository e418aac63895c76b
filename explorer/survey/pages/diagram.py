"""Mermaid diagrams that stay readable: few boxes, and no arrow that a longer path already implies."""

import re
from collections.abc import Mapping

from explorer.survey.pages.markup import fence

MAX_BOXES = 12
MAX_ARROWS = 16


def flowchart(order: list[str], arrows: Mapping[tuple[str, str], float]) -> str:
    """A diagram of the first connected names in `order`, or "" when there is too little to draw."""
    connected = {name for pair in arrows for name in pair}
    boxes = [name for name in order if name in connected][:MAX_BOXES]
    drawn = {pair: weight for pair, weight in arrows.items() if pair[0] in boxes and pair[1] in boxes}

    def is_main(pair: tuple[str, str]) -> bool:
        """Whether it is among its tail's heavier arrows, or the heaviest that its head receives."""
        leaving = max(weight for (tail, _), weight in drawn.items() if tail == pair[0])
        return drawn[pair] >= leaving / 3 or drawn[pair] == max(drawn[one] for one in drawn if one[1] == pair[1])

    kept: list[tuple[str, str]] = []
    # The heavier arrow of a cycle says which way the design runs.
    for tail, head in sorted(filter(is_main, drawn), key=lambda pair: (-drawn[pair], pair)):
        if not _reaches(head, tail, kept):
            kept.append((tail, head))
    for pair in kept[::-1]:
        if _reaches(*pair, [other for other in kept if other != pair and drawn[other] >= drawn[pair] / 4]):
            kept.remove(pair)
    kept = kept[:MAX_ARROWS]
    if not kept:
        return ""
    ids = {name: f"n{at}" for at, name in enumerate(boxes) if any(name in pair for pair in kept)}
    lines = [f"flowchart {_direction(list(ids), kept)}"]
    lines += [f'    {box}["{_label(name)}"]' for name, box in ids.items()]
    lines += [f"    {ids[tail]} --> {ids[head]}" for tail, head in kept]
    return fence("\n".join(lines), "mermaid")


def _reaches(start: str, goal: str, arrows: list[tuple[str, str]]) -> bool:
    seen, edge = {start}, {start}
    while edge:
        edge = {head for tail, head in arrows if tail in edge} - seen
        seen |= edge
    return goal in seen


def _direction(boxes: list[str], arrows: list[tuple[str, str]]) -> str:
    """Whichever way makes the picture narrower, since it is scaled down to fit a column of text."""
    rank = dict.fromkeys(boxes, 0)
    for _ in boxes:
        for tail, head in arrows:
            rank[tail] = max(rank[tail], rank[head] + 1)
    rows = [[len(name) + 9 for name in boxes if rank[name] == level] for level in set(rank.values())]
    across, down = sum(map(max, rows)), max(map(sum, rows))
    return "LR" if across < down or across < 70 else "TD"


def _label(name: str) -> str:
    name = re.sub(r"[^\w@/.+ -]", " ", name)
    return name if len(name) <= 32 else f"…{name[-31:]}"
