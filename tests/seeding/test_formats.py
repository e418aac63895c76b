"""Reading templates, without a server."""

import contextlib
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.problems import Problem
from pages.seeding.formats import building, decoding, json_text, limits, reading, reshaping, variables, yaml_text
from pages.seeding.formats.schema import SchemaChecker

YAML = """\
version: 1
pages:
  - name: Café
    question: What is {{ project }}?
    tags: [a, b]
    max_tokens: 512
  - folder: Ops
    pages:
      - name: Deploy
        text: |
          one
          two
"""
JSON = json.dumps(
    {
        "version": "1",
        "pages": [
            {"name": "Café", "question": "What is {{ project }}?", "tags": ["a", "b"], "max_tokens": 512},
            {"folder": "Ops", "pages": [{"name": "Deploy", "text": "one\ntwo\n"}]},
        ],
    },
    indent="\t",
    ensure_ascii=False,
)


def load(content, bank="agent::shop", **values):
    text = decoding.decode(content, "t") if isinstance(content, bytes) else content
    outline = reading.check(reading.parse(text, "t"))
    return building.build(outline, building.values_for(outline, bank, values))


def refusal(content, **values):
    with pytest.raises(Problem) as caught:
        load(content, **values)
    return str(caught.value)


WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
SAVED_AS = {
    "json": JSON.encode(),
    "bom and crlf": YAML.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": JSON.encode("utf-16"),
    "utf-32": JSON.encode("utf-32"),
    **{f"{name} without a mark": YAML.encode(name) for name in WIDE},
    **{f"{name} with a mark": f"\ufeff{YAML}".encode(name) for name in WIDE},
    "decomposed accents": YAML.replace("é", "e\u0301").encode(),
    "other letter case": YAML.replace("name:", "Name:").replace("max_tokens", "maxTokens").encode(),
    "comments and commas": ("// mine\n" + JSON.replace("512", "512, /* small */").replace('"b"', '"b",')).encode(),
    "quoted number, tags in a row": YAML.replace("512", '"512"').replace("[a, b]", "a, b").encode(),
    "pasted from a chat": f"\n```yaml\n{YAML}```\n".encode(),
    "document marks": f"---\n{YAML}...\n---\n".encode(),
    "hindsight's word": YAML.replace("question", "source_query").encode(),
    "anchors": ("x-size: &size {max_tokens: 512}\n" + YAML.replace("max_tokens: 512", "<<: *size")).encode(),
}


@pytest.mark.parametrize("content", [YAML.encode(), *SAVED_AS.values()], ids=["clean", *SAVED_AS])
def test_a_template_reads_the_same_however_it_was_saved(content):
    template = load(content)
    assert template.folders == (("Ops",),)
    assert [(p.path, p.question, p.text, p.tags, p.max_tokens) for p in template.pages] == [
        (("Café",), "What is shop?", None, ("a", "b"), 512),
        (("Ops", "Deploy"), None, "one\ntwo\n", None, None),
    ]


def test_names_that_yaml_would_take_for_other_things_stay_text():
    names = ["no", "1.10", "2024-01-02", "010", "1e3", "12:30"]
    template = load("pages:\n" + "".join(f"- name: {name}\n  question: q\n" for name in names))
    assert [page.name for page in template.pages] == names


def nested(depth):
    return '{"pages": [' + '{"folder": "f", "pages": [' * depth + "]}" * depth + "]}"


MISTAKES = [
    (YAML.replace("question", "qestion"), "line 4, pages[0].qestion: unknown key “qestion”. Did you mean “question”?"),
    (JSON.replace('"tags"', '"tgs"'), "line 7, pages[0].tgs: unknown key “tgs”. Did you mean “tags”?"),
    ("knowledge_pages: []", "Did you mean “pages”?"),
    (YAML.replace("512", "big"), "line 6, pages[0].max_tokens: expected a whole number, but found “big”"),
    (YAML.replace("512", "2.048"), "expected a whole number"),
    (YAML.replace("Deploy", "x" * 257), "line 9, pages[1].pages[0].name: a name can be at most 256"),
    (YAML.replace("Deploy", '"a\\0b"'), "line 9, pages[1].pages[0].name: this holds a NUL"),
    (YAML.replace("Deploy", '" "'), "a name cannot be empty"),
    (YAML + "  - {name: CAFÉ, question: q}", "line 13, pages[2].name: another page in this folder is already called"),
    (YAML.replace("project", "projcet"), "there is no variable “projcet”. Did you mean “project”?"),
    (YAML.replace("Café", "{{ project }} notes"), "line 3: a key must be plain text. Put quotes around"),
    (YAML.replace("    tags", "\ttags"), "line 5: this is not valid YAML"),
    (YAML.replace("tags:", "name:"), "line 5: “name” is already given on line 3"),
    (YAML.replace("version: 1", "version: 2"), "line 1, version: version “2” is not known"),
    (YAML + "---\npages: []", "a second YAML document"),
    ("pages: !!python/object/apply:os.getcwd []", "line 1: the YAML tag"),
    ("pages: [{name: a}]", "needs a “question”, a “text” or both"),
    ("pages: [null]", "expected keys and values, but found nothing"),
    ("mental_models: [{id: Bad_Id, name: a, source_query: q}]", "mental_models[0].id: an id has lowercase"),
    (JSON[:60], "line 6: "),
    (JSON.replace('"version"', "“version”"), "straight double quotes"),
    (JSON.replace('"1",', '"1"'), "line 3: expected a comma"),
    (YAML.encode("cp1252"), "line 3: this is not UTF-8 text"),
    (b"\xef\xbb\xbfa\n\n\xe9", "line 3: this is not UTF-8 text"),
    ("a\n\u0a0a\nb".encode("utf-16") + b"\0", "line 3: this is not UTF-16"),
    (b"PK\x03\x04", "ZIP archive"),
    ("# nothing\n", "It is empty"),
    ("just some words", "A template is JSON or YAML"),
    ("variables:\n" + "".join(f"  v{n}: x\n" for n in range(101)), "at most 100 variables"),
    ("version: 1", "holds no “pages”"),
    (nested(33), "would be 33 levels deep"),
    (nested(50_000), "nested more than 100 levels"),
    ("a: " + "[" * 50_000, "nest"),
    ("a: " + "[" * 101 + "]" * 101, "nested more than 100 levels"),
    ("a: &a [*a]", "no anchor above defines this alias"),
    ('{"pages": [' + ",".join(f'{{"folder": "{n}"}}' for n in range(5001)) + "]}", "the limit is 5,000"),
]


