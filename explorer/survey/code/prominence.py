"""How much of the foreground a file of the product deserves. What merely supports it never leads a page."""

import re
from collections import Counter

from explorer.survey import languages
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role

BACKGROUND = 0.05
INTERFACE = 0.5
_SUPPORTING = re.compile(
    r"/(?:static|public|wwwroot|icons|components/ui|ui/components/base|shadcn|ui-kit|factories|seed(?:er)?s|stubs"
    r"|[\w-]*test(?:ing)?-(?:support|fixtures|utils)|[\w-]*deprecated|migrations)/|\.(?:d\.ts|stories\.\w+)$",
    re.IGNORECASE,
)
_LICENCE = re.compile(r"(?:^|-)(?:LICEN[CS]E|COPYING)(?:-[\w.]+|\.md|\.txt)?$")
_BROWSER = re.compile(
    r"/(?:components|widgets|hooks|frontend|ui|webui|resources/js|javascript|assets)/|\.(?:[jt]sx|vue|svelte)$"
)


def prominence(inventory: Inventory) -> dict[str, float]:
    """From 0 to 1, by path."""
    apart = tuple(f"{folder}/" for folder in _copied_or_generated(inventory))
    found = {}
    for path, language, _ in inventory.sources.values():
        inner = f"/{inventory.from_top(path)}"
        is_script = language.family in ("javascript", "")
        is_package = "/src/main/java/" in inner or "/src/main/kotlin/" in inner  # which may be called anything
        if path.startswith(apart) or _SUPPORTING.search(
            inner.partition("/src/main/")[0] + "/" if is_package else inner
        ):
            found[path] = BACKGROUND
        else:
            found[path] = INTERFACE if language == languages.NOTEBOOK or (is_script and _BROWSER.search(inner)) else 1
    top = max(found.values(), default=1)  # in a repo of nothing else, these are the product
    return {path: share / top for path, share in found.items()}


def _copied_or_generated(inventory: Inventory) -> list[str]:
    """Folders that have a licence of their own and are no package, or of which a generator wrote the most."""
    packages = {package.folder for package in inventory.packages} | {inventory.top}
    generated: Counter[str] = Counter()
    found = []
    for path, role in inventory.roles.items():
        folder, _, name = path.rpartition("/")
        generated[folder] += role is Role.GENERATED
        if name == ".openapi-generator-ignore" or (folder not in packages and _LICENCE.search(name)):
            found.append(folder)
    mostly = [folder for folder, files in generated.items() if files > max(len(inventory.folders[folder]) * 0.7, 2)]
    return [folder for folder in (*found, *mostly) if folder != inventory.top]
