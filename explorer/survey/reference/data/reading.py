"""All the tables of a repo."""

from explorer.survey.reference.code import Code
from explorer.survey.reference.data.tables import Schema


def read(code: Code) -> Schema:
    return Schema()
