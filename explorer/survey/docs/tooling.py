"""The linters, formatters and test frameworks that a repo is set up for, and the rules that it writes down."""

import re
from collections import Counter
from typing import NamedTuple

from explorer.survey.code.inventory import Inventory
from explorer.survey.docs import prose
from explorer.survey.docs.texts import Quote
from explorer.survey.manifests.package import ManifestText, ManifestValue

SAMPLED_TESTS = 24
MAX_RULES = 14
_CONFIGS = {
    "EditorConfig": r"\.editorconfig",
    "ESLint": r"\.eslintrc.*|eslint\.config\.\w+",
    "Prettier": r"\.prettierrc.*|prettier\.config\.\w+",
    "Biome": r"biome\.jsonc?",
    "TypeScript": r"tsconfig\.json",
    "Ruff": r"\.?ruff\.toml",
    "Flake8": r"\.flake8",
    "mypy": r"\.?mypy\.ini",
    "Pylint": r"\.?pylintrc",
    "pre-commit": r"\.pre-commit-config\.yaml",
    "rustfmt": r"\.?rustfmt\.toml",
    "Clippy": r"\.?clippy\.toml",
    "golangci-lint": r"\.golangci\.\w+",
    "clang-format": r"\.clang-format",
    "clang-tidy": r"\.clang-tidy",
    "RuboCop": r"\.rubocop\.yml",
    "Checkstyle": r"checkstyle\.xml",
    "commitlint": r"\.commitlintrc.*|commitlint\.config\.\w+",
    "MSBuild": r"directory\.build\.props",
}
_SECTIONS = r"^\[(?:tool[.:])?(ruff|black|isort|mypy|pyright|pylint|flake8)\]\n((?:[^\[\n].*\n|\n)*)"
_PLUGINS = re.compile(r"spotless|checkstyle|spotbugs|pmd|japicmp|enforcer|revapi")
_NOTABLE_SETTING = (
    r"""(?i)^[ \t"<]*((?:max[_-])?line[_-]?length|max_width|printWidth|ColumnLimit|indent_(?:style|size)|BasedOnStyle"""
    r"""|semi|singleQuote|strict|TreatWarningsAsErrors|Nullable)"?\s*[:=>]\s*"?([\w.]+)"""
)
_FRAMEWORKS = {
    name: re.compile(pattern)
    for name, pattern in {
        "pytest": r"import pytest|from pytest",
        "unittest": r"import unittest|from unittest import",
        "Django's test cases": r"from django\.test",
        "Hypothesis": r"from hypothesis",
        "Vitest": r"from ['\"]vitest|vi\.(?:fn|mock)",
        "Jest": r"jest\.(?:fn|mock)|@jest/",
        "Node's test runner": r"node:test",
        "SuperTest": r"supertest",
        "Playwright": r"@playwright/|from playwright",
        "Go's `testing` package": r"\*testing\.T",
        "testify": r"stretchr/testify",
        "Rust's `#[test]`": r"#\[test\]",
        "JUnit 5": r"org\.junit\.jupiter",
        "JUnit 4": r"org\.junit\.Test",
        "Mockito": r"org\.mockito",
        "AssertJ": r"org\.assertj",
        "Truth": r"common\.truth",
        "xUnit": r"\[(?:Fact|Theory)\]",
        "NUnit": r"NUnit\.",
        "MSTest": r"\[TestMethod\]",
        "GoogleTest": r"gtest/gtest",
        "Catch2": r"catch2?[/.]h?",
        "RSpec": r"RSpec\.|spec_helper",
        "Minitest": r"Minitest|minitest/",
    }.items()
}
_RULE = re.compile(
    r"(?i)\b(?:must|should|never|always|do not|don't|avoid|make sure|ensure|prefer|follow)\b(?! have| want| need)"
    r"|^(?:please )?(?:add|use|write|keep|run|include|squash)\b"
)
_ABOUT_CODE = re.compile(
    r"(?i)\b(?:tests?|commits?|style|lint\w*|format\w*|changelog|branch|naming|comments?|dependenc\w+|api|compatib\w+"
    r"|import\w*|document\w*|benchmarks?|squash|rebase|cla)\b"
)
_NOT_ABOUT_CODE = re.compile(r"(?i)conduct|report|issues?\b|security|question|sponsor|licen|help|thank")


