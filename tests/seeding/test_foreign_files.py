"""Folders written for Obsidian, MkDocs, Docusaurus and GitHub's wikis."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from dashboard.problems import Problem
from pages.seeding import capturing
from pages.seeding.formats import building, links, markdown_files, reading
from pages.seeding.formats.markdown_files import MarkdownFiles
from pages.seeding.forms import uploaded_pages
from pages.seeding.seeder import SeedOptions

SITE = {
    "index.md": "# Home",
    "Radiators.md": "# Radiators\n\n## Valves",
    "Getting-Started.md": "Plug it in.",
    "Upkeep/Pressure.md": "---\naliases: [Bar]\n---\nKeep it near 1.5 bar.",
    "guide/README.md": "# User guide",
    "guide/01-wiring.mdx": "---\ntitle: Wiring\nslug: /cables\n---\nRed goes to plus.",
    "a/Twin.md": "One",
    "b/Twin.md": "Two",
}


def source_of(files):
    return markdown_files.read(MarkdownFiles("docs", {path: text.encode() for path, text in files.items()}))


def read(files):
    """The pages by path, and the notes. In the texts, a link has its target's name in place of the id."""
    source = source_of(files)
    template = building.build(reading.check(source), {})
    names = {page.id: page.name for page in template.pages} | {i: f"{p[-1]}/" for i, p in template.folder_ids.items()}
    texts = {"/".join(page.path): links.renamed(page.text, names) for page in template.pages}
    return texts, "\n".join(source.notes)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("[[Radiators]]", "[[page:Radiators]]"),
        ("[[radiators.md]]", "[[page:Radiators|radiators.md]]"),
        ("[[Upkeep/Pressure|the *gauge*]]", "[[page:Pressure|the gauge]]"),
        ("[[Pressure]] [[Bar]]", "[[page:Pressure]] [[page:Pressure|Bar]]"),
        ("[[Radiators#Valves]]", "[[page:Radiators|Radiators > Valves]]"),
        ("![[Radiators#^a1]]", "[[page:Radiators]]"),
        ("[[#Next steps]]", "[Next steps](#next-steps)"),
        ("[[Getting Started]]", "[[page:Getting-Started|Getting Started]]"),
        ("[[begin here|Getting Started]]", "[[page:Getting-Started|begin here]]"),
        ("[[the site|https://x.test/]]", "[the site](<https://x.test/>)"),
        ("[begin](Getting-Started)", "[[page:Getting-Started|begin]]"),
        ("> [two\n> lines](../Radiators.md 'Title')", "> [[page:Radiators|two lines]]"),
        ("[![badge](https://x.test/b.svg)](../Radiators.md)", "[[page:Radiators|badge]]"),
        ("[a][R] [r][] [r]\n\n[r]: ../index.md", "[[page:Home|a]] [[page:Home|r]] [[page:Home|r]]\n\n[r]: ../index.md"),
        ("[a](./) [b](../) [c](../Upkeep/)", "[[page:User guide|a]] [[page:Home|b]] [[page:Upkeep/|c]]"),
        ("[a](../wiring/) [b](01-wiring.html#x)", "[[page:Wiring|a]] [[page:Wiring|b]]"),
        ("[a](/docs/guide/wiring) [b](/docs/cables)", "[[page:Wiring|a]] [[page:Wiring|b]]"),
        ('<a href="01-wiring.mdx">wires</a>', "[[page:Wiring|wires]]"),
        ("| a |\n|---|\n| [[Radiators\\|hot]] |", "| a |\n|---|\n| [[page:Radiators\\|hot]] |"),
        ("| a |\n|---|\n| [hot](../Radiators.md) |", "| a |\n|---|\n| [[page:Radiators\\|hot]] |"),
    ],
)
def test_a_link_leads_to_its_page_however_it_is_spelled(written, expected):
    texts, notes = read(SITE | {"guide/here.md": written})
    assert texts["guide/here"] == expected
    assert "cannot be kept" not in notes


