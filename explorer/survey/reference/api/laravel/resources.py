"""The routes that `Route::resource` and its kin stand for."""

from collections.abc import Iterator

from inflection import singularize

from explorer.survey.reference.api import paths
from explorer.survey.rules.matches import Expression

#: The actions that each shorthand leaves out.
SHORTHANDS = {
    "resource": (),
    "apiResource": ("create", "edit"),
    "singleton": ("index", "create", "store", "destroy"),
    "apiSingleton": ("index", "create", "store", "destroy", "edit"),
}
_ACTIONS = (
    ("index", "GET", False, ""),
    ("create", "GET", False, "create"),
    ("store", "POST", False, ""),
    ("show", "GET", True, ""),
    ("edit", "GET", True, "edit"),
    ("update", "PUT", True, ""),
    ("update", "PATCH", True, ""),
    ("destroy", "DELETE", True, ""),
)


def expand(shorthand: str, name: str, options: Expression, chain: list[Expression]) -> Iterator[tuple[str, str, str]]:
    """The method, path and action of each. An option is given in an array or by a call in the chain."""
    stated = {one.key: list(one.each) for one in options.items}
    stated |= {link.name: [one for item in link.items for one in item.each] for link in chain}
    only, but = ([one.text for one in stated.get(key, ())] for key in ("only", "except"))
    renamed = {one.key: one.text for one in stated.get("parameters", ())}
    if len(pair := stated.get("parameter", [])) == 2:
        renamed[pair[0].text] = pair[1].text
    prefix, _, name = name.rpartition("/")
    parts = []
    for one in name.split("."):
        parts += [one, f"{{{renamed.get(one) or singularize(one).replace('-', '_')}}}"]
    collection = parts[:-1]
    member = collection if "index" in SHORTHANDS[shorthand] else parts[-2:] if "shallow" in stated else parts
    for action, method, has_id, last in _ACTIONS:
        if (action in only if only else action not in SHORTHANDS[shorthand]) and action not in but:
            yield method, paths.join(prefix, *(member if has_id else collection), last), action
