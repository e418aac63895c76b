"""What a repo is, as the top of its surveyed Component map says it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.db.models.functions import Left

from dashboard import hooks
from dashboard.markdown.parsing import PARSER
from dashboard.server.connection import Connection
from explorer.models import ExploredPage
from pages.standard_pages import COMPONENTS

_TOP_CHARACTERS = 1500
#: See `explorer.survey.pages.front`.
_STACK = re.compile(r"\AWhat .* \(([^()]+)\) is, how to run it")
_QUOTE = re.compile(r"^> “(.*)”", re.MULTILINE)


def of_banks(connection: Connection, banks: Sequence[str]) -> Iterator[hooks.Description]:
    """A whole repo comes after its packages."""
    maps = ExploredPage.objects.filter(key=COMPONENTS.key, placement__server=connection.key, placement__bank__in=banks)
    placed = ("placement", "placement__identity", "placement__bank", "placement__at_top")
    rows = [*maps.order_by("-placement__path").values_list(*placed, "page_id", Left("offer", _TOP_CHARACTERS))]
    hosts = {(identity, bank) for _, identity, bank, at_top, *_ in rows if at_top}
    for placement, identity, bank, _, page_id, top in rows:
        stack, quote = _STACK.search(top), _QUOTE.search(top.partition("\n## ")[0])
        found = hooks.Description(identity, bank, _plain(quote[1]) if quote else "", stack[1] if stack else "")
        if (identity, bank) not in hosts:
            found = replace(found, first_page=page_id, pages=ExploredPage.objects.filter(placement=placement).count())
        yield found


def _plain(text: str) -> str:
    return "".join(span.content for span in PARSER.parseInline(text)[0].children or ())