@pytest.mark.parametrize(("content", "message"), MISTAKES, ids=[message[:40] for _, message in MISTAKES])
def test_a_mistake_is_named_with_its_place(content, message):
    assert message in refusal(content)


def test_several_mistakes_are_reported_at_once():
    assert refusal(YAML.replace("512", "big").replace("text", "txt")).count("\nline ") == 2


@pytest.mark.parametrize("seed", ["lol", "x" * 100_000], ids=["many values", "long values"])
def test_an_alias_bomb_is_refused_before_it_grows(seed):
    levels = [f"x-0: &a0 {seed}", *(f"x-{n}: &a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, 12))]
    tracemalloc.start()
    message = refusal("\n".join([*levels, "pages: *a11"]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "with its aliases written out" in message
    assert peak < 5_000_000


def test_an_oversized_file_is_refused():
    assert "the limit is 32 MB" in refusal(b" " * (limits.MAX_BYTES + 1))


def test_variables_have_defaults_and_their_values_stay_text():
    text = """
    variables: {team: {description: Who owns it}, channel: "#{{ team }}"}
    pages: [{name: "{{team}} in {{ bank }}", text: '{{ channel }} \\{{ team }} ${{ secrets }}'}]
    """
    [page] = load(text, team='a": {{ bank }} \\1').pages
    assert page.name == 'a": {{ bank }} \\1 in agent::shop'
    assert page.text == '#a": {{ bank }} \\1 {{ team }} ${{ secrets }}'
    assert "needs a value for the variable “team” (Who owns it)" in refusal(text)
    assert "no variable “teem”. Did you mean “team”?" in refusal(text, teem="x")


def test_braces_mean_nothing_in_hindsights_own_format():
    template = load('{"version": "1", "directives": [{"name": "{{ x }}", "content": "Greet {{ project }}"}]}')
    assert (template.directives[0].name, template.directives[0].text) == ("{{ x }}", "Greet {{ project }}")


def test_a_deepwiki_list_becomes_a_tree():
    wiki = {
        "repo_notes": [{"content": "Skip vendor/", "author": "x"}, {"content": ""}],
        "pages": [
            {
                "title": "Parser",
                "purpose": "How {{ tags }} parse",
                "parent": "Core",
                "page_notes": [{"content": "AST"}],
            },
            {"title": "Core", "purpose": "The middle", "page_notes": [{"content": ""}]},
            {"title": "Orphan", "purpose": "Lost", "parent": "Gone"},
            {"title": "I/O", "purpose": "Files", "parent": None},
        ],
    }
    template = load(json.dumps(wiki))
    assert {page.path: page.question for page in template.pages} == {
        ("Core", "Parser"): "How {{ tags }} parse\n\nAST",
        ("Core", "Core"): "The middle",
        ("Gone", "Orphan"): "Lost",
        ("I/O",): "Files",
    }
    assert [directive.text for directive in template.directives] == ["Skip vendor/"]
    assert "No page is called “Gone”" in reading.parse(json.dumps(wiki), "t").notes[0]
    wiki["pages"][1]["parent"] = "Parser"
    assert "pages[0].parent: its parents form a loop" in refusal(json.dumps(wiki))


def test_a_loose_scope_is_narrowed_to_the_project_not_widened_by_it():
    template = load("pages: [{name: a, question: q, tags: [x, y], trigger: {tags_match: any}}]")
    [page] = reshaping.for_project(template, "api").pages
    assert page.trigger["tag_groups"] == [
        {"tags": ["x", "y"], "match": "any_strict"},
        {"tags": ["project:api"], "match": "all_strict"},
    ]


texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12)
data = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts.filter(lambda k: k != "<<"), inner, max_size=3),
    max_leaves=12,
)


@given(data)
def test_both_readers_give_back_what_was_written(value):
    for source in (json_text.read(json.dumps([value]), "t"), yaml_text.read(yaml_text.write([value]), "t")):
        assert SchemaChecker(source, {}).conform(source.data, {}, ()) == [value]


@given(st.sampled_from([YAML, JSON]), st.integers(0, 250), st.integers(0, 9), st.text("{}[]:,-&*!|>\"'\\\n\t #\0aé"))
def test_a_damaged_template_is_read_or_refused_but_never_crashes(text, at, removed, inserted):
    with contextlib.suppress(Problem):
        assert all(page.name for page in load(text[:at] + inserted + text[at + removed :]).pages)


@given(st.lists(st.sampled_from(["{{", "}}", "{", "\\", " ", "project", "x", "{{ project }}"])).map("".join))
def test_escaped_text_fills_back_to_itself(text):
    assert variables.fill(variables.escape(text), {"project": "P"}) == text
