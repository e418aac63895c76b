"""The files of a snapshot, sorted by role, with the product's code outlined and its manifests read."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import asdict
from typing import NamedTuple

from dashboard.git.snapshot import Snapshot
from dashboard.git.snapshot.errors import NotInSnapshot
from dashboard.git.snapshot.filters import is_manifest
from explorer.survey import languages, manifests
from explorer.survey.cache import SurveyCache
from explorer.survey.code.namesakes import namesakes
from explorer.survey.code.roles import Role, RoleClassifier
from explorer.survey.docs import prose, texts
from explorer.survey.languages import Language
from explorer.survey.languages.outline import Outline
from explorer.survey.manifests import Package
from explorer.survey.progress import ProgressTracker

SHARE_OF_TIME = 0.6


class SourceFile(NamedTuple):
    path: str
    language: Language
    outline: Outline


class Inventory:
    def __init__(self, snapshot: Snapshot, cache: SurveyCache, tracker: ProgressTracker, name: str = "") -> None:
        self.snapshot = snapshot
        self.top = snapshot.folder  # empty for a whole repo
        self.noun = "package" if self.top else "repo"
        self.classifier = RoleClassifier(snapshot.files, self.top)
        self.roles = {path: self.classifier.of(path) for path in snapshot.files if _citable(path)}
        self.languages = {path: found for path in self.roles if (found := languages.language_of(path))}
        self.folders: dict[str, list[str]] = defaultdict(list)
        for path in self.roles:
            self.folders[path.rpartition("/")[0]].append(path)
        self.sources: dict[str, SourceFile] = {}
        self.packages: list[Package] = []
        self.unparsed: list[str] = []  # not parsed for lack of time
        self.notes: list[str] = []
        self._cache = cache
        self.remembered = cache.remembered
        self._documents: dict[str, list[texts.Block]] = {}
        self._outlines: dict[str, Outline] = {}
        self._read(tracker)
        imports = {path: source.outline.imports for path, source in self.sources.items()}
        if own := namesakes(self.classifier, self.languages, self.roles, imports, self.packages, self.text):
            self.classifier = RoleClassifier(snapshot.files, self.top, own)
            self.roles = {path: self.classifier.of(path) for path in self.roles}
            self._read(tracker)
        for package in self.packages:
            package.at_top = package.folder == self.top
        self.name = name or (self._package_name() if self.top else snapshot.repo.name)

    def text(self, path: str) -> str:
        try:
            return self.snapshot.read(path)
        except NotInSnapshot:
            return ""

    def select(self, purpose: str, paths: list[str], test: Callable[[list[str]], list[str]]) -> list[str]:
        """Those that a test of their contents picks out. It is given only the files that it has not seen before."""
        blobs = {path: self.snapshot.files[path].blob for path in paths}
        known = self._cache.get(purpose) or {}
        new = set(test([path for path in paths if blobs[path] not in known]))
        verdicts = {blob: known.get(blob, path in new) for path, blob in blobs.items()}
        self._cache.put(purpose, verdicts)
        return [path for path, blob in blobs.items() if verdicts[blob]]

    def document(self, path: str) -> list[texts.Block]:
        if path not in self._documents:
            self._documents[path] = texts.blocks(self.text(path))
        return self._documents[path]

    def named(self, pattern: str, *folders: str) -> list[str]:
        """The files directly in these folders whose names match, in any letter case."""
        name = re.compile(pattern, re.IGNORECASE)
        paths = (path for folder in folders for path in self.folders.get(folder, ()))
        return [path for path in paths if name.fullmatch(path.rpartition("/")[2])]

    def near_top(self, pattern: str, *folders: str) -> list[str]:
        """Like `named`, for folders that are given from the top of what is surveyed."""
        return self.named(pattern, *(posixpath.join(self.top, folder).rstrip("/") for folder in folders))

    def from_top(self, path: str) -> str:
        return f"{path}/".removeprefix(f"{self.top}/").removesuffix("/")

    def guides(self, pattern: str) -> list[str]:
        """Documents of this name, in the places where repos keep them."""
        return self.near_top(rf"(?:{pattern})(?:\.(?:md|markdown|rst|adoc|rdoc|txt))?", "", ".github", "docs", "doc")

    def readme(self, folder: str) -> str | None:
        found = self.named(r"readme(?:\.(?:md|markdown|rst|adoc|rdoc|txt))?", folder)
        return found[0] if found else None if folder != self.top else next(iter(self.guides("readme")), None)

    def _package_name(self) -> str:
        """A Go module's name is an address, so its folder names it better."""
        names = (package.name for package in self.packages if package.at_top and package.tool != "Go")
        return next((name for name in names if name and "$" not in name), self.top.rpartition("/")[2])

    def _read(self, tracker: ProgressTracker) -> None:
        self.sources, self.packages, self.unparsed, self.notes = {}, [], [], []
        self._settle_roles()
        self._read_manifests(tracker)
        self._read_sources(tracker)

    def _settle_roles(self) -> None:
        """A few scripts in another language are tooling. In a repo of nothing but examples, those are the product."""
        for role in (Role.EXAMPLE, Role.TOOLING, Role.BENCHMARK):
            if not any(self.roles[path] is Role.PRODUCT for path in self.languages):
                self.roles.update({path: Role.PRODUCT for path in self.languages if self.roles[path] is role})
        names = Counter(language.name for path, language in self.languages.items() if not path.endswith(".h"))
        if names["C++"] > names["C"]:
            headers = [path for path in self.languages if path.endswith(".h")]
            self.languages.update({path: self.languages[path]._replace(name="C++") for path in headers})
        groups: dict[str, list[str]] = defaultdict(list)
        for path, language in self.languages.items():
            if self.roles[path] is Role.PRODUCT:
                groups[language.family or language.name].append(path)
        sizes = Counter({name: sum(self.snapshot.files[path].size for path in paths) for name, paths in groups.items()})
        for name, paths in groups.items():
            share = sizes[name] / max(sizes.total(), 1)
            stray = share < 0.01 and len(paths) <= 5 and sizes.total() > 100_000
            if stray or (name in ("Shell", "PowerShell") and share < 0.3):
                self.roles.update(dict.fromkeys(paths, Role.TOOLING))

    def _read_manifests(self, tracker: ProgressTracker) -> None:
        paths = [path for path in self.roles if is_manifest(path) and self.snapshot.files[path].size > 3]
        paths = [path for path in paths if self.classifier.of_folder(path.rpartition("/")[0]) is Role.PRODUCT]
        for done, path in enumerate(sorted(paths, key=lambda path: (path.count("/"), path))):
            tracker.step("Reading manifests", done, len(paths))
            key = f"manifest {self.snapshot.files[path].blob} {path}"
            if cached := self._cache.get(key):
                self.packages.append(Package.from_json(cached))
                continue
            try:
                package = manifests.read(path, self.text(path))
            except ValueError as error:
                self.notes.append(f"{path} is not well formed, so it was skipped: {str(error).rstrip('.')}.")
            else:
                self.packages.append(package)
                self._cache.put(key, asdict(package))

    def _read_sources(self, tracker: ProgressTracker) -> None:
        paths = [path for path in self.languages if self.roles[path] is Role.PRODUCT]
        keys = {path: f"outline {self.snapshot.files[path].blob} {path}" for path in paths}
        outlines = self._outlines
        new = [path for path in paths if path not in outlines]
        outlines |= {path: Outline.from_json(cached) for path in new if (cached := self._cache.get(keys[path]))}
        missing = _round_robin([path for path in paths if path not in outlines])
        for done, (path, data) in enumerate(self.snapshot.read_many(missing)):
            tracker.step("Parsing code", done, len(missing))
            if tracker.time_is_up(SHARE_OF_TIME):
                self.unparsed = missing[missing.index(path) :]
                break
            outline = languages.outline(path, data, self.languages[path])
            outlines[path] = outline._replace(replaced=prose.UNDECODED.encode() in data)
            self._cache.put(keys[path], outlines[path])
        for path in paths:
            outline = outlines.get(path) or Outline(0)
            if outline.generated:
                self.roles[path] = Role.GENERATED
            else:
                self.sources[path] = SourceFile(path, self.languages[path], outline)


def _citable(path: str) -> bool:
    return ":" not in path and path[0] != " " and path.isprintable()


def _round_robin(paths: list[str]) -> list[str]:
    """One file from each folder at a time, so that a survey that runs out of time has seen something of each."""
    turns: Counter[str] = Counter()

    def turn(path: str) -> int:
        turns[folder := path.rpartition("/")[0]] += 1
        return turns[folder]

    return sorted(paths, key=turn)
