"""The words of a message. What a source says may come from anybody's laptop, so it is made inert first."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import Literal, NamedTuple

from django.urls import reverse
from django.utils import timezone

from dashboard.alerts.models import Notice
from dashboard.text import printable

#: News that has waited for this long says when it happened.
LATE = timedelta(minutes=2)

# No way of escaping works in every service, and a webhook may pass the text on to any. Look-alikes do.
_LOOK_ALIKES = str.maketrans("<>[]*`@_~|=", "‹›［］∗'＠＿∼∣＝")
_MARKUP = re.compile(
    r"""[<>\[\]*`]
    | (?<![a-z0-9])@ | @(?=everyone|here|channel|all|room)  # Mentions, but not name@host.
    | (?<![a-z0-9])_ | _(?![a-z0-9]) | ~(?!/) | \|(?=\|)    # Emphasis, but not A_NAME, ~/path or a pipe.
    | =(?=\?)                                               # An encoded word in a mail header.
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LINK = re.compile(r":(?=//)|(?<=\bwww)\.|(?<=\bmailto):", re.IGNORECASE)


class Message(NamedTuple):
    title: str
    body: str
    tone: Literal["failure", "success", "info"]


def inert(text: str, *, keep_urls: bool = False) -> str:
    """One line that mentions nobody, links nowhere and is no HTML or Markdown."""
    text = " ".join("".join(c for c in printable(text) if unicodedata.category(c) != "Cf").split())
    text = _MARKUP.sub(lambda found: found[0].translate(_LOOK_ALIKES), text)
    return text if keep_urls else _LINK.sub(lambda found: "․" if found[0] == "." else "∶", text)


def compose(notices: Sequence[Notice], origin: str, room: int, *, keep_urls: bool = False) -> Message:
    """Several notices make one message, with as many in full as fit in `room` characters."""
    kinds = Counter(notice.kind for notice in notices)
    tone: Literal["failure", "success", "info"] = (
        "failure" if Notice.Kind.FAILING in kinds else "success" if Notice.Kind.RECOVERED in kinds else "info"
    )
    if len(notices) == 1:
        title, _, body = _entry(notices[0], origin, keep_urls).partition("\n")
        return Message(title, body, tone)
    entries: list[str] = []
    room -= len(rest := f"more: {origin}{reverse('alerts:list')}") + 20
    for notice in notices:
        entry = _entry(notice, origin, keep_urls)
        if (room := room - len(entry) - 2) < 0 and entries:
            entries.append(f"And {len(notices) - len(entries):,} {rest}")
            break
        entries.append(entry)
    title = "Hindsight dashboard: " + ", ".join(f"{number:,} {kind}" for kind, number in kinds.items())
    return Message(title, "\n\n".join(entries), tone)


def _entry(notice: Notice, origin: str, keep_urls: bool) -> str:
    """Each line begins with words of ours, so that none can be a heading, a quote or a command."""
    lines = [(notice.kind.capitalize(), notice.subject)]
    if notice.kind == Notice.Kind.FAILING:
        lines += [("Cause", notice.cause), ("Fix", notice.fix)]
    elif notice.kind == Notice.Kind.RECOVERED:
        lines += [("The cause was", notice.cause)]
    elif notice.kind == Notice.Kind.CLOSED:
        lines += [("Not known to be fixed", notice.cause)]
    if timezone.now() - notice.at > LATE:
        lines += [("At", f"{notice.at:%Y-%m-%d %H:%M} UTC")]
    said = [f"{label}: {inert(text, keep_urls=keep_urls)}" for label, text in lines if text or label == lines[0][0]]
    return "\n".join([*said, origin + notice.url])
