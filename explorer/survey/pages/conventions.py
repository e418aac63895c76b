"""Conventions and patterns: how to build and test, and the habits that the code and its history show."""

import re
from collections import Counter, defaultdict
from functools import partial

from dashboard.text import count
from explorer.survey.code.roles import Role
from explorer.survey.docs import commands, frameworks, guidelines, prose, tooling
from explorer.survey.pages import code_habits, commit_habits, front
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cited_quote
from explorer.survey.pages.markup import cite, code, listed, text
from explorer.survey.pages.unread import not_read
from pages.standard_pages import CONVENTIONS

_TEST_NAME = re.compile(r"^(test[_-]).*(\.\w+)$|((?:[._-](?:test|spec|unittest)|Tests?|IT)\.\w+)$")


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    """A section without evidence is left out. That none was recognised would not show that there is none."""
    inventory = analysis.inventory
    builder = PageBuilder(inventory.name, CONVENTIONS)
    found = commands.commands(inventory)
    firsts = [known[0] for known in found.values() if known]
    at_hand = [one for one in firsts if len(one.text) <= 40 and not one.origin.endswith("/")]  # needs no other folder
    how = "".join(f" {command.task}: {code(command.text)}." for command in at_hand)
    builder.paragraph(
        f"How to build, test and lint {text(inventory.name)}, and the habits of its code and commits.{how}"
    )
    for title, section in (
        ("Build, test and lint", partial(_commands, by_task=found)),
        ("Written rules", _rules),
        ("Formatting and static checks", _tools),
        ("Tests", _tests),
        ("Naming and recurring shapes", code_habits.naming),
        ("Error handling", code_habits.errors),
        ("Commits", commit_habits.commits),
        ("Not read", _gaps),
    ):
        with builder.section(title):
            section(builder, analysis)
    return [builder]


def _gaps(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    inventory = analysis.inventory
    builder.paragraph(not_read(inventory, guidelines.guides(inventory)))
    unparsed = Counter(source.language.name for source in inventory.sources.values() if not source.language.reader)
    if names := [name for name, files in unparsed.most_common() if files >= len(inventory.sources) / 10]:
        builder.paragraph(f"Code in {listed(names)} is not parsed, so its names and errors are not described.")


def _commands(builder: PageBuilder, analysis: RepoAnalysis, by_task: dict[str, list[commands.Command]]) -> None:
    if needed := front.toolchain(analysis.inventory):
        builder.claim(f"**Toolchain:** {listed(needed)}", 0.85)
    for task, found in by_task.items():
        if found:
            builder.bullet(f"**{task}**")
        for rank, command in enumerate(found):
            runs = f" runs {code(prose.shorten(command.runs, 110))}" if command.runs else ""
            origin = f" ({text(command.origin)})" if command.origin else ""
            line_text = f"{code(command.text)}{runs}{origin} {cite(command.path, command.line)}"
            builder.bullet(line_text, 1)
            builder.fact(f"to {task.lower()}, use {line_text}", 0.95 - rank / 8)


def _rules(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    for rule in guidelines.written_rules(analysis.inventory):
        builder.claim(cited_quote(rule), 0.7, "a rule for contributors")


def _tools(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    for tool in tooling.tools(analysis.inventory):
        settings = listed(code(f"{setting.name} = {setting.value}") for setting in tool.settings)
        line = f"**{text(tool.name)}**{f' with {settings}' if settings else ''} {cite(tool.path, tool.line)}"
        builder.claim(line, 0.6, "style is checked by")


def _tests(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    inventory = analysis.inventory
    tests = [
        path
        for path in inventory.languages
        if inventory.roles[path] is Role.TEST and inventory.snapshot.files[path].size > 20
    ]
    by_pattern = defaultdict(list)
    for path in tests:
        if match := _TEST_NAME.search(path.rpartition("/")[2]):
            by_pattern[f"*{match[3]}" if match[3] else f"{match[1]}*{match[2]}"].append(path)
    pattern, named = max(by_pattern.items(), key=lambda item: len(item[1]), default=("", []))
    if len(named) < len(tests) / 5:
        pattern, named = "", tests
    if named:
        home_of = {folder: _test_home(analysis, folder) for folder in {path.rpartition("/")[0] for path in named}}
        homes = Counter(home_of[path.rpartition("/")[0]] for path in named)
        home, files = homes.most_common(1)[0]
        example = next(path for path in named if home_of[path.rpartition("/")[0]] == home)
        if pattern:
            share = f"all {files:,}" if files == len(named) > 1 else f"{files:,} of {len(named):,}"
            counted = f"Test files are named {code(pattern)}, and {share} stand"
        else:
            counted = f"{count(files, 'test file')} {'stands' if files == 1 else 'stand'}"
        builder.claim(f"{counted} {home}, such as {cite(example)}", 0.75)
        sampled, found = frameworks.frameworks(inventory, named)
        for name, files, path, line in found:
            builder.claim(
                f"Tests use {name}: {files} of {count(sampled, 'file')} sampled, such as {cite(path, line)}", 0.65
            )
    inline = [source for source in inventory.sources.values() if source.outline.tests]
    if inline:
        where = cite(inline[0].path, inline[0].outline.tests)
        builder.claim(
            f"Unit tests stand in the file that they test: {count(len(inline), 'file')}, such as {where}", 0.75
        )


def _test_home(analysis: RepoAnalysis, folder: str) -> str:
    parts = folder.split("/")
    top = analysis.inventory.top.split("/") if analysis.inventory.top else []
    for depth in range(len(top) + 1, len(parts) + 1):
        if analysis.inventory.classifier.of_folder("/".join(parts[:depth])) is Role.TEST:
            if parts[: depth - 1] == top:
                return f"under {code('/'.join(parts[:depth]) + '/')}"
            name = "/".join(parts[depth - 2 : depth]) if parts[depth - 2] == "src" else parts[depth - 1]
            return f"under a package's own {code(name + '/')}"
    return "beside the code that they test"
