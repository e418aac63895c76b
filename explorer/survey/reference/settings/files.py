"""Settings in files that are not code: examples of `.env`, settings files, Compose files and Dockerfiles."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from dashboard.git.snapshot.filters import is_env_example
from explorer.survey.code.roles import Role
from explorer.survey.docs.prose import lead
from explorer.survey.reference.code import Code, Place
from explorer.survey.reference.settings import placeholders as styles
from explorer.survey.reference.settings.placeholders import placeholders
from explorer.survey.reference.settings.settings import Mention, Use
from explorer.survey.reference.yaml_entries import entries

_Reader = Callable[[str, str], Iterator[Mention]]

_ENV_ENTRY = re.compile(r"(?:#+ ?(?=[A-Z][A-Z\d_]+ ?=)|)(?:export )?([A-Za-z_][\w.]*+) ?=")
_PROPERTY = re.compile(r"([\w.\[\]-]++)\s*+[=:]\s*+(.*)")
_DOCKER_ENV = re.compile(r"^ENV[ \t]++((?:\\\n|.)++)", re.MULTILINE)
_DOCKER_PAIR = re.compile(r"""(?<!\S)(\w++)=("[^"\n]*+"|'[^'\n]*+'|[^\s\\]*+)""")
_SHELL_ASSIGNMENT = re.compile(r"(?<![\w{-])(\w++)\+?=(?=(.{0,300}))")
_SHELL_LOOP = re.compile(r"\b(?:for|read(?: -\w++)?) (\w++)")
_SHELL_OWN = re.compile(r"BASH\w*|HOME|USER|E?UID|RANDOM|OPT(ARG|IND)|LINENO|OSTYPE|(EPOCH)?SECONDS|IFS|REPLY|PPID")


def in_files(code: Code) -> Iterator[Mention]:
    inventory = code.inventory
    for folder, paths in inventory.folders.items():
        if inventory.classifier.of_folder(folder) is not Role.PRODUCT:
            continue
        for path in paths:
            if readers := _readers(inventory.from_top(path)):
                for name, at, *rest in code.matches.cached(path, "settings", partial(_read, readers, path)):
                    yield Mention(name, Place(*at), *rest)


def _readers(path: str) -> list[_Reader]:
    if not _ANY_FORMAT.search(path):
        return [_env_example] if "env" in path and is_env_example(path) else []
    return [reader for pattern, reader in _FORMATS if re.search(pattern, path)]


def _read(readers: list[_Reader], path: str, text: str) -> list[Mention]:
    return [mention for reader in readers for mention in reader(path, text)]


def _env_example(path: str, text: str) -> Iterator[Mention]:
    """An entry that is commented out counts too. A comment describes only the entry right below it."""
    from dotenv.parser import parse_stream

    comment: list[str] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if found := _ENV_ENTRY.match(line):
            value = next(parse_stream(io.StringIO(line.lstrip("# ")))).value or ""
            yield Mention(
                found[1], Place(path, number), "" if value.startswith("#") else value, _about(comment), Use.FILE
            )
        comment = [*comment[:20], line.strip("#=-* ")] if line.startswith("#") and not found else []


def _about(comment: list[str]) -> str:
    """Lines of a comment often lack their full stops."""
    lines = [line for line in comment if line]
    ends = ["." * (line[-1].isalnum() and after[0].isupper()) for line, after in pairwise(lines)]
    return lead(" ".join(line + end for line, end in zip(lines, [*ends, ""], strict=False)), 50, 160)


def _properties(path: str, text: str) -> Iterator[Mention]:
    continued = False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not continued and (found := _PROPERTY.fullmatch(line)):
            yield Mention(found[1], Place(path, number), found[2], use=Use.FILE)
        continued = line.endswith("\\")


def _nested(separator: str, path: str, text: str) -> Iterator[Mention]:
    if path.endswith(".json"):  # .NET allows comments, and YAML no tabs
        text = re.sub(r"(?m)^ *+//.*|(?<=[,\"{]) ++// .*", "", text.expandtabs(2))
    for keys, value, line in entries(text):
        in_list = next((at for at, key in enumerate(keys) if key.isdigit()), None)
        if (name := separator.join(keys[:in_list])) and (in_list is None or keys[in_list] == "0"):
            yield Mention(name, Place(path, line), value if in_list is None else "", use=Use.FILE)


def _compose(path: str, text: str) -> Iterator[Mention]:
    for keys, value, line in entries(text):
        if len(keys) == 4 and (keys[0], keys[2]) == ("services", "environment"):
            name, _, value = value.partition("=") if keys[3].isdigit() else (keys[3], "", value)
            if not value.startswith((f"${{{name}", f"${name}")):  # that is a read, on the same line
                yield Mention(name, Place(path, line), value, use=Use.CONTAINER)


def _dockerfile(path: str, text: str) -> Iterator[Mention]:
    line, position = 1, 0
    for instruction in _DOCKER_ENV.finditer(text):
        name, _, rest = instruction[1].partition(" ")
        pairs = [(pair.start(), pair[1], pair[2]) for pair in _DOCKER_PAIR.finditer(instruction[1])]
        for offset, key, value in pairs if "=" in name or name.startswith("\\") else [(0, name, rest)]:
            start = instruction.start(1) + offset
            line, position = line + text.count("\n", position, start), start
            yield Mention(key, Place(path, line), value.strip("\"' "), use=Use.CONTAINER)


def _shell(path: str, text: str) -> Iterator[Mention]:
    """A variable that the script first sets to a value of its own is no setting."""
    own = {name for name, value in _SHELL_ASSIGNMENT.findall(text) if name not in value}
    own.update(_SHELL_LOOP.findall(text))
    found = placeholders(styles.SHELL, path, text)
    return (mention for mention in found if mention.name not in own and not _SHELL_OWN.fullmatch(mention.name))


_SPRING = r"(application|bootstrap)(-[\w-]+)?\."
_COMPOSE = r"(docker-)?compose([.-][\w.-]+)?\.ya?ml"
_BY_NAME: list[tuple[str, _Reader]] = [
    (_SPRING + "properties", _properties),
    (_SPRING + "ya?ml", partial(_nested, ".")),
    (_SPRING + "(properties|ya?ml)", partial(placeholders, styles.SPRING)),
    (r"appsettings(\.\w+)?\.json", partial(_nested, ":")),
    (_COMPOSE, _compose),
    (_COMPOSE, partial(placeholders, styles.SHELL)),
    (r"(\w+\.)?(Docker|Container)file(\.\w+)?", _dockerfile),
    (r"([\w-]*entry(point)?|bootstrap|start|run)\.sh|s6-rc\.d/[\w-]+/run", _shell),
    (r"config/\w+\.yml(\.\w+)?", partial(placeholders, styles.ERB)),
    (r"schema\.prisma|config/(packages/)?\w+\.yaml", partial(placeholders, styles.ENV_CALL)),
    (r"uwsgi\.ini|supervisord[\w-]*\.conf", partial(placeholders, styles.INI)),
    (r"[\w-]+\.(vue|svelte|astro)|(next|nuxt|astro)\.config\.\w+", partial(placeholders, styles.SCRIPT)),
]
_FORMATS = [(rf"(?:^|/)(?:{name})$", reader) for name, reader in _BY_NAME]
_ANY_FORMAT = re.compile(rf"(?:^|/)(?:{'|'.join(name for name, _ in _BY_NAME)})$")
