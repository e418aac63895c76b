"""The properties that a Spring or Quarkus application has when it is started as it stands."""

import re
from collections import defaultdict
from functools import cached_property

from explorer.survey.code.roles import Role
from explorer.survey.reference.api.services import Services
from explorer.survey.reference.code import Code
from explorer.survey.reference.yaml_entries import entries

MAX_PLACEHOLDERS = 20

_FILE = re.compile(r"/resources/(?:config/)?(?:application|bootstrap)(?:-(\w+))?\.(?:properties|ya?ml)$")
_PROPERTY = re.compile(r"^[ \t]*([\w.-]+)[ \t]*[=:](.*)", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\$\{([^${}:]+)(?::([^${}]*))?\}")


class Properties:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._services = Services(code.inventory)

    def get(self, path: str, key: str) -> str | None:
        """For the application that a file is in. A library takes after the repo's applications where they agree."""
        own = self._by_service.get(self._services.of(path))
        values = {one.get(_relaxed(key)) for one in (self._by_service.values() if own is None else [own])}
        return values.pop() if len(values) == 1 else None

    def expand(self, path: str, text: str) -> str | None:
        """With each `${key:default}` filled in, or None if one cannot be."""
        for _ in range(MAX_PLACEHOLDERS):
            if not (found := _PLACEHOLDER.search(text)):
                break
            if (value := self.get(path, found[1]) or found[2]) is None:
                break
            text = text[: found.start()] + value + text[found.end() :]
        return None if "${" in text or "#{" in text else text

    @cached_property
    def _by_service(self) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = defaultdict(dict)
        roles = self._code.inventory.roles
        named = [(path, name[1]) for path in roles if roles[path] is Role.PRODUCT and (name := _FILE.search(path))]
        for path, profile in sorted(named, key=lambda pair: bool(pair[1])):
            values = found[self._services.of(path)]
            if not profile or profile in re.split(r"[, ]+", values.get("spring.profiles.active", "")):
                read = _from_properties if path.endswith(".properties") else _from_yaml
                values.update(read(self._code.inventory.text(path)))
        return found


def _from_properties(text: str) -> dict[str, str]:
    return {_relaxed(key): value.strip() for key, value in _PROPERTY.findall(text.partition("\n#---")[0])}


def _from_yaml(text: str) -> dict[str, str]:
    """Only the first document, since the others are for profiles."""
    first = next(filter(None, (list(entries(document)) for document in text.split("\n---"))), [])
    return {_relaxed(".".join(entry.keys)): entry.value for entry in first}


def _relaxed(key: str) -> str:
    """To Spring, `context-path` and `contextPath` are one key."""
    return key.replace("-", "").lower()
