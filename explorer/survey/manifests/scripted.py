"""Manifests that are programs, or have a syntax of their own. They are never run: only literal values are read."""

import re
from itertools import pairwise

from explorer.survey.manifests.package import ManifestText, ManifestValue, Package

_QUOTED = r"""\(?\s*["']([^"'\n]+)["']"""
_REQUIREMENT = r"""(?:^|,)[ \t]*["']([A-Za-z][\w.-]*)"""
_SENTENCE = r"""\(?\s*["'](.{3,400}?)["'](?:\.freeze)?\)?,?\s*$"""
_SWIFT_TARGET = re.compile(r'\.(target|\w+Target|macro)\(\s*name: *"([\w-]+)"(\s*\)|, *condition:)?')


def setup_py(path: str, text: ManifestText) -> Package:
    package = Package(path, "Python")
    text.describe(package, name=rf"\bname\s*={_QUOTED}", description=rf"\bdescription\s*={_SENTENCE}")
    for _, listed, line in text.stated(r"(install_requires)\s*=\s*\[((?:[^\[\]]|\[\w+\]){0,5000})")[:1]:
        package.requires = [
            found._replace(line=found.line + line - 1) for found in ManifestText(listed).stated(_REQUIREMENT)
        ]
    package.programs = text.stated(r"""["']([\w-]+) *= *([\w.]+:[\w.]+)["']""")
    package.toolchain = text.version("Python", rf"python_requires\s*={_QUOTED}")
    return package


def requirements(path: str, text: ManifestText) -> Package:
    return Package(path, "Python", requires=text.stated(r"^([A-Za-z][\w.-]*+)(?![+:/])"))


def go_mod(path: str, text: ManifestText) -> Package:
    package = Package(path, "Go")
    text.describe(package, name=r'^module\s+"?([^\s"]+)')
    package.requires = text.stated(r"^(?:require)?[ \t]+([\w.-]+\.\w+/\S+) (v\S+)[ \t]*$")
    package.toolchain = text.version("Go", r"^go (\S+)")
    return package


def workspace(path: str, text: ManifestText) -> Package:
    """go.work, pnpm-workspace.yaml and settings.gradle, which only list members."""
    name = path.rpartition("/")[2].lower()
    package = Package(path, "Go" if name == "go.work" else "npm" if name.startswith("pnpm") else "Gradle")
    text.describe(package, name=rf"rootProject\.name\s*={_QUOTED}")
    package.workspace_line = next((found.line for found in text.stated(r"^(use|packages|include)\b")), 0)
    return package


def gradle(path: str, text: ManifestText) -> Package:
    package = Package(path, "Gradle", path.rpartition("/")[0].rpartition("/")[2])
    text.describe(package, name=rf"archivesName\s*={_QUOTED}", description=rf"^[ \t]*description\s*=?{_SENTENCE}")
    uses = r"""[ (]+(?:project\(["'](?:[\w:-]*:)?|["'][\w.-]+:|libs\.|projects\.)([\w.-]+)"""
    package.requires = text.stated(rf"^[ \t]*(?:api|implementation|compile|runtimeOnly){uses}")
    package.develops_with = text.stated(rf"^[ \t]*test(?:Implementation|Compile){uses}")
    package.toolchain = text.version("Java", r"(?:JavaLanguageVersion\.of\(|JavaVersion\.VERSION_)(\d[\d_]*)")
    return package


def gemspec(path: str, text: ManifestText) -> Package:
    package = Package(path, "Bundler", path.rpartition("/")[2].removesuffix(".gemspec"))
    text.describe(
        package, name=rf"(?:\.name\s*=|Specification\.new){_QUOTED}", description=rf"\.summary\s*={_SENTENCE}"
    )
    if not package.description:
        text.describe(package, name=rf"\.name\s*={_QUOTED}", description=rf"\.description\s*={_SENTENCE}")
    package.requires = text.stated(rf"\.add_(?:runtime_)?dependency{_QUOTED}")
    package.develops_with = text.stated(rf"\.add_development_dependency{_QUOTED}")
    package.programs = text.stated(r"""\.executables\s*(?:=|<<)\s*(?:%w)?[\[(]?["']?([\w-]+)["'\])]""")
    package.toolchain = text.version("Ruby", rf"required_ruby_version\s*={_QUOTED}")
    return package


def gemfile(path: str, text: ManifestText) -> Package:
    of_an_application = [] if "gemspec" in text.source else text.stated(rf"^gem{_QUOTED}")
    return Package(path, "Bundler", requires=of_an_application, develops_with=text.stated(rf"^[ \t]*gem{_QUOTED}"))


def cmake(path: str, text: ManifestText) -> Package:
    package = Package(path, "CMake")
    text.describe(package, name=r"^[ \t]*(?i:project)\s*\(\s*([\w.+-]+)", description=r'\bDESCRIPTION\s+"([^"$\n]+)"')
    package.requires = text.stated(r"^[ \t]*(?i:find_package)\s*\(\s*([\w+-]+)")
    package.toolchain = [
        *text.version("CMake", r"(?i:cmake_minimum_required)\s*\(\s*VERSION\s+([\d.]+\d)"),
        *text.version("C++", r"CMAKE_CXX_STANDARD\s+(\d+)"),
        *text.version("C", r"CMAKE_C_STANDARD\s+(\d+)"),
    ]
    return package


def meson(path: str, text: ManifestText) -> Package:
    package = Package(path, "Meson")
    text.describe(package, name=rf"^project{_QUOTED}")
    package.requires = text.stated(rf"\bdependency{_QUOTED}")
    return package


def swift(path: str, text: ManifestText) -> Package:
    package = Package(path, "SwiftPM")
    text.describe(package, name=rf"\bPackage\(\s*name:{_QUOTED}")
    package.requires = text.stated(r'^(?![ \t]*//).{0,200}?\burl: *"[^"\n]{0,200}/([\w.-]+?)(?:\.git)?"')
    package.toolchain = text.version("Swift", r"swift-tools-version: *([\d.]+)")
    # Among a target's dependencies, `.target(name: "A")` only refers to another.
    targets = [one for one in _SWIFT_TARGET.finditer(text.source) if not one[3] or one[1] != "target"][:500]
    for target, end in zip(targets, [*(after.start() for _, after in pairwise(targets)), None], strict=False):
        folder = re.search(r'\bpath: *"([^"\n]+)"', text.source[target.end() : end])
        module = ManifestValue(
            target[2], folder[1] if folder else f"Sources/{target[2]}", text.line_at(target.start(2))
        )
        package.modules += [module] * (target[1] != "testTarget")
        package.programs += [module] * (target[1] == "executableTarget")
    plain = (one for one in text.stated(r'\.target\(\s*name: *"([\w-]+)"') if one.name not in {t[2] for t in targets})
    package.modules += [one._replace(value=f"Sources/{one.name}") for one in plain]
    return package


def other(path: str, text: ManifestText) -> Package:
    """mix.exs and pubspec.yaml."""
    package = Package(path, {"exs": "Mix", "yaml": "pub"}[path.lower().rpartition(".")[2]])
    text.describe(package, name=r'\b(?:app|name): *[:"]?([\w.-]+)', description=r'\bdescription: *"?(\w[^"\n]+)')
    return package
