"""Conventions and patterns: how to build and test, and the habits that the code and its history show."""

import re
from collections import Counter, defaultdict

from dashboard.text import count
from explorer.survey.code.graph import Definition
from explorer.survey.code.ranking import is_error
from explorer.survey.code.roles import Role
from explorer.survey.docs import commands, prose, tooling
from explorer.survey.history.commits import RecentCommit
from explorer.survey.pages import symbols
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cited_quote
from explorer.survey.pages.markup import cite, cite_commit, code, listed, quoted, text
from pages.standard_pages import CONVENTIONS

_CASES = {
    "snake_case": re.compile(r"[a-z][a-z0-9]*(?:_+[a-z0-9]+)+"),
    "camelCase": re.compile(r"[a-z][a-z0-9]*(?:[A-Z][a-z0-9]*)+"),
    "PascalCase": re.compile(r"[A-Z]+[a-z0-9]+(?:[A-Z][a-z0-9]*)*"),
    "kebab-case": re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)+"),
}
_TEST_NAME = re.compile(r"^(test[_-]).*(\.\w+)$|((?:[._-](?:test|spec|unittest)|Tests?|IT)\.\w+)$")
_COMMIT_TYPES = "feat|fix|docs|chore|refactor|test|perf|build|ci|style|types"
_SUBJECT_STYLES = {
    "follow Conventional Commits, `type(scope): summary`": rf"(?:{_COMMIT_TYPES})(?:\(.+\))?!?: ",
    "start with the area they touch, `area: summary`": r"(?!(?:feat|fix|chore|refactor)\b)[\w/,. -]{2,30}: ",
    "start with a ticket or tag": r"\[[^\]]+\]|[A-Z]{2,}-\d+",
    "are a plain sentence that starts with a capital": r"[A-Z][a-z]+ [^:]*$",
    "are a plain phrase in lower case": r"[a-z]+ [^:]*$",
    "end with the number of their pull request": r".*\(#\d+\)$",
}  # fmt: skip
#: How many commits the habits are taken from: the most that the history can fill. A shorter one is counted exactly.
_WINDOWS = (200, 100, 50)


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    builder = PageBuilder(analysis.inventory.name, CONVENTIONS)
    sections = (
        ("Build, test and lint", _commands, "No guide, task runner, CI file or manifest gives a command."),
        ("Written rules", _rules, "No contributing guide states rules for code."),
        ("Formatting and static checks", _tools, "No formatter or linter configuration was found."),
        ("Tests", _tests, "No test files were found."),
        ("Naming and recurring shapes", _naming, "There are too few definitions to show a habit."),
        ("Error handling", _errors, "No error type or habit was found in the parsed code."),
        ("Commits", _commits, "There are too few commits to show a habit."),
    )
    for title, section, otherwise in sections:
        builder.heading(title)
        before = builder.length
        section(builder, analysis)
        if builder.length == before:
            builder.paragraph(otherwise)
    return [builder]


