"""Settings that code declares in a table: a class, a struct, a schema, or a map that is keyed by their names."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from explorer.survey.docs.prose import words
from explorer.survey.reference.code import Code, Place
from explorer.survey.reference.settings.placeholders import SPRING
from explorer.survey.reference.settings.settings import Mention
from explorer.survey.reference.settings.values import default_of
from explorer.survey.rules.matches import NOTHING, Expression, Kind, Match

MAX_HOLDERS = 8
MAX_NESTING = 4

_TAG = re.compile(r'([\w-]++):"([^"]*)"')
_DEFAULT_FIELD = re.compile(r"(?i)default|value$")


def declared(code: Code) -> Iterator[Mention]:
    for reader in (_pydantic, _schemas, _struct_tags, _options, _viper, _spring_values, _spring_classes):
        yield from reader(code)


def _mention(code: Code, match: Match, name: str, default: Expression, about: str | None = "") -> Mention:
    return Mention(name, Place(match.path, match.line), default_of(code, match, default), about or "")


def _pydantic(code: Code) -> Iterator[Mention]:
    fields: dict[tuple[str, ...], list[Match]] = defaultdict(list)
    for field in code.matches.of("settings/pydantic", "field"):
        fields[field.path, *field.scope].append(field)
    classes = code.matches.of("settings/pydantic", "class")
    by_name = {match.get("name").text: match for match in classes}
    for match in classes:
        lineage = [match]
        for one in lineage:
            bases = (by_name.get(base.name) for base in one.get("bases").positional)
            lineage += [base for base in bases if base and base not in lineage]
        if not any(base.name == "BaseSettings" for one in lineage for base in one.get("bases").items):
            continue
        options: dict[str, Expression] = {}
        for one in reversed(lineage):
            key = (one.path, *one.scope, one.get("name").text)
            options |= {field.get("name").text: field.get("value") for field in fields[*key, "Config"]}
            configs = [field.get("value") for field in fields[key] if field.get("name").text == "model_config"]
            options |= {item.key: item for config in (*configs, one.get("bases")) for item in config.items}
        prefix = code.names.text(match.path, options.get("env_prefix", Expression(Kind.TEXT)))
        for field in fields[match.path, *match.scope, match.get("name").text] if prefix is not None else ():
            name, value = field.get("name").text, field.get("value")
            if not field.get("type") or "ClassVar" in field.get("type").text or name.startswith(("_", "model_config")):
                continue
            spec = value if value.name == "Field" else Expression(Kind.CALL, items=[value])
            name = spec.get("validation_alias", "alias", "env").string or f"{prefix}{name}"
            name = name if options.get("case_sensitive", NOTHING).is_true else name.upper()
            mention = _mention(code, field, name, spec.get("default", 0), spec.get("description").string)
            yield mention._replace(is_secret="Secret" in field.get("type").text)


def _schemas(code: Code) -> Iterator[Mention]:
    """As in `z.number().default(3)`, `num({default: 3})` or `#[arg(env = "N", default_value = "3")]`."""
    for match in code.matches.of("settings", "schema"):
        schema = match.get("schema")
        links = {link.name: link.get(0) for link in schema.chain}
        default = links.get("default") or schema.get("default", "default_value", "env_default", "Value")
        about = links.get("describe") or links.get("description") or schema.get("desc", "doc", "help", "Usage")
        name = (match.get("property") or match.get("name")).text or match.get("field").text.upper()
        for each in [item.text for item in match.get("names").items] or [name or match.get("names").text]:
            yield _mention(code, match, each, default, about.string)


def _struct_tags(code: Code) -> Iterator[Mention]:
    stated = {match.get("prefix").text for match in code.matches.of("settings/go-tags", "prefix")}
    common = stated.pop().upper().rstrip("_") if len(stated) == 1 else ""
    fields = [(match, dict(_TAG.findall(match.get("tag").text))) for match in code.matches.of("settings", "tag")]
    structs = {match.get("struct").text for match, _ in fields}
    holders: dict[str, list[tuple[str, str]]] = defaultdict(list)  # of a struct: the one around it, and a prefix
    for match, tags in fields:
        prefix = tags.get("envPrefix") or tags.get("env-prefix") or tags.get("env", "").partition("prefix=")[2]
        prefix = f"{tags['envconfig'].upper()}_" if "envconfig" in tags else prefix
        holders[match.get("type").name].append((match.get("struct").text, prefix))

    @cache
    def prefixes(struct: str, seen: tuple[str, ...] = ()) -> list[str]:
        outer = [
            (holder, prefix)
            for holder, prefix in holders[struct][:MAX_HOLDERS]
            if holder not in seen and len(seen) < MAX_NESTING
        ]
        return [above + prefix for holder, prefix in outer for above in prefixes(holder, (*seen, struct))] or [""]

    for match, tags in fields:
        name, _, options = (tags.get("env") or tags.get("envconfig", "").upper()).partition(",")
        default = tags.get("envDefault") or tags.get("env-default") or tags.get("default")
        about = tags.get("env-description") or tags.get("desc", "")
        if name.strip("-") and match.get("type").name not in structs:
            for prefix in prefixes(match.get("struct").text):
                full = f"{common}_" * bool(common) + prefix + name
                yield Mention(full, Place(match.path, match.line), default or options.partition("default=")[2], about)


def _options(code: Code) -> Iterator[Mention]:
    """A map or a switch counts where its package goes through the whole environment, and its keys look the part."""
    folders = {posixpath.dirname(match.path) for match in code.matches.of("settings", "whole")}
    for path, found in groupby(code.matches.of("settings", "option"), key=lambda match: match.path):
        options = list(found)
        if (
            posixpath.dirname(path) in folders
            and sum("_" in one.get("name").text for one in options) > len(options) / 2
        ):
            for option in options:
                values = [item for item in option.get("entry").items if _DEFAULT_FIELD.search(item.key)]
                default = next((value for value in values if value.string), NOTHING)
                yield _mention(code, option, option.get("name").text, default or next(iter(values), NOTHING))


def _viper(code: Code) -> Iterator[Mention]:
    """A key goes by the name of its variable, where the repo has viper look at the environment."""
    matches = code.matches.of("settings", "viper")
    setup = {match.get("method").text: match.get("call").get(0) for match in matches}
    prefix = setup.get("SetEnvPrefix", Expression(Kind.TEXT)).string
    swaps = [item.text for item in setup.get("SetEnvKeyReplacer", NOTHING).items]
    for match in matches:
        call = match.get("call")
        if not call.name.startswith("SetEnv") and (key := code.names.text(match.path, call.get(0), match.scope)):
            name = f"{prefix}_{key}".lstrip("_").upper()
            for old, new in zip(swaps[::2], swaps[1::2], strict=False):
                name = name.replace(old, new)
            name = name if "AutomaticEnv" in setup and prefix is not None else key
            is_bound = call.name == "BindEnv"
            yield _mention(code, match, (is_bound and call.get(1).string) or name, NOTHING if is_bound else call.get(1))


def _spring_values(code: Code) -> Iterator[Mention]:
    for match in code.matches.of("settings", "placeholders"):
        for value in match.get("text").walk():
            for found in SPRING.finditer(value.string or ""):
                yield Mention(found["name"], Place(match.path, match.line), found["default"] or "")


def _spring_classes(code: Code) -> Iterator[Mention]:
    fields: dict[tuple[str, ...], list[Match]] = defaultdict(list)
    for field in code.matches.of("settings", "property"):
        fields[field.path, *field.scope].append(field)

    def within(key: tuple[str, ...], prefix: str) -> Iterator[Mention]:
        for field in fields.get(key, ()):
            name = f"{prefix}.{'-'.join(words(field.get('name').text))}"
            if (inner := (*key, (field.get("type") or field.get("default")).name)) in fields:
                yield from within(inner, name)
            else:
                default = field.get("default")
                yield _mention(code, field, name, default if default.kind != Kind.CALL else NOTHING)

    for match in code.matches.of("settings", "properties"):
        if prefix := code.names.text(match.path, match.get("prefix").get("prefix", "value", 0), match.scope):
            yield from within((match.path, *match.scope, match.get("name").text), prefix)