@pytest.mark.parametrize(
    "text",
    [
        "`[[Radiators]]` and `a\n[b](Radiators.md)` and \\[[Radiators]]",
        "- ```sh\n  [[Radiators]]\n  ```",
        "Run:\n\n    [[Radiators]] && [[ -f x ]]",
        "[web](https://x.test/Radiators.md), [mail](mailto:a@x.test), [top](#top), [Radiators] and a[0][1]",
    ],
)
def test_code_and_what_is_no_link_to_a_file_stay(text):
    texts, notes = read(SITE | {"here.md": text})
    assert texts["here"] == text and "cannot be kept" not in notes


def test_a_link_that_cannot_be_kept_stays_and_is_listed():
    text = "[[Missing]] [[Twin]] ![[a.png]] ![b](b.png) [c](../out/Pressure.md) [d][d]\n\n[d]: gone.md"
    text += "\n\n!!! note\n\n    [e](index.md)"
    texts, notes = read(SITE | {"here.md": text})
    assert texts["here"] == text
    assert "here.md: [[Missing]], [[Twin]], ![[a.png]], b.png, ../out/Pressure.md, gone.md, index.md (indented" in notes


def test_only_in_a_github_wiki_the_label_comes_first():
    files = {"A.md": "a", "B.md": "b", "here.md": "[[A|B]]"}
    assert read(files)[0]["here"] == "[[page:A|B]]"
    assert read(files | {"_Sidebar.md": "s"})[0]["here"] == "[[page:B|A]]"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("# Wiring the pump\n\n# More", "Wiring the pump"),
        ("Wiring\n======", "Wiring"),
        ("---\nsidebar_position: 2\n---\n<!-- draft -->\n# The `pump` *wiring* ![ok](x.svg) {#w}", "The pump wiring"),
        ("[![A badge](b.svg)](https://x.test/)\n\n# Wiring", "Wiring"),
        ("It hums.\n\n# Reset", "01-file"),
        ("# <% tp.file.title %>", "01-file"),
        ("---\ntitle: Title\n---\n# Heading", "Title"),
        ("---\ntitle: |\n  Two\n  lines\n---\n", "Two lines"),
        ("Intro\n\n# Step one\n\n# Step two", "01-file"),
        ("```sh\n# comment\n```\n## Part", "01-file"),
        ("# {{title}}", "01-file"),
    ],
)
def test_a_page_is_named_by_its_title_or_heading_or_file(text, name):
    assert list(read({"01-file.md": text})[0]) == [name]


def test_names_that_clash_keep_every_file():
    titled = "---\ntitle: Same\n---\n"
    files = {"a.md": "# Notes", "b.md": "# notes", "c.md": "# a", "Copy.md": titled, "Same.md": titled}
    texts, notes = read(files | {"Ops/x.md": "1", "ops/x.mdx": "2"})
    assert set(texts) == {"a", "b", "c", "Copy", "Same", "Ops/x", "Ops/x (2)"}
    assert "Copy.md: “Copy”, not “Same”" in notes


def test_a_link_finds_a_file_as_github_spells_its_name():
    texts, notes = read({"CI-CD.md": "a", "Set\u2010up-guide.md": "b", "here.md": "[[CI/CD]] [[Set-up guide]]"})
    assert texts["here"].count("[[page:") == 2 and not notes


def test_a_comment_that_obsidian_hides_is_announced():
    diagram = "```mermaid\n%% a\n%% b\n```"
    assert re.search(r"show as text:\s+\W*a\.md$", read({"a.md": "Text %% private %%", "b.md": diagram})[1])


def test_two_uploads_of_one_name_are_refused():
    with pytest.raises(Problem, match=r"Two of the files are called index\.md"):
        uploaded_pages([SimpleUploadedFile(name, b"Text") for name in ("faq.md", "index.md", "index.md")])


def test_mdx_is_read_without_its_imports():
    code = "```js\nimport a from 'a'\n```"
    texts, notes = read({"install.mdx": f"import Tabs from '@theme/Tabs';\n\n# Installing\n\n{code}"})
    assert texts == {"Installing": f"# Installing\n\n{code}"} and "In MDX files" in notes


def test_tags_are_read_as_other_tools_write_them():
    source = source_of({"a.md": "---\nid: [1]\ntags:\n  - {label: Operations, permalink: /ops}\n  -\n  - b\n---\nText"})
    assert building.build(reading.check(source), {}).pages[0].tags == ("Operations", "b")


