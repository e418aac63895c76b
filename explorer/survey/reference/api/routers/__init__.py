"""Routes that are added to routers, which are mounted on one another."""

from collections.abc import Collection

from explorer.survey.reference.api.routers import aspnet, axum, django, fastapi, flask, go, javascript
from explorer.survey.reference.api.routers.blocks import Block, Files
from explorer.survey.reference.api.routers.catalogue import Catalogue
from explorer.survey.reference.api.routers.interpreter import Interpreter
from explorer.survey.reference.api.routes import Api
from explorer.survey.reference.code import Code

_FRAMEWORKS = (
    *(django.DJANGO, django.REST_FRAMEWORK, fastapi.FASTAPI, flask.FLASK, javascript.EXPRESS, javascript.HONO),
    *(go.NET_HTTP, go.CHI, go.GIN, go.ECHO, go.GORILLA, go.FIBER, axum.AXUM, aspnet.MINIMAL_APIS),
)


def read(code: Code) -> Api:
    files = Files(code.matches)
    catalogue = Catalogue(code, files, _FRAMEWORKS)
    interpreter = Interpreter(code, files, catalogue)
    # A function that was started before its caller was seen has made routers that are mounted nowhere.
    if premature := _follow(interpreter, ()) & interpreter.called:
        _follow(interpreter := Interpreter(code, files, catalogue), premature)
    django.serve_root(interpreter)
    return interpreter.wiring.api()


def _follow(interpreter: Interpreter, skipped: Collection[Block]) -> set[Block]:
    """Follows the modules, then the functions that nothing has called. Gives those of the latter that made routers."""
    catalogue, routers = interpreter.catalogue, interpreter.wiring.routers
    made: dict[Block, int] = {}
    for path in catalogue.paths:
        interpreter.module(path)
    seen = set(skipped)
    while waiting := [block for block in interpreter.met if block not in seen]:
        seen.update(waiting)
        for is_due in (catalogue.comes_first, catalogue.makes_router, catalogue.adds_route, catalogue.takes_router):
            for block in waiting:
                if block not in interpreter.called and block not in made and is_due(block):
                    before = len(routers)
                    interpreter.start(interpreter.met[block])
                    made[block] = len(routers) - before
    return {block for block, count in made.items() if count}
