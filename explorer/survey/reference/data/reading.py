"""All the tables of a repo."""

from explorer.survey.reference.code import Code
from explorer.survey.reference.data import django, sqlalchemy
from explorer.survey.reference.data.classes import Classes
from explorer.survey.reference.data.tables import Schema


def read(code: Code) -> Schema:
    python = Classes(code, "data/python")
    found = [django.read(code, python), sqlalchemy.read(code, python)]
    return Schema([table for one in found for table in one.tables], [left for one in found for left in one.unresolved])
