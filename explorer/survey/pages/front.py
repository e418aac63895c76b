"""The top of the Component map: what the repo is, its stack, how to run it, and where to go for what."""

import math
import re
from collections import Counter
from itertools import groupby

from dashboard.git.snapshot.masking import mask_given
from dashboard.text import count
from explorer.survey.code.inventory import Inventory
from explorer.survey.docs import commands, prose
from explorer.survey.manifests.stack import FRAMEWORKS, Technology, stack
from explorer.survey.pages import caveats, topics
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cited_quote
from explorer.survey.pages.component_entries import rounded_lines
from explorer.survey.pages.markup import cite, code, listed, mention, text
from pages.standard_pages import COMPONENTS, STANDARD_PAGES

_GUIDES = r"(?:install(?:ation)?|getting.started|quick.?start|develop(?:ment|ing)|deploy(?:ment)?)\.(?:md|rst|adoc)"
_INSTALLS = re.compile(
    r"(?:[$%>] +)?((?:pip3?|pipx|uv tool|npm|pnpm|yarn|bun|cargo|go|gem|brew|composer|dotnet) "
    r"(?:install|i|add|get|require|create)\b.*|docker run .*)"
)


def write(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    inventory = analysis.inventory
    technologies = stack(inventory.packages)
    languages = _languages(analysis)
    made_of = languages[:2] + [one.name for one in technologies if one.group == FRAMEWORKS][:2]
    subject = text(inventory.name) + f" ({', '.join(made_of)})" * bool(made_of)
    builder.paragraph(f"What {subject} is, how to run it and where things are.")
    _purpose(builder, analysis)
    if inventory.top:
        builder.paragraph(f"These pages cover only {code(inventory.top + '/')}, and the commits that touch it.")
    builder.paragraph(caveats.cut_short(inventory) if inventory.sources else "")
    with builder.section("Stack"):
        if languages:
            lines = sum(source.outline.lines for source in inventory.sources.values())
            size = f"{rounded_lines(lines)} of {listed(languages)} in {count(len(inventory.sources), 'file')}"
            builder.bullet(f"**Code:** {size}, leaving out tests")
        _stack(builder, inventory, technologies)
    with builder.section("How to run it"):
        _running(builder, inventory)
    builder.heading("Where to go for what")
    _pages(builder, analysis)


def toolchain(inventory: Inventory) -> list[str]:
    """The version of each tool that the topmost manifest to name one asks for."""
    needed: dict[str, str] = {}
    for package in inventory.packages:
        where = f" for {code(package.folder + '/')}" * (not package.at_top)
        for name, version, line in package.toolchain:
            needed.setdefault(name, f"{text(name)} {code(version)}{where} {cite(package.manifest, line)}")
    return list(needed.values())


def _languages(analysis: RepoAnalysis) -> list[str]:
    lines: Counter[str] = Counter()
    for path, language, outline in analysis.inventory.sources.values():
        lines[language.name] += math.ceil(outline.lines * analysis.components.prominence[path])
    return [name for name, size in lines.most_common(4) if size and size >= lines.total() / 20]


def _purpose(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    inventory = analysis.inventory
    for quote in analysis.purposes.repo:
        builder.paragraph(f"> {cited_quote(quote)}")
        builder.fact(f"the project describes itself as {cited_quote(quote)}", 1)
    if analysis.purposes.repo:
        return
    if readmes := [*filter(None, [inventory.readme(inventory.top)]), *inventory.near_top(r"readme\b.*", "")]:
        builder.paragraph(f"The survey could not pick out a description from {code(readmes[0])}.")
    elif inventory.packages or inventory.notes or inventory.snapshot.left_out:
        builder.paragraph(f"The survey found no description of this {inventory.noun} in what it read.")
    else:
        builder.paragraph(f"No README or manifest says what this {inventory.noun} is for, of those the survey knows.")


def _stack(builder: PageBuilder, inventory: Inventory, technologies: list[Technology]) -> None:
    for group, members in groupby(technologies, key=lambda one: one.group):
        named = listed((f"{one.name} {cite(one.manifest, one.line)}" for one in members), 5)
        builder.claim(f"**{group}:** {named}", 0.85, "the stack")
    if needed := toolchain(inventory):
        builder.bullet(f"**Toolchain:** {listed(needed, 4)}")
    if root := next((package for package in inventory.packages if package.workspace_line), None):
        builder.bullet(f"**Layout:** one {root.tool} workspace {cite(root.manifest, root.workspace_line)}")
    builder.paragraph(
        "These are the well-known names among its declared dependencies. It may use more." * bool(technologies)
    )


def _running(builder: PageBuilder, inventory: Inventory) -> None:
    if readme := inventory.readme(inventory.top):
        for block in inventory.document(readme):
            found = _INSTALLS.fullmatch(block.text.strip()) if block.kind == "code" else None
            if found and inventory.name.lower() in found[1].lower() and not found[1].endswith("\\"):
                command = prose.shorten(mask_given(found[1]), 160)
                builder.bullet(f"**Get it:** {code(command)} {cite(readme, block.start)}")
                break
    known = commands.commands(inventory)
    for task in ("Set up", "Run" if known["Run"] else "Build", "Test"):
        if shown := known[task][:2]:
            builder.bullet(f"**{task}:** {'; '.join(map(_command, shown))}")
    containers = inventory.near_top(r"(?:docker-)?compose\.ya?ml|dockerfile", "", "docker")
    if containers := [path for path in containers if inventory.snapshot.files[path].size]:
        builder.bullet(f"**In a container:** {listed(map(cite, containers))}")
    guides = inventory.near_top(_GUIDES, "", "docs", "doc", "dev/docs", ".github")
    if guides := [path for path in guides if inventory.snapshot.files[path].size]:
        builder.bullet(f"**Guides:** {listed(map(cite, guides[:3]))}")


def _command(command: commands.Command) -> str:
    origin = f" ({text(command.origin)})" if command.origin else ""
    return f"{code(command.text)}{origin} {cite(command.path, command.line)}"


def _pages(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    for topic in sorted(topics.GIVES, key=lambda topic: topic in STANDARD_PAGES):
        written = [page for page in analysis.written if page.topic is topic]
        shown = [page for page in written if not page.part] or written
        if shown and topic is not COMPONENTS:
            builder.bullet(f"{topics.GIVES[topic]}: {listed((mention(page.name) for page in shown), 5)}")
