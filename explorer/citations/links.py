"""Where a citation leads: to the forge if it has the commit, and otherwise to our own view of the code.

Links are added when a page is drawn. In the text they would cost every agent that reads it tokens.
"""

from collections.abc import Callable, Collection
from urllib.parse import urlencode

from explorer.citations import forges, syntax
from explorer.models import Exploration, Placement


def linker(
    repo: Exploration | Placement, commit: str, cited: Collection[str], viewer: str
) -> Callable[[str], str | None]:
    known = set(cited)

    def link(code: str) -> str | None:
        if code not in known or not (citation := syntax.parse(code)):
            return None
        on_forge = (
            None
            if not (commit in repo.pushed if isinstance(repo, Placement) else not repo.unpushed)
            else forges.link(repo.remote, commit, citation)
        )
        return on_forge or f"{viewer}?{urlencode({'at': code})}"

    return link
