"""All the settings of a repo."""

from explorer.survey.reference.code import Code
from explorer.survey.reference.settings.settings import Configuration


def read(code: Code) -> Configuration:
    return Configuration()
