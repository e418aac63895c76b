"""The value that an option has when the environment sets nothing."""

from explorer.survey.code.names import Names
from explorer.survey.rules.matches import Expression, Kind, Match


def default_text(names: Names, match: Match, value: Expression) -> str | None:
    """Like `Names.text`, and of `process.env.PREFIX || "api"` the fallback."""
    path, scope = match.path, match.scope
    if (found := names.follow(path, value, scope)) and not found.reassigned:
        path, value, scope = found.path, found.value, found.scope
    if value.kind == Kind.EITHER and value.items[0].text.startswith("process.env"):
        value = value.items[-1]
    return names.text(path, value, scope)