class Tool(NamedTuple):
    name: str
    path: str
    line: int
    settings: list[ManifestValue]


def tools(inventory: Inventory) -> list[Tool]:
    found = []
    folders = list(dict.fromkeys([inventory.top, *(package.folder for package in inventory.packages)]))[:5]
    for name, pattern in _CONFIGS.items():
        for path in inventory.named(pattern, *folders)[:1]:
            source = inventory.text(path)
            settings = _settings(source)
            if source.strip() and (settings or name != "MSBuild"):
                found.append(Tool(name, path, settings[0].line if settings else 1, settings))
    for path in inventory.named(r"pyproject\.toml|setup\.cfg|tox\.ini", *folders):
        for name, section, line in ManifestText(inventory.text(path) + "\n").stated(_SECTIONS):
            found.append(Tool(name, path, line, _settings(section)))
    for package in inventory.packages[:1]:
        plugins = {stated.name: stated for stated in package.develops_with if _PLUGINS.search(stated.name)}
        found += [Tool(name, package.manifest, stated.line, []) for name, stated in plugins.items()]
    first: dict[str, Tool] = {}
    for tool in found:
        first.setdefault(tool.name.lower(), tool)
    return list(first.values())


def frameworks(inventory: Inventory, tests: list[str]) -> tuple[int, list[tuple[str, int, str, int]]]:
    """How many test files were sampled, and for each framework in them: its files, and the first with its line."""
    sample = tests[:: len(tests) // SAMPLED_TESTS + 1]
    counts: Counter[str] = Counter()
    first: dict[str, tuple[str, int]] = {}
    for path, data in inventory.snapshot.read_many(sample, limit=6000):
        source = data.decode(errors="replace")
        for name, pattern in _FRAMEWORKS.items():
            if match := pattern.search(source):
                counts[name] += 1
                first.setdefault(name, (path, source.count("\n", 0, match.start()) + 1))
    return len(sample), [(name, files, *first[name]) for name, files in counts.most_common(4)]


def written_rules(inventory: Inventory) -> list[Quote]:
    found = []
    for path in inventory.guides(
        r"contributing|hacking|develop(?:ment|ing)|(?:coding[_-]?)?style(?:[_-]?guide)?|readme"
    ):
        for block in inventory.document(path):
            heading = " ".join(block.trail[-1:])
            if block.kind not in ("item", "paragraph") or _NOT_ABOUT_CODE.search(heading):
                continue
            if "readme" in inventory.from_top(path).lower() and not re.search(
                r"(?i)contribut|style|convention", heading
            ):
                continue
            sentences = prose.sentences(block.plain)
            for at, sentence in enumerate(sentences):
                if _RULE.search(sentence) and _ABOUT_CODE.search(sentence) and not sentence.endswith(":"):
                    # A rule often needs the sentence before it, and a terse one the sentence after.
                    text = " ".join(sentences[max(at - 1, 0) : at + 1 + (len(sentence) < 50)])
                    if 25 < len(text) < 400:
                        found.append(Quote(text, path, block.start, block.end))
                    break
    firm = sorted(found, key=lambda rule: not re.search(r"(?i)\b(?:must|never|always|do not|don't)\b", rule.text))
    return [rule for rule in found if rule in firm[:MAX_RULES]]


def _settings(source: str) -> list[ManifestValue]:
    first: dict[str, ManifestValue] = {}
    for setting in ManifestText(source).stated(_NOTABLE_SETTING):
        first.setdefault(setting.name, setting)
    return list(first.values())[:4]