def _commands(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    needed: dict[str, str] = {}
    for package in analysis.inventory.packages:
        for name, version, line in package.toolchain:
            needed.setdefault(name, f"{text(name)} {code(version)} {cite(package.manifest, line)}")
    if needed:
        builder.claim(f"**Toolchain:** {listed(needed.values())}", 0.85)
    for task, found in commands.commands(analysis.inventory).items():
        if found:
            builder.bullet(f"**{task}**")
        for rank, command in enumerate(found):
            runs = f" runs {code(prose.shorten(command.runs, 110))}" if command.runs else ""
            origin = f" ({text(command.origin)})" if command.origin else ""
            line_text = f"{code(command.text)}{runs}{origin} {cite(command.path, command.line)}"
            builder.bullet(line_text, 1)
            builder.fact(f"to {task.lower()}, use {line_text}", 0.95 - rank / 8)


def _rules(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    for rule in tooling.written_rules(analysis.inventory):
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
        sampled, found = tooling.frameworks(inventory, named)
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


def _naming(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    by_language: dict[str, list[Definition]] = defaultdict(list)
    for path, source in analysis.inventory.sources.items():
        by_language[source.language.name] += analysis.graph.defined[path].values()
    for language, found in sorted(by_language.items(), key=lambda item: -len(item[1]))[:3]:
        types = [(one.symbol.name, one) for one in found if one.symbol.is_type]
        functions = [(one.symbol.name, one) for one in found if not one.symbol.is_type]
        functions += [(member, one) for one in found for member in one.symbol.members[:5]]
        habits = [habit for habit in (_case("types", types), _case("functions", functions)) if habit]
        if habits and language != "Go":  # there, case is the language's mark of what is exported
            builder.claim(f"**{language}:** {'; '.join(habits)}", 0.55, "naming")
    definitions = analysis.graph.definitions()
    public = [one for one in definitions if one.symbol.public]
    documented = [one for one in public if one.symbol.doc]
    if len(public) >= 10 and documented:
        share = f"{len(documented):,} of {len(public):,} public types and functions have a doc comment"
        builder.claim(f"{share}, such as {cite(documented[0].path, documented[0].symbol.doc_line)}", 0.4)
    families = defaultdict(list)
    for one in definitions:
        if (
            one.symbol.is_type
            and not is_error(one)
            and (suffix := re.search(r"(?<=[a-z])[A-Z][a-z]{2,}$|_t$", one.symbol.name))
        ):
            families[f"*{suffix[0]}"].append(one)
        elif (
            not one.symbol.is_type
            and one.symbol.public
            and (prefix := re.match(r"[a-z]+_+(?=[a-z])|[A-Za-z][a-z]+(?=[A-Z])", one.symbol.name))
        ):
            families[f"{prefix[0]}*"].append(one)
    for shape, members in sorted(families.items(), key=lambda item: -len(item[1]) * (2 if item[0][0] == "*" else 1))[
        :3
    ]:
        if len(members) >= 5:
            best = max(members, key=analysis.ranking.score)
            noun = "types" if best.symbol.is_type else "functions"
            line = f"{len(members):,} {noun} are named {code(shape)}"
            builder.claim(f"{line}, such as {code(best.symbol.name)} {symbols.place(best)}", 0.4)
    for base in sorted(
        (one for one in definitions if len(one.subtypes) >= 5 and not is_error(one)), key=lambda one: -len(one.subtypes)
    )[:4]:
        model = sorted(
            base.subtypes, key=lambda subtype: (not subtype.symbol.doc, subtype.symbol.end - subtype.symbol.line)
        )
        example = model[min(len(model) // 4, 20)]
        line = f"{len(base.subtypes):,} types build on {code(base.symbol.name)} {symbols.place(base)}"
        builder.claim(f"{line}. A short one to copy from is {code(example.symbol.name)} {symbols.place(example)}", 0.6)


def _case(noun: str, named: list[tuple[str, Definition]]) -> str:
    """The usual case of these names. One lower-case word fits several, and so has no vote."""
    votes = {case: [pair for pair in named if pattern.fullmatch(pair[0])] for case, pattern in _CASES.items()}
    total = sum(map(len, votes.values()))
    case, found = max(votes.items(), key=lambda item: len(item[1]))
    if len(found) < 3:
        return ""
    name, owner = next((pair for pair in found if pair[0] == pair[1].symbol.name), found[0])
    where = symbols.place(owner) if name == owner.symbol.name else cite(owner.path, owner.symbol.line, owner.symbol.end)
    mostly = "" if len(found) > total * 0.9 else "most often "
    return f"{noun} are {mostly}{case} ({len(found):,} of {total:,}, such as {code(name)} {where})"


def _errors(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    own = [one for one in analysis.graph.definitions() if is_error(one)]
    own.sort(key=lambda one: (-len(one.subtypes) * 3 - len(one.users), not one.symbol.doc))
    if own:
        builder.bullet(f"The code defines {count(len(own), 'error type')}{'. The most used' if len(own) > 4 else ''}:")
    for one in own[:4]:
        builder.bullet(symbols.brief(analysis, one), 1)
        builder.fact(f"an error type of its own is {symbols.brief(analysis, one)}", 0.5)
    for field in ("raises", "idioms"):
        times: Counter[str] = Counter()
        shown: dict[str, tuple[int, str, int]] = {}
        for source in analysis.inventory.sources.values():
            for name, number, line in getattr(source.outline, field):
                times[name] += number
                shown[name] = max(shown.get(name, (0, "", 0)), (number, source.path, line))
        common = [(name, number, cite(*shown[name][1:])) for name, number in times.most_common(5)]
        if field == "raises" and common:
            raised = listed(
                f"{code(name)} ({count(number, 'time')}, as at {where})" for name, number, where in common[:3]
            )
            builder.claim(f"The code most often raises {raised}", 0.55, "error handling")
        for name, number, where in common if field == "idioms" else ():
            if number >= 3:
                builder.claim(f"The code {name} in {number:,} places, as at {where}", 0.5, "error handling")


def _commits(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    """Worded so that few commits change it, since a followed repo's page is written again each time that one does."""
    recent = analysis.history.recent
    recent = recent[: next((size for size in _WINDOWS if size <= len(recent)), None)]
    if len(recent) < 5:
        return
    is_exact = len(recent) not in _WINDOWS

    def habit(matching: list[RecentCommit], phrase: str, share: float, *, show: bool = False) -> None:
        if len(matching) >= len(recent) * share:
            example = _example([change for change in matching if 25 < len(change.subject) < 75] or matching)
            amount = len(matching) if is_exact else _roughly(len(matching), len(recent))
            words = f"{quoted(example.subject)} " if show else ""
            line = f"{amount} of the last {len(recent)} {phrase}, such as {words}{cite_commit(example.short)}"
            builder.claim(line, 0.65, "commit style")

    for phrase, pattern in _SUBJECT_STYLES.items():
        habit([one for one in recent if re.match(pattern, one.subject)], f"subjects {phrase}", 0.3, show=True)
    habit([one for one in recent if one.has_body], "commits explain themselves in a body", 0.25)
    habit([one for one in recent if one.signed_off], "commits are signed off", 0.5)
    inventory = analysis.inventory
    coding = [one for one in recent if any(path in inventory.sources for path in one.paths)]
    for phrase, belongs in (
        ("tests", lambda path: inventory.roles.get(path) is Role.TEST),
        ("the changelog", lambda path: re.match(r"(?i)\.?change|history|news", inventory.from_top(path))),
    ):
        both = [one for one in coding if any(map(belongs, one.paths))]
        if len(both) >= max(len(coding) / 4, 3):
            line = f"{len(both)} of the last {len(coding)} commits to the code also change {phrase}"
            if not is_exact:
                among = f"the commits to the code among the last {len(recent)}"
                line = f"{_roughly(len(both), len(coding))} of {among} also change {phrase}"
            builder.claim(f"{line}, such as {cite_commit(_example(both).short)}", 0.6, "commit style")


def _roughly(part: int, whole: int) -> str:
    percent = round(10 * part / whole) * 10
    return "All" if part == whole else "Nearly all" if percent == 100 else f"About {percent}%"


def _example(commits: list[RecentCommit]) -> RecentCommit:
    """The lowest hash stays while commits come and go, where the newest or the oldest would not."""
    return min(commits, key=lambda commit: commit.short)
