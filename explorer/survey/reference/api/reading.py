"""All the routes of a repo."""

from explorer.survey.reference.api import routers
from explorer.survey.reference.api.routes import Api
from explorer.survey.reference.code import Code


def read(code: Code) -> Api:
    return routers.read(code)
