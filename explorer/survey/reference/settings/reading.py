"""All the settings of a repo."""

import re

from dashboard.git.snapshot.masking import is_secret_name
from explorer.survey.reference.code import Code
from explorer.survey.reference.settings.files import in_files
from explorer.survey.reference.settings.reads import Reads
from explorer.survey.reference.settings.settings import Configuration, Mention, Setting
from explorer.survey.reference.settings.tables import declared
from explorer.survey.reference.settings.values import without_secrets

_NAME = re.compile(r"[A-Za-z_][\w.:\[\]-]{0,200}")
#: What the system or the runtime says of itself.
_PLATFORM = re.compile(r"(java|os|sun|jdk)\..*|user\.(home|dir|name)|(line|file|path)\.separator|PATH|PWD")
_PLAIN = re.compile(r"(?i)\d{0,5}|true|false|\"\"")
_MAY_GIVE_A_VALUE = re.compile(r"""(?i)[=:"'`\d]|default|example|e\.g|\b(is|use|try)\b""")


def read(code: Code) -> Configuration:
    reads = Reads(code)
    settings: dict[str, Setting] = {}
    mentions = dict.fromkeys([*declared(code), *reads.mentions, *in_files(code)])
    # In `password: ${DB:-value}`, the default of a harmless name is a secret too.
    secret_places = {mention.at for mention in mentions if is_secret_name(mention.name)}
    for mention in mentions:
        name = mention.name
        if _NAME.fullmatch(name) and not _PLATFORM.fullmatch(name):
            setting = settings.setdefault(_identity(name), Setting(name, is_secret_name(name)))
            setting.is_secret |= mention.is_secret or (
                mention.at in secret_places and not _PLAIN.fullmatch(mention.value)
            )
            setting.mentions.append(mention)
    for setting in settings.values():
        setting.mentions = [_safe(mention, setting) for mention in setting.mentions]
    return Configuration(sorted(settings.values(), key=lambda setting: setting.name), reads.unresolved)


def _identity(name: str) -> str:
    """Spring takes `a.max-size` and `a.maxSize` for one setting, and .NET `A:B` and `A__B`."""
    return name.lower().replace("-", "") if "." in name else name.replace("__", ":")


def _safe(mention: Mention, setting: Setting) -> Mention:
    if setting.is_secret:
        return mention._replace(value="", about="" if _MAY_GIVE_A_VALUE.search(mention.about) else mention.about)
    return mention._replace(value=without_secrets(mention.value))
