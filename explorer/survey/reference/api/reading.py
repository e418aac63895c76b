"""All the routes of a repo."""

from explorer.survey.reference.api import aspnet, nestjs, nextjs, openapi, routers, spring
from explorer.survey.reference.api.laravel import reading as laravel
from explorer.survey.reference.api.rails import reading as rails
from explorer.survey.reference.api.routes import Api
from explorer.survey.reference.code import Code, Place

_READERS = (routers, spring, nestjs, aspnet, rails, laravel, nextjs)


def read(code: Code) -> Api:
    api = Api()
    for reader in _READERS:
        found = reader.read(code)
        api.routes += dict.fromkeys(found.routes)
        api.unresolved += found.unresolved
        api.unmapped += found.unmapped
    for match in code.matches.of("api", "unread prefix"):
        api.note(Place(match.path, match.line), "this may add a prefix, which the paths here lack")
    openapi.merge(code, api)
    return api
