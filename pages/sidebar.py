"""The tree beside a page. It is built here because a template would take ten times as long over its rows."""

from collections.abc import Collection
from html import escape

from django.utils.safestring import SafeString, mark_safe

from dashboard.hindsight.knowledge import Node
from dashboard.hooks import State
from dashboard.mirror.tree import Tree
from dashboard.templatetags.ui import icon
from pages.links import Links
from pages.states import PageStates

#: A tree up to this size is drawn open. In a larger one, a closed folder's rows are fetched when it is opened.
ALL_OPEN = 60
#: Even there, a folder with more rows starts closed, so that it does not push the pages below it out of sight.
LONG_FOLDER = 10
MAX_ROWS_PER_FOLDER = 150
_ICONS = {"bad": "circle-x", "warn": "clock"}


class Sidebar:
    def __init__(
        self, tree: Tree, states: PageStates, current: Node | None = None, opened: Collection[str] = ()
    ) -> None:
        """`opened` has the ids of the folders that the reader has open."""
        self._states, self._opened = states, opened
        self._tree, self._current, self._links = tree, current, Links(tree)
        self._trail = {node.id for node in [*tree.ancestors(current.id), current]} if current else set()

    def rows(self, folder: Node | None = None) -> SafeString:
        """The <li> elements of a folder, or of the root. A long folder shows those around the current page."""
        children = self._tree.children(folder.id if folder else None)
        at = next((at for at, node in enumerate(children) if node.id in self._trail), 0)
        start = max(0, min(at - MAX_ROWS_PER_FOLDER // 2, len(children) - MAX_ROWS_PER_FOLDER))
        shown = children[start : start + MAX_ROWS_PER_FOLDER]
        rows = [self._row(node) for node in shown]
        if len(shown) < len(children):
            url = escape(self._links.url(folder) if folder else self._links.table_url)
            rows.append(f'<li><a class="more" href="{url}">{len(children) - len(shown):,} more…</a></li>')
        return mark_safe("".join(rows) or '<li class="more">Empty</li>')

    def _row(self, node: Node) -> str:
        url, name = escape(self._links.url(node)), escape(node.name.strip() or "(no name)")
        current = ' aria-current="page"' if self._current and node.id == self._current.id else ""
        link = f'<a href="{url}" data-node="{escape(node.id)}" data-kind="{node.kind}"{current}><span>{name}</span>'
        if node.kind == "page":
            return f"<li>{link}{_mark(self._states.of(node))}</a></li>"
        is_short = len(self._tree.nodes) <= ALL_OPEN and len(self._tree.children(node.id)) <= LONG_FOLDER
        if node.id in self._trail or node.id in self._opened or is_short:
            state, rows = "open", str(self.rows(node))
        else:
            state = f'hx-get="{url}rows/" hx-trigger="toggle once" hx-target="find ul"'
            rows = f'<li><a class="more" href="{url}">Open folder…</a></li>'
        summary = f'<summary aria-label="Contents of {name}"></summary>'
        return f"<li>{link}</a><details {state}>{summary}<ul>{rows}</ul></details></li>"


def _mark(state: State) -> str:
    if state.tone not in _ICONS:
        return ""
    return f'<small class="{state.tone}">{icon(_ICONS[state.tone])}{state.word}</small>'