def test_a_file_that_lies_too_deep_is_skipped():
    texts, notes = read({"a.md": "a", "d/" * 32 + "deep.md": "b"})
    assert list(texts) == ["a"] and "at most 32 levels" in notes


@pytest.mark.parametrize("default", [{}, {"refresh_cron": "0 6 * * 1"}])
def test_only_a_question_makes_an_imported_page_cost_money(seeding_at, hindsight_llm, new_bank, default):
    seeding, bank = seeding_at(hindsight_llm), new_bank()
    seeding.apply(bank, {"bank": {"knowledge_page_default_trigger": default}})
    files = {
        "described.md": "---\ndescription: Learn about returns.\n---\nThirty days.",
        "only described.md": "---\ndescription: Learn more.\n---\n",
        "empty.md": "",
        "asked.md": "---\nquestion: How are goods returned?\n---\nThirty days.",
    }
    report = seeding.apply(bank, source_of(files))
    assert (report["builds"], report["refreshing"]) == (0, 1)
    triggers = {model.name: model.trigger for model in seeding.client.models.list(bank, content=True)}
    paid = [name for name, t in triggers.items() if t.get("refresh_after_consolidation") or t.get("refresh_cron")]
    assert len(triggers) == 4 and paid == ["asked"]
    assert seeding.tree(bank)["described"].question == "Learn about returns."
    copy = seeding.preview(new_bank(), markdown_files.read(capturing.as_files(seeding.connection, bank)))
    assert (copy["builds"], copy["refreshing"]) == (0, 1)


def test_a_folder_imported_under_its_file_names_makes_no_duplicates(seeding, bank):
    """The first release named a page by its title or else its file, and made its id from that name."""
    files = {"index.md": "# Start", "g/wiring.md": "# Wiring it", "g/moved.md": "# Moved on", "g/start.md": "# Go"}
    files["g/intro.md"] = "---\ntitle: Overview\n---\nText"
    inner = [{"name": name, "text": files[f"g/{name}.md"]} for name in ("wiring", "moved", "start")]
    inner.append({"name": "Overview", "text": "Text"})
    seeding.apply(bank, {"pages": [{"name": "index", "text": "# Start"}, {"folder": "g", "pages": inner}]})
    seeding.client.knowledge.update(bank, seeding.tree(bank)["g/moved"].id, name="Renamed")
    before = set(seeding.tree(bank))

    report = seeding.apply(bank, source_of(files))
    assert (report["created"], report["conflicts"], set(seeding.tree(bank))) == ([], [], before)
    seeding.apply(bank, source_of(files | {"g/wiring.md": "# Wiring it\n\nRed."}), overwrite=["text:g/wiring"])
    assert seeding.text(bank, "g/wiring").endswith("Red.")


def test_a_file_whose_heading_changes_is_still_the_same_page(seeding, bank):
    seeding.apply(bank, source_of({"a.md": "# Old"}))
    plan = seeding.seeder(source_of({"a.md": "# New"})).preview(bank, SeedOptions())
    assert [(change.state, change.remark) for change in plan.changes] == [("conflict", "now called “Old”")]


def test_import_says_what_it_leaves_and_a_file_name_stays_a_path(program, hindsight_llm, bank):
    program.use(hindsight_llm)
    (guide := program.folder / "docs" / "guide").mkdir(parents=True)
    (guide / "01-wiring.md").write_text("# Wiring the pump\n\nSee [[Missing]] and [[page:gone]].")
    (guide / "rule.md").write_text("---\ntrigger: {mode: sometimes}\n---\nText")
    (guide / "asked.md").write_text("---\nquestion: Why?\n---\nText")
    done = program.run("import", bank, "docs")
    assert done.returncode == 0, done.stderr
    for said in ["guide/rule.md, line 2", "01-wiring.md: [[Missing]]", "[[page:gone]]", "1 will go on refreshing"]:
        assert said in done.stdout
    assert re.search("created +page +guide/Wiring the pump", done.stdout)

    assert program.run("page", "put", bank, "guide/01-wiring", "--no-correction", input="New").returncode == 0
    for path in ("guide/01-wiring", "guide/Wiring the pump"):
        assert program.run("page", "get", bank, path).stdout == "New"
    assert len(hindsight_llm.client.knowledge.tree(bank)) == 3
