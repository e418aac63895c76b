"""Resolving paths, against trees built by hand."""

from hypothesis import given
from hypothesis import strategies as st

from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveFolder, Node
from pages.editing.validation import name_key
from pages.editing.writing.paths import PathResolver, id_for_file, id_for_path

TREE = [
    Node("ops", "folder", "Ops"),
    Node("cafe", "page", "Café", "ops"),
    Node("cicd", "page", "CI/CD", "ops"),
    Node("ops-2", "folder", "ops"),
    Node("deploy", "folder", "Deploy", "ops-2"),
    Node("cafe-2", "page", "Café", "ops-2"),
    Node("top", "page", "Ops"),
]


def found(kind, path):
    return [node.id for node in PathResolver(TREE).find(kind, path)]


def make(resolver, path):
    parent_id = None
    for name in path:
        parent_id = resolver.folder(parent_id, name, new_id("kf", parent_id or "", name_key(name)))
    return parent_id


def after_making(nodes, paths):
    """The tree once the server has imported what was planned, and the id of each path."""
    resolver = PathResolver(nodes)
    ids = [make(resolver, path) for path in paths]
    new = [folder for folder in resolver.folders_to_import(ids) if folder.id not in resolver.nodes]
    return [*nodes, *(Node(folder.id, "folder", folder.name, folder.parent_id) for folder in new)], ids


def test_a_page_is_found_by_its_id_or_by_a_name_with_a_slash():
    assert found("page", "cicd") == found("page", "Ops/CI/CD") == found("page", "/ops/ci/cd/") == ["cicd"]


def test_an_exact_path_beats_other_spellings_which_find_every_match():
    assert found("page", "ops/Café") == ["cafe-2"]
    assert found("page", "OPS/cafe\u0301") == ["cafe", "cafe-2"]


def test_an_imported_page_is_found_by_its_file_unless_a_page_has_that_path():
    imported = Node(id_for_file("kp", "shop", ["Ops", "01-wiring"]), "page", "Wiring the pump", "ops")
    namesake = Node("other", "page", "01-wiring", "ops")
    assert PathResolver([*TREE, imported], "shop").find("page", "ops/01-Wiring") == [imported]
    assert PathResolver([*TREE, imported, namesake], "shop").find("page", "Ops/01-wiring") == [namesake]


def test_a_file_and_another_pages_name_in_other_letters_both_answer_until_the_suffix_decides():
    imported = Node(id_for_file("kp", "shop", ["overview"]), "page", "Architecture")
    titled = Node(id_for_file("kp", "shop", ["intro"]), "page", "Overview")
    plain = Node(id_for_path("kp", "shop", ["faq"]), "page", "FAQ")
    resolver = PathResolver([imported, titled, plain], "shop")
    assert resolver.find("page", "overview") == [titled, imported]
    assert [resolver.find("page", file) for file in ("overview.md", "faq.md", "new.md")] == [[imported], [plain], []]


def test_a_file_leads_to_the_last_page_that_was_made_from_it():
    old, new = (Node(id_for_file("kp", "shop", ["install"], n), "page", f"Installing {n}") for n in (0, 1))
    assert PathResolver([old, new], "shop").find("page", "install") == [new]


def test_a_page_and_a_folder_of_one_name_are_told_apart():
    assert (found("page", "Ops"), found("folder", "Ops"), found("page", "Ops/Deploy")) == (["top"], ["ops"], [])


def test_every_folder_at_a_path_is_searched_and_the_first_gets_what_is_new():
    resolver = PathResolver(TREE)
    assert make(resolver, ["OPS", "deploy"]) == "deploy"
    new = make(resolver, ["OPS", "New"])
    assert resolver.folders_to_import([new, None]) == [ArchiveFolder("ops", "Ops"), ArchiveFolder(new, "New", "ops")]
    assert new not in resolver.nodes


def test_a_renamed_folder_is_found_by_its_own_id_unless_another_has_the_name():
    assert PathResolver(TREE).folder(None, "Releases", "deploy") == "deploy"
    assert PathResolver(TREE).folder(None, "Ops", "deploy") == "ops"


paths = st.lists(st.lists(st.sampled_from(["a", "A", "b", "é", "e\u0301"]), min_size=1, max_size=4), max_size=6)


@given(paths, paths)
def test_each_folder_is_made_once_after_its_parent_and_then_found(earlier, wanted):
    nodes, ids = after_making(after_making([], earlier)[0], wanted)
    prefixes = {tuple(map(name_key, path[: n + 1])) for path in earlier + wanted for n in range(len(path))}
    assert len(nodes) == len(prefixes)
    assert all(node.parent_id in {None, *(each.id for each in nodes[:n])} for n, node in enumerate(nodes))
    for path, folder_id in zip(wanted, ids, strict=True):
        assert [node.id for node in PathResolver(nodes).find("folder", "/".join(path))] == [folder_id]


@given(paths)
def test_making_the_same_paths_again_adds_nothing_even_after_renames(wanted):
    nodes, ids = after_making([], wanted)
    renamed = [Node(node.id, "folder", node.id, node.parent_id) for node in nodes]
    assert after_making(nodes, wanted) == (nodes, ids)
    assert after_making(renamed, wanted) == (renamed, ids)
