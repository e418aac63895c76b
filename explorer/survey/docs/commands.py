"""The commands that set up, build, test and lint a repo: from its guides, its task runners and its CI."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dashboard.git.snapshot.masking import mask_given
from explorer.survey.code.inventory import Inventory
from explorer.survey.manifests.package import ManifestText

TASKS = ("Set up", "Build", "Test", "Lint and format", "Run")
PER_TASK = 4
_TASK_WORDS = [
    (task, re.compile(rf"(?<![a-z])(?:{words})(?![a-z])"))
    for task, words in (
        ("Lint and format", r"lint|fmt|format|clippy|ruff|flake8|mypy|black|eslint|prettier|rubocop|vet|spotless"
         r"|checkstyle|typecheck|tsc|pre-commit|standardrb|phpcs|phpcbf|phpstan|psalm|pint"
         r"|ktlint\w*|detekt|swiftlint|swiftformat|biome"),
        ("Set up", r"(?:npm|pnpm|yarn|bun|bundle|poetry|uv|pdm|composer) (?:i|install|ci|sync)|pip3? install.* -[er]"
         r"|restore|mod download|bootstrap|setup$|^make (?:init|install|deps)$"),
        ("Test", r"tests?|pytest|tox|nox|rspec|spec|jest|vitest|mocha|ctest|nextest|verify|unittest|make check"
         r"|gradlew? (?:clean )?check|phpunit|pest"),
        ("Build", r"build|compile|cmake|configure|autogen|package(?!\.)|assemble|(?:mvnw?|gradlew?) .*install"
        r"|^make$|^make -j"),
        ("Run", r"dev|start|serve|runserver|(?:cargo|dotnet) run|go run [.\w]|compose up"),
    )
]  # fmt: skip
_PROGRAM = re.compile(
    r"(?:[A-Z_]+=\S+ )*(?:\./[\w./-]+|(?:scripts?|bin)/[\w.-]+|npm|npx|pnpm|yarn|bun|deno|make|just|task"
    r"|cargo|go|mvn|gradle"
    r"|dotnet|cmake|ctest|meson|bazel|bundle|rake|rspec|rubocop|python3?|pip3?|pytest|tox|nox|uv|poetry|pdm|hatch|ruff"
    r"|mypy|flake8|black|pre-commit|golangci-lint|composer|mix|swift|docker compose|sh"
    r"|php artisan|vendor/bin/\w+|swiftlint|swiftformat|xcodebuild"
    r"|mkdir -p build &&|\(cd \w+ &&)(?: |$)"
)
_ABOUT_WORKING = re.compile(r"(?i)build|test|develop|contribut|lint|compil|set ?up|hacking|from source|format")
_STANDARD = {
    "Cargo": {"Build": "cargo build", "Test": "cargo test"},
    "Go": {"Build": "go build ./...", "Test": "go test ./..."},
    "Maven": {"Build": "mvn package", "Test": "mvn test"},
    "Gradle": {"Build": "gradle build", "Test": "gradle test"},
    ".NET": {"Build": "dotnet build", "Test": "dotnet test"},
    "CMake": {"Build": "cmake -B build && cmake --build build"},
    "Meson": {"Build": "meson setup build && meson compile -C build"},
    "Composer": {"Set up": "composer install"},
    "SwiftPM": {"Build": "swift build", "Test": "swift test"},
    "Bundler": {"Set up": "bundle install"},
}


class Command(NamedTuple):
    task: str
    text: str
    origin: str  # a phrase: "in CI", or what a script runs
    path: str
    line: int
    runs: str = ""


def commands(inventory: Inventory) -> dict[str, list[Command]]:
    found: dict[str, list[Command]] = {task: [] for task in TASKS}
    for source in (_from_runners, _from_guides, _from_ci):
        taken = dict.fromkeys(TASKS, 0)
        for command in source(inventory):
            known = found.get(command.task)
            if known is None or len(known) >= PER_TASK or taken[command.task] >= 3 - (source is _from_ci):
                continue
            if not any(_gist(command.text) == _gist(other.text) for other in known):
                known.append(command._replace(text=mask_given(command.text), runs=mask_given(command.runs)))
                taken[command.task] += 1
    for package in inventory.packages:
        for task, text in _STANDARD.get(package.tool, {}).items():
            if not found[task]:
                origin = f"the usual command for {package.tool}{f', in {package.folder}/' * bool(package.folder)}"
                program, _, arguments = text.partition(" ")
                program = f"./{program}w" if inventory.named(f"{program}w", package.folder) else program
                found[task].append(Command(task, f"{program} {arguments}", origin, package.manifest, package.line))
    return found


def workflows(inventory: Inventory) -> list[str]:
    """CI files, with those most likely to gate a change first."""
    paths = [
        *inventory.near_top(r".*\.ya?ml", ".github/workflows", ".circleci", ".buildkite"),
        *inventory.near_top(r"\.(?:gitlab-ci|travis)\.yml|azure-pipelines\.yml|\.?appveyor\.yml", ""),
    ]
    paths = [path for path in paths if not re.search(r"(?i)release|publish|deploy|stale|label|docs|fuzz|bench", path)]
    return sorted(paths, key=lambda path: not re.search(r"(?i)/(?:ci|tests?|build|main)\b", path))[:8]


def _task(text: str) -> str:
    return next((task for task, words in _TASK_WORDS if words.search(text.lower())), "")


def _gist(text: str) -> list[str]:
    return [word for word in text.removeprefix("./").split() if not word.startswith("-") and word != "run"]


def _from_runners(inventory: Inventory) -> Iterator[Command]:
    locks = {"pnpm-lock.yaml": "pnpm", "pnpm-workspace.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}
    beside = {path.rpartition("/")[2] for path in inventory.folders.get(inventory.top, ())}
    manager = next((name for lock, name in locks.items() if lock in beside | inventory.snapshot.names_above), "npm")
    at_top = f"in {inventory.top}/" if inventory.top else ""
    with_scripts = [package for package in inventory.packages if package.scripts]
    for package in [package for package in with_scripts if package.at_top] or with_scripts[:2]:
        runner = manager if package.tool == "npm" else "composer"
        origin = f"in {package.folder}/" if package.folder else ""
        for name, runs, line in sorted(package.scripts, key=lambda script: len(script.name)):
            if not name.startswith(("pre", "post")) and "licens" not in name:
                task = "Lint and format" if name == "check" else _task(name)
                yield Command(task, f"{runner} run {name}", origin, package.manifest, line, runs)
    for pattern, runner, target in (
        (r"(?:gnu)?makefile", "make", r"^([a-z][\w-]*) *:(?!=).*(?:\n\t@?(.+))?"),
        (r"\.?justfile", "just", r"^([a-z][\w-]*)[^:\n]*:(?!=).*(?:\n[ \t]+@?(.+))?"),
        (r"rakefile", "rake", r"(?:^task|Task\.new)[ (]+:?(\w+)"),
        (r"noxfile\.py", "nox -s", r"^@nox\.session.*\ndef (\w+)"),
    ):
        for path in inventory.near_top(pattern, ""):
            for name, runs, line in sorted(
                ManifestText(inventory.text(path)).stated(target), key=lambda one: len(one.name)
            ):
                yield Command(_task(name) or _task(f"{runner} {name}"), f"{runner} {name}", at_top, path, line, runs)
    for path in inventory.near_top(r"tox\.ini", ""):
        for runs, _, line in ManifestText(inventory.text(path)).stated(r"^commands *=\s*(.+)")[:1]:
            yield Command("Test", "tox", at_top, path, line, runs)
    images = map(inventory.text, inventory.near_top(r".*dockerfile.*", "", "docker"))
    starts = [line for image in images for line in re.findall(r"(?m)^(?:CMD|ENTRYPOINT) .*", image)]
    for path in inventory.near_top(
        r"(?:setup|bootstrap|build|test|lint|format)(?:\.sh|\.ps1)?", "", "script", "scripts"
    ):
        is_entry_point = any(path.rpartition("/")[2] in line for line in starts)
        if inventory.snapshot.files[path].size and not is_entry_point:
            yield Command(_task(path.rpartition("/")[2].partition(".")[0]), f"./{path}", "", path, 1)


def _from_guides(inventory: Inventory) -> Iterator[Command]:
    for path in inventory.guides("contributing|develop(?:ment|ing)|hacking|building|testing|readme"):
        readme = "readme" in inventory.from_top(path).lower()
        for block in inventory.document(path):
            if block.kind == "heading" or (readme and not _ABOUT_WORKING.search(" ".join(block.trail[-2:]))):
                continue
            lines = [block.text] if block.kind == "code" else re.findall(r"`([^`]+ [^`]+)`", block.text)
            for line in lines:
                line = re.sub(r"^[$%>] +|\s+#.*", "", line)
                if _is_command(line):
                    yield Command(_task(line), line, "", path, block.start)


def _from_ci(inventory: Inventory) -> Iterator[Command]:
    for path in workflows(inventory):
        for number, line in enumerate(inventory.text(path).split("\n")[:1000], 1):
            line = re.sub(r"^\s*(?:- )?(?:(?:run|script|command): *)?", "", line)
            line = re.sub(r"""^(["'])(.*)\1$""", r"\2", " ".join(line.partition(" #")[0].split()))
            if _is_command(line) and _task(line) != "Run":
                yield Command(_task(line), line, "in CI", path, number)


def _is_command(line: str) -> bool:
    installs_a_tool = re.search(r"(?:cargo|go|gem) install|install (?:-g|--global)|pip3? install (?!.*-[er] )", line)
    return bool(_PROGRAM.match(line)) and len(line) < 140 and not (installs_a_tool or re.search(r"\$|\\$|<\w", line))
