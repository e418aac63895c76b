"""All the commands and jobs of a repo."""

from explorer.survey.reference.code import Code
from explorer.survey.reference.commands.commands import Commands


def read(code: Code) -> Commands:
    return Commands()
