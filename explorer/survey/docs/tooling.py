"""The linters, formatters and type checkers that a repo is set up for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from explorer.survey.code.inventory import Inventory
from explorer.survey.manifests.package import ManifestText, ManifestValue

MAX_PACKAGES = 12
_CONFIG_FOLDERS = (".config", "config", "config/checkstyle", "config/detekt", ".github", ".github/linters")
_CONFIGS = {
    "EditorConfig": r"\.editorconfig",
    "ESLint": r"\.eslintrc.*|eslint\.config\.\w+",
    "Prettier": r"\.prettierrc.*|prettier\.config\.\w+",
    "Biome": r"biome\.jsonc?",
    "Oxlint": r"\.oxlintrc\.json",
    "dprint": r"\.?dprint\.jsonc?",
    "Stylelint": r"\.stylelintrc.*|stylelint\.config\.\w+",
    "TypeScript": r"tsconfig\.json",
    "Ruff": r"\.?ruff\.toml",
    "Flake8": r"\.flake8",
    "isort": r"\.isort\.cfg",
    "YAPF": r"\.style\.yapf",
    "mypy": r"\.?mypy\.ini",
    "Pyright": r"pyrightconfig\.json",
    "Pylint": r"\.?pylintrc",
    "rustfmt": r"\.?rustfmt\.toml",
    "Clippy": r"\.?clippy\.toml",
    "golangci-lint": r"\.golangci\.\w+",
    "Staticcheck": r"staticcheck\.conf",
    "clang-format": r"[._]clang-format",
    "clang-tidy": r"\.clang-tidy",
    "RuboCop": r"\.rubocop\.ya?ml",
    "Standard": r"\.standard\.yml",
    "Checkstyle": r"checkstyle\.xml",
    "detekt": r"detekt(?:-config)?\.ya?ml",
    "PHP_CodeSniffer": r"\.?phpcs\.xml(?:\.dist)?",
    "PHP CS Fixer": r"\.php[_-]cs(?:-fixer)?(?:\.dist)?(?:\.php)?",
    "Pint": r"pint\.json",
    "PHPStan": r"phpstan(?:\.dist)?\.neon(?:\.dist)?",
    "Psalm": r"psalm\.xml(?:\.dist)?",
    "Rector": r"rector\.php",
    "StyleCI": r"\.styleci\.yml",
    "SwiftLint": r"\.swiftlint\.ya?ml",
    "SwiftFormat": r"\.swiftformat",
    "swift-format": r"\.swift-format",
    "StyleCop": r"stylecop\.json",
    "CSharpier": r"\.csharpierrc.*",
    "MSBuild": r"directory\.build\.props",
    "Scalafmt": r"\.scalafmt\.conf",
    "Credo": r"\.credo\.exs",
    "mix format": r"\.formatter\.exs",
    "Dart analyzer": r"analysis_options\.yaml",
    "StyLua": r"\.?stylua\.toml",
    "ShellCheck": r"\.shellcheckrc",
    "SQLFluff": r"\.sqlfluff",
    "markdownlint": r"\.markdownlint.*\.(?:jsonc?|ya?ml)",
    "yamllint": r"\.yamllint.*",
    "commitlint": r"\.commitlintrc.*|commitlint\.config\.\w+",
    "pre-commit": r"\.pre-commit-config\.ya?ml",
    "Lefthook": r"\.?lefthook\.ya?ml",
}
_BUILD_PLUGINS = "spotless|checkstyle|spotbugs|pmd|japicmp|ktlint|kotlinter|ktfmt|detekt|errorprone|spring-javaformat"
#: Tools that are set up inside another file. A pattern gives the tool's name, and may give its settings.
_INSIDE = {
    r"pyproject\.toml|setup\.cfg|tox\.ini": r"^\[+(?:tool[.:])?(ruff|black|isort|mypy|(?:based)?pyright|ty"
    r"|pylint|flake8|pycodestyle|pydocstyle|yapf|bandit|djlint|codespell)"
    r"(?:[.-][^\]\n]*)?\]+.*\n((?:[^\[\n].*\n|\n)*)",
    r"package\.json": r'"(eslint|prettier|stylelint|xo)(?:Config)?"\s*:\s*\{(?!\s*"optional")([^{}]*)',
    r"cargo\.toml": r"^\[(?:workspace\.)?lints\.(clippy)\]",
    r"build\.gradle(?:\.kts)?": rf"^[ \t]*(?:(?:id|alias|apply)\b[^\n/]*?\b)?({_BUILD_PLUGINS})\b(?! *=)",
    r"pom\.xml": rf"<artifactId>(?:maven-)?({_BUILD_PLUGINS})-(?:maven-)?plugin<",
}
_NOTABLE_SETTING = (
    r"""(?i)(?:^[ \t"<]*|[{,]")((?:max[_-])?line[_-]?length|max_width|printWidth|ColumnLimit"""
    r"""|indent_(?:style|size)|BasedOnStyle"""
    r"""|preset|semi|singleQuote|strict|TreatWarningsAsErrors|Nullable)"?\s*[:=>]\s*"?([\w.]+)"""
)


class Tool(NamedTuple):
    name: str
    path: str
    line: int
    settings: list[ManifestValue]


def tools(inventory: Inventory) -> list[Tool]:
    """Each once, where it is set up nearest to the top."""
    folders = list(dict.fromkeys([inventory.top, *(package.folder for package in inventory.packages)]))[:MAX_PACKAGES]
    first: dict[str, Tool] = {}
    for tool in (*_with_own_file(inventory, folders), *_inside_other_files(inventory, folders)):
        known = first.setdefault(tool.name.lower(), tool)
        if known.path == tool.path and tool.settings and not known.settings:
            first[tool.name.lower()] = tool
    return list(first.values())


def _with_own_file(inventory: Inventory, folders: list[str]) -> Iterator[Tool]:
    any_tool = "|".join(_CONFIGS.values())
    paths = [*inventory.named(any_tool, *folders), *inventory.near_top(any_tool, *_CONFIG_FOLDERS)]
    for name, pattern in _CONFIGS.items():
        for path in [path for path in paths if re.fullmatch(pattern, path.rpartition("/")[2], re.IGNORECASE)][:1]:
            source = inventory.text(path)
            settings = _settings(source)
            if source.strip() and (settings or name != "MSBuild"):
                yield Tool(name, path, settings[0].line if settings else 1, settings)


def _inside_other_files(inventory: Inventory, folders: list[str]) -> Iterator[Tool]:
    for files, pattern in _INSIDE.items():
        for path in inventory.named(files, *folders):
            for name, section, line in ManifestText(inventory.text(path) + "\n").stated(pattern):
                yield Tool(name, path, line, _settings(section))


def _settings(source: str) -> list[ManifestValue]:
    first: dict[str, ManifestValue] = {}
    for setting in ManifestText(source).stated(_NOTABLE_SETTING):
        first.setdefault(setting.name, setting)
    return list(first.values())[:4]
