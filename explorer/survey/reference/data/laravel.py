"""What a Laravel migration does in its `up` method."""

from collections.abc import Iterable, Iterator

from inflection import pluralize, underscore

from explorer.survey.reference.data.blocks import Call, calls, executed, spelled
from explorer.survey.reference.data.changes import UNKNOWN, Action, Change
from explorer.survey.reference.data.classes import stated
from explorer.survey.rules.matches import NOTHING, Expression, Kind, Match

_BIG = "unsignedBigInteger"
_TIMESTAMPS = "created_at:timestamp? updated_at:timestamp?"
#: The columns that a method stands for. `{0}` is its argument, and `?` allows null.
_SHORTHANDS = {
    "timestamps": _TIMESTAMPS,
    "nullableTimestamps": _TIMESTAMPS,
    "datetimes": "created_at:dateTime? updated_at:dateTime?",
    "softDeletes": "{0}:timestamp?",
    "softDeletesDatetime": "{0}:dateTime?",
    "rememberToken": "remember_token:string?",
    **{
        f"{nullable}{kind}Morphs": f"{{0}}_type:string{mark} {{0}}_id:{key}{mark}"
        for nullable, mark in (("", ""), ("nullable", "?"))
        for kind, key in (("", _BIG), ("numeric", _BIG), ("uuid", "uuid"), ("ulid", "ulid"))
    },
}
_BY_METHOD = {method.lower(): columns for method, columns in _SHORTHANDS.items()}
_DEFAULT_NAMES = {"id": "id", "uuid": "uuid", "ulid": "ulid", "ipAddress": "ip_address", "macAddress": "mac_address"}
_KEYS = {"primary": "primary", "unique": "unique", "foreign": "references"}
_NO_COLUMN = (
    "index",
    "fulltext",
    "engine",
    "charset",
    "collation",
    "comment",
    "temporary",
    "innodb",
    "key",
    "removecolumn",
)


def changes(matches: list[Match]) -> list[Change]:
    """Other methods than `down` are taken for the helpers of `up`."""
    undoing = ("down", "rollback", "revert", "reverse")
    return list(_steps(calls(one for one in matches if not "".join(one.scope[-1:]).lower().startswith(undoing))))


def _steps(found: Iterable[Call]) -> Iterator[Change]:
    for call in found:
        value, line = call.value, call.line
        table = spelled(value.get("table", "from", 0))
        if value.name in ("statement", "unprepared"):
            yield from executed(call)
        elif "schema" not in value.chain[0].text.lower():
            yield from _steps(call.inner)
        elif value.name in ("create", "table"):
            if value.name == "create":
                yield Change(Action.CREATE, table, line)
            blueprint = value.get("callback", 1).get(0).text
            if value.get("callback", 1).kind != Kind.FUNCTION:
                yield Change(Action.UNREAD, table, line)
            for inner in call.on(blueprint):
                yield from _blueprint(Change("", table, inner.line), *inner.value.chain)
        elif value.name in ("drop", "dropIfExists"):
            yield Change(Action.DROP, table, line)
        elif value.name == "rename":
            yield Change(Action.RENAME, table, line, name=spelled(value.get("to", 1)))
        elif value.name == "dropColumns":
            yield Change(Action.DROP_COLUMN, table, line, list(map(spelled, value.get(1).each)))


def _blueprint(here: Change, call: Expression, *modifiers: Expression) -> Iterator[Change]:
    method, given = call.name.lower(), call.get("column", "columns", "name", 0)
    options = {modifier.name: modifier for modifier in modifiers}
    names = list(map(spelled, given.each))
    undone = method.removeprefix("drop")
    if shorthand := _BY_METHOD.get(undone.removesuffix("tz")):
        for pair in shorthand.format(spelled(given) if given else "deleted_at").split(" "):
            name, _, kind = pair.rpartition(":")
            action = Action.ADD_COLUMN if undone == method else Action.DROP_COLUMN
            yield here.made(action, name, type=kind.rstrip("?"), nullable=kind.endswith("?"))
    elif method in ("dropcolumn", "dropconstrainedforeignid"):
        yield here.made(Action.DROP_COLUMN, *(spelled(one) for item in call.items for one in item.each))
    elif method in ("dropforeignidfor", "dropconstrainedforeignidfor"):
        yield here.made(Action.DROP_COLUMN, call.get(1).string or f"{_model(given)}_id")
    elif method == "renamecolumn":
        yield here.made(Action.RENAME_COLUMN, spelled(call.get("from", 0)).strip("`"), name=spelled(call.get("to", 1)))
    elif method in ("rename", "drop"):
        yield here.made(Action(method), name="".join(names))
    elif method in _KEYS:
        value = spelled(options.get("on", NOTHING).get(0)) if method == "foreign" else True
        yield here.made(Action.ADD_KEY, *names, name=call.get(1).string or "", **{_KEYS[method]: value})
    elif undone in _KEYS and given.string and undone != "primary":
        yield here.made(Action.DROP_KEY, name=given.text)
    elif undone in _KEYS:
        yield here.made(Action.DROP_KEY, *names * (undone != "primary"), name="", **{_KEYS[undone]: True})
    elif undone == method and not method.endswith(_NO_COLUMN):
        yield from _column(here, call, options)


def _column(here: Change, call: Expression, options: dict[str, Expression]) -> Iterator[Change]:
    kind, given = call.name, call.get("column", 0)
    name, target = spelled(given) if given else _DEFAULT_NAMES.get(kind), ""
    if kind == "foreignIdFor":
        name, target = call.get(1).string or f"{_model(given)}_id", pluralize(_model(given))
    elif kind == "addColumn":
        kind, name = given.text, spelled(call.get(1))
    if not name:  # a macro
        yield here.made(Action.UNREAD)
        return
    nullable = "nullable" in options and stated(options["nullable"].get(0)) is not False
    if "change" in options:  # whether what it does not repeat is kept depends on the version of Laravel
        yield here.made(Action.ALTER_COLUMN, name, type=kind, nullable=nullable if "nullable" in options else None)
    else:
        yield here.made(Action.ADD_COLUMN, name, type=kind, nullable=nullable)
    if kind == "id" or kind.lower().endswith("increments") or "primary" in options:
        yield here.made(Action.ADD_KEY, name, primary=True)
    if "unique" in options and not options["unique"].get(0).is_false:
        yield here.made(Action.ADD_KEY, name, name=options["unique"].get(0).string or "", unique=True)
    if key := options.get("constrained") or (kind.startswith("foreign") and options.get("on")):
        named = spelled(key.get("table", 0)) if key.get("table", 0) else ""
        yield here.made(Action.ADD_KEY, name, references=named or target or pluralize(name.removesuffix("_id")))


def _model(given: Expression) -> str:
    is_class = given.kind == Kind.NAME and given.name == "class"
    return underscore(given.owner.rpartition(".")[2]) if is_class else UNKNOWN
