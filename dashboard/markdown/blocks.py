"""Highlighted code: a fenced block, or the lines of a file."""

from html import escape

from django.utils.safestring import SafeString, mark_safe
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.util import ClassNotFound

MAX_HIGHLIGHTED = 50_000


def code(source: str, language: str) -> str:
    html = escape(source)
    if language and len(source) <= MAX_HIGHLIGHTED:
        try:
            html = highlight(source, get_lexer_by_name(language, stripnl=False), HtmlFormatter(nowrap=True))
        except ClassNotFound:
            html = escape(source)
    return f'<pre class="code" tabindex="0"><code>{html}</code></pre>'


def highlighted_lines(path: str, lines: list[str], first: int, last: int) -> list[SafeString]:
    """The HTML of a file's lines from `first` to `last`, counted from 1."""
    wanted = lines[first - 1 : last]
    # Only from the top of the file can a lexer know that a line is inside a string or a comment.
    for read in (lines[:last], wanted):
        # Pygments would end a line at a stray CR, and so move the numbers below it.
        source = "".join(f"{line}\n" for line in read).replace("\r", " ")
        if wanted and len(source) <= MAX_HIGHLIGHTED:
            try:
                lexer = get_lexer_for_filename(path, stripnl=False)
            except ClassNotFound:
                break
            html = highlight(source, lexer, HtmlFormatter(nowrap=True)).split("\n")[:-1]
            if len(html) == len(read):
                return [mark_safe(line) for line in html[-len(wanted) :]]
    return [mark_safe(escape(line.replace("\r", " "))) for line in wanted]
