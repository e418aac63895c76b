"""What a file is for, judged by its path. Only the product's own code is parsed and ranked."""

import re
from collections.abc import Collection
from enum import StrEnum
from functools import cache


class Role(StrEnum):
    PRODUCT = "product"
    TEST = "tests"
    EXAMPLE = "examples"
    BENCHMARK = "benchmarks"
    DOCS = "documentation"
    TOOLING = "scripts and tooling"
    VENDORED = "vendored code"
    GENERATED = "generated code"
    TRANSLATION = "translations"


_FOLDERS = {
    role: re.compile(pattern)
    for role, pattern in {
        Role.VENDORED: r"_?vendor(ed)?|third[_-]?party|3rd[_-]?party",
        Role.GENERATED: r"_*(auto)?generated_*",
        Role.TEST: r"_*(tests?|specs?|fixtures?|mocks|snapshots)_*|test[_-]?(data|suite|fixtures|utils?|helpers?)"
        r"|e2e|fuzz(ers?|ing)?|.+[._-](unit|integration|performance|approval)?tests?|tests?[_-].+|.+test",
        Role.EXAMPLE: r"_?(examples?|samples?|demos?)|.+[_-](examples|samples)",
        Role.BENCHMARK: r"_*(bench|benches|benchmarks?|benchsuite)_*|.+[._-]benchmarks?",
    }.items()
}
# These names mean what they say only at the top: further down, "tools" or "docs" is as likely a part of the product.
_TOP_FOLDERS = {
    role: re.compile(pattern)
    for role, pattern in {
        Role.VENDORED: r"deps|extern(al)?s?",
        Role.TEST: r"its?|integration|testing|t",
        Role.DOCS: r"docs?|documentation|man|website|site",
        Role.TOOLING: r"\..+|scripts?|ci|hack|misc|m4|cmake|gradle|buildsrc|build-logic|tasks|rakelib",
    }.items()
}
_NOT_TESTS = re.compile(r"latest|contest|attest|protest|_?pytest|vitest|unittest|.*(fast|short|great|smart)est")
_TEST_FILE = re.compile(
    r"(?:^test[_-].*|[_.-](?:test|tests|spec|unittest|test-d)|^conftest|^tests|^test_?(?:util|helper)s?)\.\w+$"
    r"|[a-z0-9](?:Tests?|IT)\.(?:java|cs|kt|scala|swift|php)$"
)
_GENERATED_FILE = re.compile(r"(?:\.pb(?:\.gw)?|_pb2(?:_grpc)?|[._]generated|[._]gen|\.g|\.[dD]esigner)\.\w+$|^zz_")
_MIGRATIONS = ("migrations", "Migrations", "migration", "migrate", "alembic/versions")
_NUMBERED = re.compile(r"V?\d|[0-9a-f]{12}_")
_TOOLING_FILE = re.compile(
    r"(?:setup|noxfile|fabfile)\.py|build\.rs|.+\.(?:config|conf)\.[cm]?[jt]s|\..+|gulpfile\.js|Package(?:@.+)?\.swift"
)
_ENGLISH = re.compile(r"(?:^|/)(?:langs?|languages|locales?|i18n|l10n|translations?|messages)(?=/en(?:[_-]\w+)?[./])")
_LOCALE = re.compile(r"[a-z]{2}(?:[_-]\w+)*|[a-z]{3}[_-][A-Z]\w+")
_SERVED = re.compile(r"(?:^|/)(?:public|static|wwwroot)(?:/js)?$")
_SOURCE_SET = re.compile(r"/src/(?:main|\w+Main|\w+/(?:java|kotlin))/")


def is_test_file(path: str) -> bool:
    return _TEST_FILE.search(path.rpartition("/")[2]) is not None


class RoleClassifier:
    def __init__(self, paths: Collection[str], top: str = "", own: Collection[str] = ()) -> None:
        """`own` are folders that belong to the product, whatever they are called."""
        self._paths = paths
        self._top = top
        self._folders = dict.fromkeys(["", top, *own], Role.PRODUCT)
        self._set_aside: dict[str, str] = {}
        self.of = cache(self._of)
        self._catalogs = {path[: found.end()] for path in paths if "/en" in path and (found := _ENGLISH.search(path))}

    def _of(self, path: str) -> Role:
        folder, _, name = path.rpartition("/")
        role = self.of_folder(folder)
        if role is not Role.PRODUCT:
            return role
        if folder in self._catalogs and _LOCALE.fullmatch(name.partition(".")[0]):
            return Role.TRANSLATION
        if is_test_file(name):
            return Role.TEST
        if _GENERATED_FILE.search(name) or (folder.endswith(_MIGRATIONS) and _NUMBERED.match(name)):
            return Role.GENERATED
        return Role.TOOLING if _TOOLING_FILE.fullmatch(name) else role

    def of_folder(self, folder: str) -> Role:
        if folder not in self._folders:
            # A loop, since a tree may be nested deeper than Python recurses.
            unclassified = [folder]
            while (parent := unclassified[-1].rpartition("/")[0]) not in self._folders:
                unclassified.append(parent)
            for current in reversed(unclassified):
                parent, _, name = current.rpartition("/")
                above = self._folders[parent]
                self._folders[current] = self._classify(parent, name) if above is Role.PRODUCT else above
                if self._folders[current] is not Role.PRODUCT:
                    self._set_aside[current] = self._set_aside.get(parent, current)
        return self._folders[folder]

    def set_aside(self, folder: str) -> str:
        """The folder whose name keeps this one out of the product, or "" if none does."""
        self.of_folder(folder)
        return self._set_aside.get(folder, "")

    def _classify(self, parent: str, name: str) -> Role:
        if parent in self._catalogs and (_LOCALE.fullmatch(name) or (len(name) == 3 and name not in ("src", "lib"))):
            return Role.TRANSLATION
        if name in ("lib", "libs") and _SERVED.search(parent):
            return Role.VENDORED
        if _SOURCE_SET.search(f"/{parent}/"):
            return Role.PRODUCT  # a Java package may be called com.example or org.junit.test
        if name in ("test", "spec") and f"{parent}/__init__.py" in self._paths:
            return Role.PRODUCT  # as django.test is; its test files are still known by their names
        name = name.lower()
        for role, pattern in (*_FOLDERS.items(), *(_TOP_FOLDERS.items() if parent == self._top else ())):
            if pattern.fullmatch(name) and not _NOT_TESTS.fullmatch(name):
                return role
        return Role.PRODUCT
