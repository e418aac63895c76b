"""The geometry of a stacked bar chart. Widths are in percent, so that it fits any screen without scaling its text."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

TOP, HEIGHT = 20, 160
GRID_LINES = 2
MAX_LABELS = 5


@dataclass(frozen=True)
class Segment:
    series: str
    y: float
    height: float
    text: str


@dataclass(frozen=True)
class Column:
    day: date
    x: float
    middle: float
    gap: bool
    labelled: bool
    segments: list[Segment]


@dataclass(frozen=True)
class Chart:
    columns: list[Column]
    width: float
    grid: list[tuple[int, str]]
    top: int = TOP
    height: int = HEIGHT
    base: int = TOP + HEIGHT


def draw(days: Mapping[date, Mapping[str, float]], gaps: Sequence[date], write: Callable[[float], str]) -> Chart:
    ceiling = round_up(max(sum(values.values()) for values in days.values()))
    slot, every = 100 / len(days), math.ceil(len(days) / MAX_LABELS)
    columns = []
    for index, (day, values) in enumerate(days.items()):
        y, segments = float(TOP + HEIGHT), []
        for series, value in values.items():
            if value:
                height = value / ceiling * HEIGHT
                y -= height
                segments.append(Segment(series, round(y, 1), round(max(height, 0.5), 1), write(value)))
        x, middle = round(slot * (index + 0.1), 2), round(slot * (index + 0.5), 2)
        columns.append(Column(day, x, middle, day in gaps, index % every == every // 2, segments))
    grid = [(TOP + HEIGHT * n // GRID_LINES, write(ceiling * (1 - n / GRID_LINES))) for n in range(GRID_LINES)]
    return Chart(columns, round(slot * 0.8, 2), grid)


def round_up(value: float) -> float:
    """The next round number, which also halves well."""
    if value <= 0:
        return 2
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 3, 4, 6, 8, 10, 20) if step * power >= value)
