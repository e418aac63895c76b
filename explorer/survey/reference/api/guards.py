"""Nothing but its name tells a guard from what logs, parses or compresses."""

import re

from explorer.survey.docs.prose import words

_MIDDLEWARE = re.compile(
    r"\b(?:o?auth|authn|authz|authed|authenticat\w+|authori[sz]\w+|jwt|bearer|guards?|protect(?:ed)?|restrict(?:ed)?"
    r"|permissions?|perms?|roles?|scopes?|staff|superuser|acl|rbac|casbin|passes test|api ?key|(?:logged|signed) ?in"
    r"|admins?(?: only| user| middleware|$)|(?:current|active) (?:active )?user"
    r"|(?:login|token|user|session|sudo|access|admin) required"
    r"|(?:requires?|ensure|verify|check|must) (?:\w+ )?(?:login|token|user|session|sudo|access|owner|client|key))\b"
)
_OTHER_MIDDLEWARE = re.compile(
    r"\b(?:csrf|xsrf|limit\w*|validat\w+|schema|exempt|not required|logger|cors|service|error)\b"
)
_ANNOTATION = re.compile(
    r"(?<!web)auth(?!ors?(?![a-z]))|guard|role|permi|secure|polic(?:y|ies)|public|anonym|denyall|scope|abilit|admin|owner"
    r"|log(?:ged)?_?in|sign(?:ed)?_?in|session|api_?key|token|^(?:require|ensure|verify|restrict)"
)
_LOOKUP = re.compile(r"(?:set|find|load|fetch|get|prepare|assign|store|update|track)_")


def is_guard(name: str) -> bool:
    """Of middleware, a decorator or a dependency."""
    return bool(_MIDDLEWARE.search(" ".join(words(name)))) and not is_other_middleware(name)


def is_other_middleware(name: str) -> bool:
    return _OTHER_MIDDLEWARE.search(" ".join(words(name))) is not None


def is_about_access(name: str) -> bool:
    """Of a controller's annotation or filter. These are few, so a hint is enough, and `Public` counts too."""
    return bool(_ANNOTATION.search(name.lower())) and not _LOOKUP.match(name)
