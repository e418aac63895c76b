"""The foot of the Component map: outside dependencies, what is not the product, and what was not read."""

from collections import Counter, defaultdict

from dashboard.git.snapshot.coverage import CAPS, Reason
from dashboard.git.snapshot.filters import is_manifest
from dashboard.text import count
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role
from explorer.survey.pages.builder import PageBuilder
from explorer.survey.pages.caveats import HIDING
from explorer.survey.pages.markup import cite, code, listed, text

MAX_DEPENDENCIES = 24
MAX_UNREAD_PACKAGES = 1000
_OTHER_MANIFESTS = (
    r"mix\.exs|pubspec\.yaml|build\.sbt|pipfile|environment\.ya?ml|podfile|deno\.jsonc?|.*\.(?:cabal|opam|rockspec|fsproj)"
    r"|description|project\.(?:toml|clj)|deps\.edn|rebar\.config|conanfile\.\w+|vcpkg\.json|build\.zig\.zon|cpanfile"
)


def write(builder: PageBuilder, inventory: Inventory) -> None:
    with builder.section("Outside dependencies"):
        _dependencies(builder, inventory)
        if others := inventory.named(
            _OTHER_MANIFESTS, *dict.fromkeys([inventory.top, *(one.folder for one in inventory.packages)])
        ):
            builder.paragraph(f"The survey does not read those in {listed(map(code, others), 5)}.")
    with builder.section(f"The rest of the {inventory.noun}"):
        _set_aside(builder, inventory)
        _not_read(builder, inventory)


def _dependencies(builder: PageBuilder, inventory: Inventory) -> None:
    packages = inventory.packages
    own = {(package.tool, package.name) for package in packages}
    users = defaultdict(list)
    for package in packages:
        for stated in package.requires:
            if (package.tool, stated.name) not in own and "$" not in stated.name:
                users[stated.name].append((package, stated))
    by_manifest = defaultdict(list)
    turns: Counter[str] = Counter()

    def priority(name: str) -> tuple[int, int]:
        """The most shared first, and then the manifests take turns."""
        turns[manifest := users[name][0][0].manifest] += 1
        return -len(users[name]), turns[manifest]

    ranked = sorted(users, key=priority)
    for name in ranked[:MAX_DEPENDENCIES]:
        package, stated = users[name][0]
        by_manifest[package.manifest].append(stated)
    if len(ranked) > MAX_DEPENDENCIES:
        builder.paragraph(f"{MAX_DEPENDENCIES} of {len(ranked)}, favouring those that most packages share:")
    for manifest, found in by_manifest.items():
        lines = [stated.line for stated in found]
        line = f"{listed(code(stated.name) for stated in found)} {cite(manifest, min(lines), max(lines))}"
        builder.claim(line, 0.5, "outside dependencies")


def _set_aside(builder: PageBuilder, inventory: Inventory) -> None:
    folders: dict[Role, Counter[str]] = defaultdict(Counter)
    packages: dict[Role, list[str]] = defaultdict(list)
    for folder, paths in inventory.folders.items():
        top = inventory.classifier.set_aside(folder)
        if top and not inventory.from_top(folder).startswith("."):
            role = inventory.classifier.of_folder(folder)
            folders[role][top.rpartition("/")[0] if role is Role.TRANSLATION else top] += len(paths)
            if folder.count("/") <= top.count("/") + 1 and any(map(is_manifest, paths)):
                packages[role].append(folder)
    for role in (role for role in Role if role in folders):
        where = listed((code(f"{folder}/") for folder, _ in folders[role].most_common()), 3)
        named = f"; packages there: {listed(map(code, packages[role]), 30)}" if packages[role] else ""
        builder.bullet(f"**{role.capitalize()}:** {count(folders[role].total(), 'file')} in {where}{named}")


def _not_read(builder: PageBuilder, inventory: Inventory) -> None:
    capped = [path for path, reason in inventory.snapshot.left_out.items() if reason in CAPS and is_manifest(path)]
    if folders := sorted({path.rpartition("/")[0] or "." for path in capped}):
        named = listed((code(f"{folder}/") for folder in folders), MAX_UNREAD_PACKAGES)
        builder.bullet(f"**Packages whose manifests a cap left unread:** {named}")
    for gap in inventory.snapshot.coverage().not_read:
        if gap.reason in HIDING:
            unnamed = gap.reason in (Reason.EXCLUDED, Reason.BAD_NAME)
            where = "" if unnamed else f": {listed(map(code, gap.paths), 49)}"
            builder.bullet(f"**Not read** ({gap.reason}), {count(gap.files, 'file')}{where}")
    for note in inventory.notes[:5]:
        builder.bullet(text(note))
    if inventory.unparsed:
        late = count(len(inventory.unparsed), "file")
        builder.bullet(f"**Not parsed** for lack of time: {late}, so sizes here are too low")
