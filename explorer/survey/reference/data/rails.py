"""What Rails' `db/schema.rb` declares, or what a migration does on the way up."""

from collections.abc import Iterable, Iterator, Sequence

from inflection import pluralize, singularize

from explorer.survey.reference.data.blocks import Call, calls, executed, spelled
from explorer.survey.reference.data.changes import Action, Change
from explorer.survey.reference.data.classes import stated
from explorer.survey.rules.matches import Expression, Kind, Match

#: In the block of a table, each of these stands for a method of the migration. Any other names a type.
_IN_BLOCK = {
    "column": "add_column",
    "timestamps": "add_timestamps",
    "index": "add_index",
    "foreign_key": "add_foreign_key",
    "references": "add_reference",
    "belongs_to": "add_reference",
    "remove": "remove_columns",
    "remove_belongs_to": "remove_reference",
    "remove_references": "remove_reference",
    "rename": "rename_column",
    "change": "change_column",
    "change_null": "change_column_null",
    "change_default": "change_column_default",
}


def changes(matches: list[Match]) -> list[Change]:
    return list(_steps(calls(match for match in matches if "down" not in match.scope)))


def _steps(found: Iterable[Call]) -> Iterator[Change]:
    for call in found:
        value = call.value
        here = Change("", spelled(value.get(0)), call.line)
        if value.name in ("create_table", "create_join_table", "change_table"):
            yield from _table(here, call)
        elif value.name == "execute":
            yield from executed(call)
        elif value.name == "revert":
            yield here._replace(action=Action.UNREAD, table="the schema")
        elif value.name != "down":
            yield from _step(here, value.name, _arguments(value)[1:], value)
            yield from _steps(call.inner)


def _table(here: Change, call: Call) -> Iterator[Change]:
    value = call.value
    if value.name == "create_join_table":
        sides = [spelled(side) for side in _arguments(value)]
        here = here._replace(table=value.get("table_name").string or "_".join(sorted(sides)))
        yield here.made(Action.CREATE)
        yield from (here.made(Action.ADD_COLUMN, f"{singularize(side)}_id", type="references") for side in sides)
    elif value.name == "create_table":
        yield here.made(Action.CREATE)
    keys = [spelled(key) for key in value.get("primary_key").each] or ["id"]
    has_key = value.name == "create_table" and not value.get("id").is_false
    if has_key and len(keys) == 1:
        yield here.made(Action.ADD_COLUMN, keys[0], type=value.get("id").string or "primary_key")
    variable = next((item.get(0).text for item in value.positional if item.kind == Kind.FUNCTION), "")
    for inner in call.on(variable):
        yield from _in_block(here._replace(line=inner.line), inner.value)
    if has_key:
        yield here.made(Action.ADD_KEY, *keys, primary=True)


def _in_block(here: Change, call: Expression) -> Iterator[Change]:
    method, arguments = _IN_BLOCK.get(call.name, call.name), _arguments(call)
    if method.endswith("_reference"):
        yield from (change for one in arguments for change in _step(here, method, [one], call))
    elif call.name in _IN_BLOCK or method.startswith(("remove_", "rename_")) or method.endswith("_constraint"):
        yield from _step(here, method, arguments, call)
    else:
        kind = Expression(Kind.TEXT, method)
        yield from (change for one in arguments for change in _step(here, "add_column", [one, kind], call))


def _step(here: Change, method: str, arguments: Sequence[Expression], options: Expression) -> Iterator[Change]:
    names = [spelled(one) for argument in arguments for one in argument.each]
    first, second, *_ = *names, "", ""
    nullable = stated(options.get("null"))
    match method:
        case "drop_table":
            yield here.made(Action.DROP)
        case "drop_join_table":
            yield here._replace(action=Action.DROP, table="_".join(sorted([here.table, first])))
        case "rename_table":
            yield here.made(Action.RENAME, name=first)
        case "add_column" if first:
            is_key = second == "primary_key" or options.get("primary_key").is_true
            yield here.made(Action.ADD_COLUMN, first, type=second, nullable=nullable is not False, primary=is_key)
        case "change_column":
            yield here.made(Action.ALTER_COLUMN, first, type=second, nullable=nullable)
        case "change_column_null" if arguments[1:]:
            yield here.made(Action.ALTER_COLUMN, first, nullable=stated(arguments[1]))
        case "rename_column":
            yield here.made(Action.RENAME_COLUMN, first, name=second)
        case "remove_column" | "remove_columns":
            yield here.made(Action.DROP_COLUMN, *(names if method.endswith("s") else [first]))
        case "add_timestamps":
            for name in ("created_at", "updated_at"):
                yield here.made(Action.ADD_COLUMN, name, type="datetime", nullable=nullable)
        case "remove_timestamps":
            yield here.made(Action.DROP_COLUMN, "created_at", "updated_at")
        case "add_reference" | "add_belongs_to":
            yield from _reference(here, first, options)
        case "remove_reference" | "remove_belongs_to":
            yield here.made(Action.DROP_COLUMN, f"{first}_id", f"{first}_type")
        case "add_index" if options.get("unique").is_true and not options.get("where"):
            yield here.made(Action.ADD_KEY, *names, name=options.get("name").text, unique=True)
        case "remove_index":
            columns = names or [one.text for one in options.get("column").each]
            yield here.made(
                Action.DROP_KEY, *columns, name=options.get("name").text, **{"unique": True} if columns else {}
            )
        case "add_foreign_key" | "remove_foreign_key":
            action = Action.ADD_KEY if method.startswith("add") else Action.DROP_KEY
            yield here.made(action, options.get("column").string or f"{singularize(first)}_id", references=first)


def _reference(here: Change, name: str, options: Expression) -> Iterator[Change]:
    nullable, key = not options.get("null").is_false, options.get("foreign_key")
    if options.get("polymorphic"):
        yield here.made(Action.ADD_COLUMN, f"{name}_type", type="string", nullable=nullable)
    yield here.made(Action.ADD_COLUMN, f"{name}_id", type=options.get("type").string or "references", nullable=nullable)
    if key and not key.is_false:
        yield here.made(Action.ADD_KEY, f"{name}_id", references=key.get("to_table").string or pluralize(name))


def _arguments(call: Expression) -> list[Expression]:
    """Without its block and its options."""
    given = (one for one in call.positional if one.kind != Kind.FUNCTION)
    return [one for one in given if not any(item.key for item in one.items)]
