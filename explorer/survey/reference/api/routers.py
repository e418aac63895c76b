"""Routes that are added to routers, which are mounted on one another."""

from explorer.survey.reference.api.routes import Api
from explorer.survey.reference.code import Code


def read(code: Code) -> Api:
    return Api()
