"""What has yet to be done for a followed repo, by our own records."""

from django.utils import timezone

from explorer.models import Following
from explorer.runs.options import Options


def pages_due(following: Following, options: Options) -> bool:
    if following.head != following.commit or not following.options:
        return True
    return Options.load(following.options).selection != options.selection


def facts_revision(commit: str, options: Options) -> str:
    return f"{commit} {options.selection} {options.follow_facts}"


def facts_due(following: Following, options: Options) -> bool:
    has_new_day = following.facts_waiting and options.follow_facts and following.facts_day != timezone.localdate()
    return bool(has_new_day) or following.facts_revision != facts_revision(following.head, options)


def facts_sent_today(following: Following) -> int:
    return following.facts_sent if following.facts_day == timezone.localdate() else 0


def log_revision(commit: str, options: Options) -> str:
    return f"{commit} {options.selection}"


def log_due(following: Following, options: Options) -> bool:
    return following.log_revision != log_revision(following.head, options)


def is_due(following: Following, options: Options) -> bool:
    return pages_due(following, options) or facts_due(following, options) or log_due(following, options)


def has_new_exclusion(following: Following, options: Options) -> bool:
    """Order counts, since a later pattern can take an earlier one back."""
    return bool(options.exclude) and list(options.exclude) != following.facts_exclude
