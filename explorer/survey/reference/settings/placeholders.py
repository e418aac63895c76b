"""How files that are not parsed as code take a value from the environment."""

import re
from collections.abc import Iterator

from explorer.survey.reference.code import Place
from explorer.survey.reference.settings.settings import Mention

_NAME = r"(?P<name>[A-Z][A-Z\d_]++)"
_DEFAULT = r"(?P<default>[^{}\n]{0,300}+)"

SPRING = re.compile(rf"\$\{{(?P<name>[\w.-]++)(?::(?:{_DEFAULT}(?=\}}))?|\}})")
SHELL = re.compile(rf"(?<![$\\])\$\{{?{_NAME}(?![a-z])(?::?[-=]{_DEFAULT}\}})?")
ERB = re.compile(rf"""ENV(?:\[|\.fetch\( ?)["']{_NAME}["'](?:(?:, |\) \{{ |\] \|\| )["']?(?P<default>[\w.:/-]++))?""")
ENV_CALL = re.compile(rf"""\benv\("?(?:\w++:)*{_NAME}"?\)""")
INI = re.compile(rf"(?:\$\(|%\(ENV_|if-env = ){_NAME}")
SCRIPT = re.compile(rf"(?:process|import\.meta)\.env\.{_NAME}")


def placeholders(pattern: re.Pattern[str], path: str, text: str) -> Iterator[Mention]:
    for number, line in enumerate(text.split("\n"), 1):
        for found in () if line.lstrip().startswith(("#", "//", ";")) else pattern.finditer(line):
            yield Mention(found["name"], Place(path, number), (found.groupdict().get("default") or "").strip("\"'"))
