"""Manifests that are data: JSON, TOML, INI and XML."""

import configparser
import json
import re
import tomllib
from typing import Any
from xml.etree import ElementTree

from explorer.survey.manifests.package import ManifestText, ManifestValue, Package, string, strings, table

_JSON_EXTRAS = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|,(?=\s*+[}\]])')


def lenient_json(source: str) -> Any:
    """JSON that may have comments and trailing commas."""
    for _ in range(2):
        try:
            return json.loads(source)
        except ValueError:
            source = _JSON_EXTRAS.sub(lambda match: match[1] or "", source)
    return json.loads(source)


def npm(path: str, text: ManifestText) -> Package:
    data = table(lenient_json(text.source))
    package = _named(Package(path, "npm"), data, text)
    for key in ("dependencies", "peerDependencies"):
        package.requires += _entries(table(data, key), text, f'"{key}"')
    package.develops_with = _entries(table(data, "devDependencies"), text, '"devDependencies"')
    package.scripts = _entries(table(data, "scripts"), text, '"scripts"')
    programs = {package.name.rpartition("/")[2]: data["bin"]} if string(data.get("bin")) else table(data, "bin")
    package.programs = [ManifestValue(name, string(target), text.line('"bin"')) for name, target in programs.items()]
    if node := string(table(data, "engines").get("node")):
        package.toolchain.append(ManifestValue("Node.js", node, text.line('"node"', '"engines"')))
    if manager := string(data.get("packageManager")):
        name, _, version = manager.partition("+")[0].partition("@")
        package.toolchain.append(ManifestValue(name, version, text.line('"packageManager"')))
    package.is_library = "exports" in data or "types" in data
    package.workspace_line = text.line('"workspaces"') if "workspaces" in data else 0
    return package


def composer(path: str, text: ManifestText) -> Package:
    data = table(lenient_json(text.source))
    package = _named(Package(path, "Composer"), data, text)
    required = _entries(table(data, "require"), text, '"require"')
    package.requires = [stated for stated in required if "/" in stated.name]  # the rest are PHP and its extensions
    package.toolchain = [stated._replace(name="PHP") for stated in required if stated.name == "php"]
    package.develops_with = _entries(table(data, "require-dev"), text, '"require-dev"')
    package.scripts = _entries(table(data, "scripts"), text, '"scripts"')
    package.programs = [
        ManifestValue(one.rpartition("/")[2], one, text.line('"bin"')) for one in strings(data.get("bin"))
    ]
    return package


def pyproject(path: str, text: ManifestText) -> Package:
    data = tomllib.loads(text.source)
    project = table(data, "project") or table(data, "tool", "poetry")
    package = _named(Package(path, "Python"), project, text, "[project]")
    package.requires = _requirements(strings(project.get("dependencies")), text)
    groups = [*table(data, "dependency-groups").values(), *table(project, "optional-dependencies").values()]
    package.develops_with = _requirements([line for group in groups for line in strings(group)], text)
    package.programs = _entries(table(project, "scripts"), text, ".scripts]")
    package.toolchain = text.version("Python", r"""^(?:requires-)?python\s*=\s*["']([^"']+)""")
    package.workspace_line = text.line("tool.uv.workspace") if table(data, "tool", "uv", "workspace") else 0
    return package


def setup_cfg(path: str, text: ManifestText) -> Package:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text.source)
    except configparser.Error as error:
        raise ValueError(error.message) from None
    package = _named(Package(path, "Python"), dict(parser["metadata"]) if "metadata" in parser else {}, text)
    package.requires = _requirements(parser.get("options", "install_requires", fallback="").split("\n"), text)
    package.programs = text.stated(r"^[ \t]+([\w-]+) *= *([\w.]+:[\w.]+)$")
    package.toolchain = text.version("Python", r"^python_requires *= *(.+)")
    return package


def cargo(path: str, text: ManifestText) -> Package:
    data = tomllib.loads(text.source)
    package = _named(Package(path, "Cargo"), table(data, "package"), text, "[package]")
    package.requires = _entries(table(data, "dependencies"), text, "[dependencies")
    package.develops_with = _entries(table(data, "dev-dependencies"), text, "[dev-dependencies")
    for program in map(table, data["bin"] if isinstance(data.get("bin"), list) else ()):
        if name := string(program.get("name")):
            package.programs.append(ManifestValue(name, string(program.get("path")), text.line(name, "[[bin]]")))
    package.toolchain = text.version("Rust", r'^rust-version\s*=\s*"([^"]+)')
    package.workspace_line = text.line("[workspace]") if "members" in table(data, "workspace") else 0
    return package


def maven(path: str, text: ManifestText) -> Package:
    root = _xml(text.source)
    package = Package(path, "Maven", root.findtext("{*}artifactId", "").strip())
    package.line = text.line(package.name, "</parent>") if package.name else 1
    package.description = root.findtext("{*}description", "")
    package.description_line = text.line("description")
    for dependency in root.iterfind("{*}dependencies/{*}dependency"):
        if name := dependency.findtext("{*}artifactId", "").strip():
            target = package.develops_with if dependency.findtext("{*}scope") == "test" else package.requires
            target.append(ManifestValue(name, "", text.line(name, "<dependencies>")))
    package.develops_with += text.stated(r"<artifactId>([\w.-]+-plugin)<")
    package.toolchain = text.version("Java", r"<(?:maven\.compiler\.(?:release|source)|java\.?[vV]ersion)>([\d.]+)<")
    package.workspace_line = text.line("<modules>") if root.find("{*}modules") is not None else 0
    return package


def csproj(path: str, text: ManifestText) -> Package:
    root = _xml(text.source)
    package = Package(path, ".NET", path.rpartition("/")[2].rpartition(".")[0])
    package.description = root.findtext(".//{*}Description", "")
    package.description_line = text.line("Description")
    package.requires = [
        *text.stated(r'<PackageReference\s+Include="([^"]+)"(?![^>]*PrivateAssets)'),
        *text.stated(r'<ProjectReference\s+Include="(?:[^"]*[\\/])?([^"\\/]+)\.\w+proj"'),
    ]
    if targets := text.stated(r"<TargetFrameworks?(?: [^>]*)?>([^<]+)<"):
        names = dict.fromkeys(name for found in targets for name in found.name.split(";") if name and "$" not in name)
        package.toolchain = [ManifestValue(".NET", ", ".join(names), targets[0].line)] if names else []
    package.programs = [
        ManifestValue(package.name, "", found.line) for found in text.stated(r"<OutputType>((?:Win)?Exe)<")
    ]
    return package


def _xml(source: str) -> ElementTree.Element:
    if "<!ENTITY" in source:
        raise ValueError("it declares XML entities")
    try:
        return ElementTree.fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", source))
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from None


def _named(package: Package, data: dict[str, Any], text: ManifestText, after: str = "") -> Package:
    package.name, package.line = string(data.get("name")), text.line("name", after)
    package.description, package.description_line = string(data.get("description")), text.line("description", after)
    return package


def _entries(data: dict[str, Any], text: ManifestText, after: str) -> list[ManifestValue]:
    entries = list(data.items())[:500]
    return [ManifestValue(name, string(value), text.key_line(name, after)) for name, value in entries if name]


def _requirements(lines: list[str], text: ManifestText) -> list[ManifestValue]:
    names = (match[0] for line in lines[:500] if (match := re.match(r"[\w.-]+", line.strip())))
    return [ManifestValue(name, "", text.line(name, "dependenc")) for name in dict.fromkeys(names) if name != "python"]
