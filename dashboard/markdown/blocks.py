"""Fenced blocks: highlighted code, and Mermaid diagrams as images."""

import base64
import json
import re
import subprocess
import sys
import threading
from functools import lru_cache
from html import escape
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

MAX_HIGHLIGHTED = 50_000
MAX_DIAGRAM = 20_000
MAX_DIAGRAMS = 20
DRAW_SECONDS = 15

_drawing = threading.Semaphore(2)


def code(source: str, language: str) -> str:
    html = escape(source)
    if language and len(source) <= MAX_HIGHLIGHTED:
        try:
            html = highlight(source, get_lexer_by_name(language, stripnl=False), HtmlFormatter(nowrap=True))
        except ClassNotFound:
            html = escape(source)
    return f'<pre class="code" tabindex="0"><code>{html}</code></pre>'


def diagrams(sources: list[str]) -> dict[str, str]:
    """The HTML for each source: its picture or, where there can be none, the reason and the source."""
    wanted = tuple(source for source in dict.fromkeys(sources) if len(source) <= MAX_DIAGRAM)[:MAX_DIAGRAMS]
    drawn = dict(zip(wanted, _draw(wanted), strict=False)) if wanted else {}
    html = {}
    for source in sources:
        if source not in wanted:
            reason = f"a page draws at most {MAX_DIAGRAMS} diagrams of {MAX_DIAGRAM:,} characters each"
        elif source not in drawn:
            reason = "it is too complex"
        elif "svg" in drawn[source]:
            html[source] = _figure(drawn[source]["svg"], source)
            continue
        else:
            reason = drawn[source]["error"][:200]
        html[source] = f'<p class="muted small">This diagram cannot be drawn: {escape(reason)}</p>{code(source, "")}'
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


def _figure(svg: str, source: str) -> str:
    box = re.search(r'viewBox="\S+ \S+ (\d+)\S* (\d+)', svg)
    size = f' width="{box[1]}" height="{box[2]}"' if box else ""
    # Percent-encoding would do, but base64 cannot break out of the attribute whatever the labels hold.
    data = base64.b64encode(svg.encode()).decode()
    return (
        f'<figure class="diagram"><div class="scroll" tabindex="0"><img src="data:image/svg+xml;base64,{data}"{size}'
        ' alt="A diagram; its source follows"></div>'
        f"<details><summary>Source</summary>{code(source, '')}</details></figure>"
    )
