"""Adding what the repo's own OpenAPI files say to the routes that its code declares."""

import re
from collections import Counter, defaultdict

from explorer.survey.code.roles import Role
from explorer.survey.reference.api import paths
from explorer.survey.reference.api.routes import ANY, Api, Route
from explorer.survey.reference.api.specs import Spec, read_spec
from explorer.survey.reference.code import Code

#: A file describes the code if this much of it is found there.
MIN_SHARE = 0.25

_NAME = re.compile(r"api|swagger|spec|oas", re.IGNORECASE)
#: An OpenAPI file is often directly in a folder of a name that otherwise means tests.
_SPEC_FOLDER = re.compile(r"(?<![^/])specs?/(?=[^/]*$)")
_ROLES = (Role.PRODUCT, Role.DOCS, Role.GENERATED)
_FOREIGN = re.compile(r"client|sdk|external|integration|connector|provider|upstream|template", re.IGNORECASE)
_LOCAL = re.compile(r"$|localhost|127\.|0\.0\.0\.0|[{:]|[\w-]+(?::\d+)?$|.*\b(?:example|local|test)\b")


def merge(code: Code, api: Api) -> None:
    inventory = code.inventory
    for path in inventory.roles:
        if not path.endswith((".json", ".yaml", ".yml")) or not _NAME.search(path):
            continue
        if inventory.classifier.of(_SPEC_FOLDER.sub("", path)) in _ROLES and (spec := read_spec(code, path)):
            _merge(spec, api, _seems_ours(spec, inventory.from_top(path), inventory.name))


def _merge(spec: Spec, api: Api, seems_ours: bool) -> None:
    known: dict[str, list[int]] = defaultdict(list)
    for at, route in enumerate(api.routes):
        known[paths.shape(route.path)].append(at)
    implemented = _by_name(api.unmapped)
    prefix, shared = _prefix(spec, list(known))
    shared += sum(operation.handler in implemented for operation in spec.operations)
    if not seems_ours and shared < max(MIN_SHARE * len(spec.operations), 2):
        return
    for operation in spec.operations:
        path = paths.join(spec.base, operation.path)
        places = known.get(paths.shape(paths.join(prefix, operation.path))) or known.get(paths.shape(path), [])
        same = [at for at in places if api.routes[at].method in (operation.method, ANY)]
        for at in same:
            if api.routes[at].method != ANY:
                api.routes[at] = api.routes[at]._replace(summary=api.routes[at].summary or operation.summary)
        if not same and (method := implemented.get(operation.handler)):
            api.routes.append(
                method._replace(method=operation.method, path=path, at=operation.at, summary=operation.summary)
            )
        elif not same:
            api.routes.append(operation._replace(path=path))


def _prefix(spec: Spec, shapes: list[str]) -> tuple[str, int]:
    """The prefix under which the code has the most of a file's operations, and how many."""
    wanted = Counter(paths.shape(operation.path) for operation in spec.operations)
    prefixes = Counter({paths.shape(spec.base).rstrip("/"): 0})
    for shape in shapes:
        for slash in re.finditer("/", shape):
            prefixes[shape[: slash.start()]] += wanted[shape[slash.start() :]]
    return prefixes.most_common(1)[0]


def _by_name(methods: list[Route]) -> dict[str, Route]:
    names = [method.handler.rpartition(".")[2] for method in methods]
    counts = Counter(names)
    return {name: method for name, method in zip(names, methods, strict=True) if counts[name] == 1}


def _seems_ours(spec: Spec, path: str, repo: str) -> bool:
    """A file that is kept to call another service lies beside its client, or names that service's host."""
    word = max(re.findall(r"[a-z0-9]+", repo.lower()), key=len, default=repo)
    is_named = any(word in text.lower() for text in (spec.title, *spec.hosts))
    return not _FOREIGN.search(f"{repo}/{path}") and (is_named or any(map(_LOCAL.match, spec.hosts)))
