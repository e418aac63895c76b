"""Mermaid diagrams, as images that can be enlarged without a script."""

import base64
import json
import re
import subprocess
import sys
import threading
import zlib
from functools import lru_cache
from html import escape
from pathlib import Path

from dashboard.markdown.blocks import code

MAX_DIAGRAM = 20_000
MAX_DIAGRAMS = 20
DRAW_SECONDS = 15

_OWN_LOOK = re.compile(r"\b(style|classDef|linkStyle)\s|%%\{|@\{|^\s*---")
#: An image cannot read the screen's tokens, so these repeat those of app.css. Labels are set smaller than they
#: were measured, so that they fit their boxes where a wider font stands in for Arial.
_FLOWCHART_STYLE = (
    "<style>svg{--bg:#fff;--box:#eeeefc;--edge:#b4b4ea;--line:#8b8b99;--text:#1c1c22;--group:#f7f7f9}"
    "@media(prefers-color-scheme:dark){"
    "svg{--bg:#131317;--box:#24244a;--edge:#55559a;--line:#8b8b99;--text:#e8e8ee;--group:#1a1a20}}"
    "text{fill:var(--text);font:12.5px arial,sans-serif!important;text-anchor:middle}rect{fill:var(--bg)}"
    ".node :is(rect,circle,ellipse,polygon,path){fill:var(--box);stroke:var(--edge)}.node>rect{rx:6px}"
    ".cluster rect{fill:var(--group);stroke:var(--line);stroke-width:.5;rx:6px}"
    ".flowchart-link{fill:none;stroke:var(--line);stroke-width:1.25}marker *{fill:var(--line);stroke:var(--line)}"
    ".edge-thickness-thick{stroke-width:3}.edge-thickness-invisible{stroke-width:0}"
    ".edge-pattern-dotted,.edge-pattern-dashed{stroke-dasharray:3}</style>"
)

_drawing = threading.Semaphore(2)


def figures(sources: list[str]) -> list[str]:
    """The HTML for each source: its picture or, where there can be none, the reason and the source."""
    wanted = tuple(source for source in dict.fromkeys(sources) if len(source) <= MAX_DIAGRAM)[:MAX_DIAGRAMS]
    drawn = dict(zip(wanted, _draw(wanted), strict=False)) if wanted else {}
    html = []
    for number, source in enumerate(sources):
        if source not in wanted:
            reason = f"a page draws at most {MAX_DIAGRAMS} diagrams of {MAX_DIAGRAM:,} characters each"
        elif source not in drawn:
            reason = "it is too complex"
        elif "svg" in drawn[source]:
            html.append(_figure(drawn[source]["svg"], source, number))
            continue
        else:
            reason = drawn[source]["error"][:200]
        html.append(f'<p class="muted small">This diagram cannot be drawn: {escape(reason)}</p>{code(source, "")}')
    return html


@lru_cache(maxsize=8)
def _draw(sources: tuple[str, ...]) -> list[dict[str, str]]:
    """Layout is native code that cannot be interrupted, so it runs in a process that can be."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("draw.py"))]
    with _drawing:
        try:
            done = subprocess.run(
                command, input=json.dumps(sources).encode(), capture_output=True, timeout=DRAW_SECONDS
            )
            output = done.stdout
        except subprocess.TimeoutExpired as late:
            output = late.stdout or b""
    return [json.loads(line) for line in output.split(b"\n")[:-1]]


def _figure(svg: str, source: str, number: int) -> str:
    """The picture's own frame is the popover, so it is sent once. The canvas keeps its place while it is enlarged."""
    box = re.search(r'viewBox="\S+ \S+ (\d+)\S* (\d+)', svg)
    size = f' width="{box[1]}" height="{box[2]}"' if box else ""
    themed = 'class="flowchart"' in svg.partition(">")[0] and not _OWN_LOOK.search(source)
    # Percent-encoding would do, but base64 cannot break out of the attribute whatever the labels hold.
    data = base64.b64encode((_in_our_colours(svg) if themed else svg).encode()).decode()
    name = f"diagram-{zlib.crc32(data.encode()):x}-{number}"
    colours = "" if themed else ' class="light-only"'
    return (
        f'<figure class="diagram"><div class="diagram-frame"><canvas{size} aria-hidden="true"></canvas>'
        f'<button type="button" class="enlarge" popovertarget="{name}">'
        '<span class="button small">Enlarge</span></button>'
        f'<div id="{name}" popover><button type="button" popovertarget="{name}" autofocus>Close</button>'
        f'<img src="data:image/svg+xml;base64,{data}"{size}{colours} alt="A diagram; its source follows"></div></div>'
        f"<details><summary>Source</summary>{code(source, '')}</details></figure>"
    )


def _in_our_colours(svg: str) -> str:
    """Mermaid's stylesheet, data and spare arrowheads are nine tenths of a flowchart's bytes."""
    svg = re.sub(r"<style>.*?</style>", _FLOWCHART_STYLE, svg, count=1, flags=re.DOTALL)
    svg = re.sub(r'<marker id="([^"]+)".*?</marker>', lambda found: found[0] if f"#{found[1]})" in svg else "", svg)
    return re.sub(r"<[^>]+>", lambda tag: re.sub(r' data-[\w-]+="[^"]*"', "", tag[0]), svg)
