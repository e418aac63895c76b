"""Reading the manifests of packages and workspaces."""

from collections.abc import Callable

from explorer.survey.manifests import scripted, structured
from explorer.survey.manifests.package import ManifestText, ManifestValue, Package

__all__ = ["ManifestValue", "Package", "read"]

_READERS: dict[str, Callable[[str, ManifestText], Package]] = {
    "package.json": structured.npm,
    "composer.json": structured.composer,
    "pyproject.toml": structured.pyproject,
    "setup.cfg": structured.setup_cfg,
    "cargo.toml": structured.cargo,
    "pom.xml": structured.maven,
    "csproj": structured.csproj,
    "setup.py": scripted.setup_py,
    "requirements.txt": scripted.requirements,
    "go.mod": scripted.go_mod,
    "go.work": scripted.workspace,
    "pnpm-workspace.yaml": scripted.workspace,
    "settings.gradle": scripted.workspace,
    "settings.gradle.kts": scripted.workspace,
    "build.gradle": scripted.gradle,
    "build.gradle.kts": scripted.gradle,
    "gemspec": scripted.gemspec,
    "gemfile": scripted.gemfile,
    "cmakelists.txt": scripted.cmake,
    "meson.build": scripted.meson,
    "mix.exs": scripted.other,
    "pubspec.yaml": scripted.other,
    "package.swift": scripted.swift,
}


def read(path: str, source: str) -> Package:
    """Raises ValueError for a manifest that is not well formed."""
    name = path.rpartition("/")[2].lower()
    try:
        package = (_READERS.get(name) or _READERS[name.rpartition(".")[2]])(path, ManifestText(source))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    package.name = " ".join(package.name.split())[:120]
    package.description = " ".join(package.description.split())[:1000]
    return package
