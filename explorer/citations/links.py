"""Where a citation leads: to the forge if it has the commit, and otherwise to our own view of the code.
With a script, that view opens in place either way.

Links are added when a page is drawn. In the text they would cost every agent that reads it tokens.
"""

from collections.abc import Callable, Collection, Mapping
from urllib.parse import urlencode

from dashboard.markdown import Openable
from explorer.citations import forges, syntax


def linker(
    remote: str, commits: Mapping[str, str], pushed: Collection[str], viewer: str
) -> Callable[[str], str | None]:
    """`commits` has the commit of each citation."""

    def link(code: str) -> str | None:
        if code not in commits or not (citation := syntax.parse(code)):
            return None
        on_forge = forges.link(remote, commits[code], citation) if commits[code] in pushed else None
        return Openable(on_forge or f"{viewer}?{urlencode({'at': code})}", excerpts=viewer)

    return link
