"""What goes with a file: the files that usually change with it, and its tests."""

import re
from collections import Counter, defaultdict
from functools import cached_property

from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role
from explorer.survey.history.files import FileHistory

MAX_FILES = 3
MIN_TOGETHER = 3
#: Of a file's commits, the share that must touch the other file too.
USUALLY = 0.5
#: A change comes with a test less often than it might, so a smaller share tells as much.
TESTED = 0.3
#: A file that this share of all commits touch, as a changelog, goes with everything and so with nothing.
EVERYWHERE = 0.25

_TEST_AFFIX = re.compile(r"^tests?[_-]|[_-](?:tests?|spec|unittest)$|(?<=[a-z0-9])(?:Tests?|Spec|IT)$|^Test(?=[A-Z])")
_TEST_NAME = re.compile(rf"{_TEST_AFFIX.pattern}|^(?:tests?|spec)$|[.-](?:test|spec|cy)$")
_TEST_FOLDER = re.compile(r"(?i)(?:^|/)_*(?:tests?|specs?|unit|integration|feature)_*/[^/]+$")
_ENTRY_FILES = ("index", "init", "mod")


class Companions:
    """Answers hold no counts and are in the order of their paths, so that one more commit seldom changes them."""

    def __init__(self, inventory: Inventory, history: FileHistory) -> None:
        self._inventory, self._history = inventory, history

    def files(self, path: str) -> list[str]:
        """The files of the product, source or not, that at least half of the commits to this one touch."""
        found = self._changed_with(path, USUALLY)
        return sorted([other for other in found if self._inventory.roles[other] is Role.PRODUCT][:MAX_FILES])

    def tests(self, path: str) -> list[str]:
        """Those that are named after the file, then those that change with it."""
        named = self._named_after.get(path, [])[:MAX_FILES]
        changed = [other for other in self._changed_with(path, TESTED) if self.is_test(other) and other not in named]
        return named + sorted(changed[: MAX_FILES - len(named)])

    def is_test(self, path: str) -> bool:
        """Fixtures and helpers lie among the tests, and are none."""
        if self._inventory.roles[path] is not Role.TEST or path not in self._inventory.languages:
            return False
        return "/__tests__/" in path or bool(_TEST_NAME.search(path.rpartition("/")[2].rpartition(".")[0]))

    def _changed_with(self, path: str, share: float) -> list[str]:
        """The most frequent first."""
        changes = self._history.of(path)
        if len(changes) < MIN_TOGETHER:
            return []
        together = Counter(other for change in changes for other in change.paths if other != path)
        least, most = max(MIN_TOGETHER, share * len(changes)), EVERYWHERE * len(self._history.changes)
        found = [other for other, times in together.items() if times >= least]
        found = [other for other in found if len(self._history.of(other)) <= max(most, 2 * together[other])]
        return sorted(found, key=lambda other: (-together[other], other))

    @cached_property
    def _named_after(self) -> dict[str, list[str]]:
        """Of several files with a test's name, it goes to the one that shares most folders with it, if one does."""
        sources = defaultdict(list)
        for path in self._inventory.sources:
            name = _subject(path)
            sources[self._kind(path), name].append(path)
            if name in _ENTRY_FILES and "/" in path:
                sources[self._kind(path), _plain(path.split("/")[-2])].append(path)
        paths = sorted(filter(self.is_test, self._inventory.languages))
        tests = {test: (self._kind(test), _subject(test, is_test=True)) for test in paths}
        tested = set(tests.values())
        by_folder: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for (kind, name), paths in sources.items():
            for path in paths if (kind, name) in tested else ():
                for folder in _folders(path):
                    by_folder[kind, name, folder].append(path)
        found = defaultdict(list)
        for test, key in tests.items():
            if not (namesakes := sources.get(key)):
                continue
            shared = Counter(path for folder in _folders(test) for path in by_folder.get((*key, folder), [])[:50])
            nearest = _leaders(shared) or (namesakes if _TEST_FOLDER.search(test) else [])
            if len(nearest) == 1:
                found[nearest[0]].append(test)
        return found

    def _kind(self, path: str) -> str:
        language = self._inventory.languages[path]
        return "java" if language.name == "Kotlin" else language.family or language.name


def _subject(path: str, *, is_test: bool = False) -> str:
    """`users.service.spec.ts` is about `users.service.ts`, and `test_users.py` about `_users.py`."""
    name = path.rpartition("/")[2].rpartition(".")[0]
    return _plain(_TEST_NAME.sub("", name) if is_test else name)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _folders(path: str) -> list[str]:
    """The names of its folders, and its own folder in full, so that a neighbour wins over a file further down."""
    folder = path.rpartition("/")[0]
    return list(dict.fromkeys([*folder.split("/"), f"/{folder.removesuffix('/__tests__')}"]))


def _leaders(votes: Counter[str]) -> list[str]:
    most = max(votes.values(), default=0)
    return [path for path, count in votes.items() if count == most]
