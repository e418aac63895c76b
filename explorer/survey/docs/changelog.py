"""Finding a repo's changelogs, the entries that wait in files of their own, and its roadmap."""

import re
from collections.abc import Iterator

from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role
from explorer.survey.docs import encodings, prose, releases, texts
from explorer.survey.docs.releases import Changelog, ChangelogEntry, Release
from explorer.survey.docs.texts import Quote
from explorer.survey.languages import language_of

MAX_PACKAGES = 6
MAX_FRAGMENTS = 200
_NAMES = (
    r"change[_ -]?logs?|changes|history|news|release[_ -]?(?:notes|history)|releases|what'?s[_ -]?new|versions"
    r"|änderungen|cambios|更新日志|更新履歴|変更履歴"
)
_NAMED = re.compile(f"change|{_NAMES}")  # a cheap first look
_FILE = re.compile(rf"(?i)(?:^|/)(?:{_NAMES})(?:[._-][\w.-]{{1,12}})?$")
_IN_FOLDER = re.compile(rf"(?i)(?:^|/)\.?(?:{_NAMES}|changelog\.d|changeset|news(?:fragments|\.d))/")
_FRAGMENT = re.compile(
    r"(?i)(?:^|/)(?:\.changeset|newsfragments|changelog\.d|\.?change(?:s|logs?)/(?:unreleased|fragments|next))/"
    r"(?!readme|.*template|.*\.(?:json|j2|jinja|toml|ini|c?js)$)[^._]"
    r"|(?:^|/)(?:changelog|changes|news)/(?:\d+|\+[\w-]+)(?:\.[a-z]{3,}(?:\.\d+)?(?:\.(?:md|rst|txt))?|-[a-z][\w-]*\.md|\.md)$"
)
_FEATURE = re.compile(r"/(?:new|feat|add)|\.(?:feature|added)")


def candidates(inventory: Inventory) -> list[str]:
    """Whatever is named like a changelog or stands in a folder of them, read or not. The topmost come first."""
    paths = (path for path in (*inventory.roles, *inventory.snapshot.left_out) if _NAMED.search(path.lower()))
    found = [path for path in paths if _is_candidate(inventory, path)]
    return sorted(found, key=lambda path: (path.count("/"), "change" not in path.lower(), len(path), path))


def changelogs(inventory: Inventory, paths: list[str]) -> list[Changelog]:
    """The repo's own, or else those of its packages."""
    paths = [path for path in paths if path in inventory.roles and _is_text(path) and not _FRAGMENT.search(path)]
    packages = {package.folder for package in inventory.packages if not package.at_top}
    named = [path for path in paths if _FILE.search(path)]
    own = [path for path in named if _is_about_all(inventory, path)]
    if found := next(_read(inventory, own[:5]), None) or _in_readme(inventory) or _newest_file(inventory, paths):
        return [found]
    of_packages = [path for path in named if path.rpartition("/")[0] in packages]
    return list(_read(inventory, of_packages[:MAX_PACKAGES]))


def fragments(inventory: Inventory, paths: list[str]) -> list[ChangelogEntry]:
    """Unreleased entries as towncrier, changesets and their like keep them."""
    # Between prereleases, changesets keeps the files of what it has released, and lists them here.
    released = "".join(map(inventory.text, inventory.near_top(r"pre\.json", ".changeset")))
    found = []
    for path in [path for path in paths if path in inventory.roles and _FRAGMENT.search(path)][:MAX_FRAGMENTS]:
        if f'"{path.rpartition("/")[2].removesuffix(".md")}"' in released:
            continue
        if not path.endswith((".yml", ".yaml")):
            found += releases.entries(path, inventory.document(path)[:2])[:1]
            continue
        for number, line in enumerate(inventory.text(path).split("\n"), 1):
            if stated := re.match(r"(?:body|title|message|description): *['\"]?(\w.*?)['\"]?$", line):
                found.append(ChangelogEntry("", Quote(prose.plain(stated[1]), path, number, number)))
                break
    return sorted(found, key=lambda entry: not _FEATURE.search(inventory.from_top(entry.quote.path)))


def plans(inventory: Inventory) -> list[ChangelogEntry]:
    found = []
    for path in inventory.guides("roadmap|todo"):
        found += releases.entries(path, inventory.document(path))
    if readme := inventory.readme(inventory.top):
        document = inventory.document(readme)
        for block in document:
            if block.kind == "heading" and re.match(
                r"(?i)road ?map|planned|future(?: work| plans|$)|to-?do$", block.plain
            ):
                found += releases.entries(readme, texts.section(document, block))
    done = {
        (path, number)
        for path in {entry.quote.path for entry in found}
        for number, line in enumerate(inventory.snapshot.lines(path), 1)
        if re.search(r"\[[xX]\]|✅|✔|~~", line)
    }
    return [
        entry
        for entry in found
        if (entry.quote.path, entry.quote.start) not in done
        and not re.match(r"(?i)\W*(?:done|completed?|shipped|released)\b", entry.group)
    ]


def _is_candidate(inventory: Inventory, path: str) -> bool:
    if inventory.classifier.of(path) in (Role.TEST, Role.VENDORED, Role.EXAMPLE) or language_of(path):
        return False
    place = inventory.from_top(path)
    if _is_text(path):
        return bool(_FILE.search(place) or _IN_FOLDER.search(place))
    return bool(_FRAGMENT.search(place) or (_FILE.search(place) and "change" in place.lower() and place.count("/") < 3))


def _is_text(path: str) -> bool:
    return texts.is_document(path) or "." not in path.rpartition("/")[2]


def _is_about_all(inventory: Inventory, path: str) -> bool:
    folder = inventory.from_top(path).rpartition("/")[0]
    return folder in ("", ".github") or inventory.roles[path] is Role.DOCS


def _read(inventory: Inventory, paths: list[str]) -> Iterator[Changelog]:
    """A heading that did not decode would give its entries to another release, so such a file is passed over."""
    for path in paths:
        if not encodings.is_undecodable(inventory, path):
            log = releases.read(
                path, inventory.document(path), is_whole=inventory.text(path).count("\n") < texts.MAX_LINES
            )
            if log.latest or (log.unreleased and re.search(r"(?i)change|release|news", path)):
                yield log


def _in_readme(inventory: Inventory) -> Changelog | None:
    path = inventory.readme(inventory.top)
    heading = readme_section(inventory)
    log = releases.read(path, texts.section(inventory.document(path), heading)) if path and heading else None
    return log if log and (log.latest or log.unreleased) else None


def readme_section(inventory: Inventory) -> texts.Block | None:
    path = inventory.readme(inventory.top)
    headings = (block for block in (inventory.document(path) if path else ()) if block.kind == "heading")
    return next((block for block in headings if re.fullmatch(rf"(?i)\W*(?:{_NAMES})", block.plain)), None)


def _newest_file(inventory: Inventory, paths: list[str]) -> Changelog | None:
    """Where each release has a file, as in `docs/releases/1.2.md`."""
    versions = {path: releases.version(path.rpartition("/")[2]) for path in paths if "news/" not in path}
    near = [path for path in versions if inventory.from_top(path).count("/") < 2 or _is_about_all(inventory, path)]
    own = [path for path in near if versions[path]]
    if not own or encodings.is_undecodable(inventory, path := max(own, key=versions.__getitem__)):
        return None
    if log := next(_read(inventory, [path]), None):
        return log
    title = ".".join(map(str, versions[path]))
    found = releases.entries(path, inventory.document(path))
    return Changelog(path, [], [], Release(title, 1, found)) if found else None
