"""Which file, folder or crate of the repo an import means. An import of anything else resolves to None."""

import posixpath
import re
from collections import defaultdict

from explorer.survey.code.aliases import PathAliases
from explorer.survey.code.inventory import Inventory

_SCRIPT_ENDINGS = [
    f"{index}{suffix}"
    for index in ("", "/index")
    for suffix in ("", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".d.ts")
]


class ImportResolver:
    def __init__(self, inventory: Inventory) -> None:
        self._sources = inventory.sources
        self._files = inventory.roles
        self._top = inventory.top
        self._aliases = PathAliases(inventory)
        self._folders: dict[str, dict[str, str]] = defaultdict(dict)  # by tool, each package's folder by its name
        for package in inventory.packages:
            if package.name:
                name = package.name.replace("-", "_") if package.tool == "Cargo" else package.name
                self._folders[package.tool].setdefault(name, package.folder)
        self._roots = {tool: set(folders.values()) for tool, folders in self._folders.items()}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._modules: dict[str, list[str]] = defaultdict(list)
        for path in self._sources:
            self._by_name[path.rpartition("/")[2]].append(path)
            for name in self._module_names(path) if path.endswith(".py") else ():
                self._modules[name].append(path)
        self._targets = {
            posixpath.normpath(posixpath.join(package.folder, folder)): name
            for package in inventory.packages
            for name, folder, _ in package.modules
        }
        self._known: dict[tuple[str, str, str], str | None] = {}

    def resolve(self, family: str, path: str, target: str) -> str | None:
        if not hasattr(self, f"_{family}"):  # its imports name packages, which the graph looks up
            return None
        key = family, path.rpartition("/")[0], target
        if key not in self._known:
            self._known[key] = getattr(self, f"_{family}")(key[1], target)
        return self._known[key]

    def package_folder(self, tool: str, folder: str) -> str:
        while folder and folder not in self._roots.get(tool, ()):
            folder = folder.rpartition("/")[0]
        return folder or self._top

    def swift_module(self, folder: str) -> str:
        """The target of a Package.swift that holds a folder. Whatever none holds counts as one app."""
        while folder and folder not in self._targets:
            folder = folder.rpartition("/")[0]
        return self._targets.get(folder or ".", "")

    def rust_module(self, path: str, name: str) -> str | None:
        """The file of the module that one part of a path names, as seen from a file."""
        folder, _, file = path.rpartition("/")
        own = folder if file in ("mod.rs", "lib.rs", "main.rs") else path.removesuffix(".rs")
        if name == "self":
            return path
        if name == "super":
            above = own.rpartition("/")[0]
            return self._first(f"{above}.rs", *(f"{above}/{root}.rs" for root in ("mod", "lib", "main")))
        if name == "crate":
            source = posixpath.join(self.package_folder("Cargo", folder), "src")
            return path if file == "main.rs" else self._first(f"{source}/lib.rs", f"{source}/main.rs")
        crate = [posixpath.join(self._folders["Cargo"][name], "src/lib.rs")] if name in self._folders["Cargo"] else []
        return self._first(posixpath.join(own, f"{name}.rs"), posixpath.join(own, name, "mod.rs"), *crate)

    def _module_names(self, path: str) -> set[str]:
        module = path.removesuffix(".py").removesuffix("/__init__")
        root = path.rpartition("/")[0]
        while root and f"{root}/__init__.py" in self._files:
            root = root.rpartition("/")[0]
        roots = {"", *re.findall(r"^(?:.*/)?(?:src|lib)(?=/)", path)}
        if f"{self._top}/__init__.py" not in self._files:
            roots |= {self._top, self.package_folder("Python", root)}
        if root != path.rpartition("/")[0]:
            roots.add(root)
        return {module.removeprefix(root).lstrip("/").replace("/", ".") for root in roots}

    def _python(self, folder: str, target: str) -> str | None:
        name = target.lstrip(".")
        dots = len(target) - len(name)
        if not dots and name in self._modules:
            return _nearest(folder, self._modules[name])
        if not dots and f"{folder}/__init__.py" in self._files:
            return None
        base = posixpath.normpath(posixpath.join(folder, *[".."] * (dots - 1), name.replace(".", "/")))
        return self._first(f"{base}.py", f"{base}/__init__.py")

    def _javascript(self, folder: str, target: str) -> str | None:
        name = "/".join(target.split("/")[: 2 if target.startswith("@") else 1])
        if target.startswith("."):
            bases = [posixpath.join(folder, target)]
        elif name in self._folders["npm"]:
            home, rest = self._folders["npm"][name], target[len(name) + 1 :]
            bases = [posixpath.join(home, middle, rest) for middle in ("src", "", "lib", "source")]
        elif target.startswith(("@/", "~/", "src/")):
            home, rest = self.package_folder("npm", folder), target.partition("/")[2]
            bases = [posixpath.join(home, middle, rest) for middle in ("src", "")]
        else:
            bases = []
        if not target.startswith("."):
            bases = self._aliases.expand(folder, target) + bases
        stems = [re.sub(r"\.[cm]?jsx?$", "", posixpath.normpath(base)) for base in bases]
        return self._first(*((stem + ending).removeprefix("./") for stem in stems for ending in _SCRIPT_ENDINGS))

    def _go(self, folder: str, target: str) -> str | None:
        module = target
        while module and module not in self._folders["Go"]:
            module = module.rpartition("/")[0]
        return (self._folders["Go"][module] + target[len(module) :]).strip("/") if module else None

    def _rust(self, folder: str, target: str) -> str | None:
        if target in self._folders["Cargo"]:
            return self._folders["Cargo"][target]
        own = target in ("crate", "super", "self") or self._first(f"{folder}/{target}.rs", f"{folder}/{target}/mod.rs")
        return self.package_folder("Cargo", folder) if own else None

    def _c(self, folder: str, target: str) -> str | None:
        if beside := self._first(posixpath.normpath(posixpath.join(folder, target))):
            return beside
        found = [path for path in self._by_name.get(target.rpartition("/")[2], ()) if f"/{path}".endswith(f"/{target}")]
        # A bare <time.h> or <errno.h> is the system's, unless ours stands where a compiler would be told to look.
        roots = {path: path.removesuffix(target).rstrip("/") for path in found}
        likely = [
            path
            for path, root in roots.items()
            if "/" in target or folder.startswith(root) or root.rpartition("/")[2] in ("include", "inc", "src", "lib")
        ]
        return _nearest(folder, likely) if likely else None

    def _ruby(self, folder: str, target: str) -> str | None:
        file = target.removesuffix(".rb") + ".rb"
        if target.startswith("."):
            return self._first(posixpath.normpath(posixpath.join(folder, file)))
        found = [path for path in self._by_name.get(file.rpartition("/")[2], ()) if f"/{path}".endswith(f"/lib/{file}")]
        return _nearest(folder, found) if found else None

    def _first(self, *paths: str) -> str | None:
        return next((path for path in paths if path in self._sources), None)


def _nearest(folder: str, paths: list[str]) -> str:
    return max(paths, key=lambda path: len(posixpath.commonprefix([f"{folder}/", path])))
