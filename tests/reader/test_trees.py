import threading
from datetime import UTC, datetime

import pytest
from django import db
from hypothesis import given
from hypothesis import strategies as st

from dashboard.hindsight import errors
from dashboard.hindsight.knowledge import Node
from dashboard.mirror import packing, page_cache, tree_cache
from dashboard.mirror.changes import invalidate
from dashboard.mirror.tree import Tree
from explorer.survey.pages import topics
from pages import sidebar
from pages.standard_pages import STANDARD_PAGES
from pages.states import PageStates


@st.composite
def forests(draw):
    nodes = []
    for number in range(draw(st.integers(0, 12))):
        nodes.append(
            Node(
                id=f"id-{number}",
                kind=draw(st.sampled_from(["page", "folder"])),
                name=draw(st.text('aB/<"é ', min_size=1, max_size=4)),
                parent_id=draw(st.sampled_from([None, *(node.id for node in nodes if node.kind == "folder")])),
                tags=tuple(draw(st.lists(st.text(max_size=3), max_size=2))),
                trigger=draw(st.sampled_from([{}, {"mode": "delta"}])),
                updated_at=draw(st.sampled_from([None, datetime(2026, 1, 2, 3, 4, 5, 6, UTC)])),
            )
        )
    return nodes


@given(forests())
def test_a_tree_survives_storage(nodes):
    assert packing.unpack(packing.pack(nodes)[0]) == nodes


@given(forests())
def test_every_node_is_listed_once_and_after_its_folders(nodes):
    tree = Tree("bank", nodes)
    listed = tree.descendants(None)
    assert sorted(node.id for node in listed) == sorted(node.id for node in nodes)
    for at, node in enumerate(listed):
        assert all(folder in listed[:at] for folder in tree.ancestors(node.id))


def test_the_sidebar_of_a_huge_folder_is_short_and_holds_the_current_page():
    tree = Tree("bank", [Node(f"kp-{n}", "page", f"Page {n:04}") for n in range(2000)])
    rows = sidebar.Sidebar(tree, PageStates({}), tree.nodes["kp-1500"]).rows()
    assert rows.count("data-node") == sidebar.MAX_ROWS_PER_FOLDER
    assert 'data-node="kp-1500"' in rows
    assert "1,850 more" in rows


def test_many_readers_cause_one_fetch(connect, proxy, bank, write):
    write({"Notes": "Text."})
    connection, sizes = connect(proxy), []
    proxy.slow(0.5, path="/tree$")

    def read():
        sizes.append(len(tree_cache.get(connection, bank, max_age=60).pages))
        db.connection.close()

    readers = [threading.Thread(target=read) for _ in range(12)]
    for reader in readers:
        reader.start()
    for reader in readers:
        reader.join()
    assert (sizes, len(proxy.seen("/tree$"))) == ([1] * 12, 1)


def test_our_own_write_shows_at_once(connection, bank, write):
    page_id = write({"Old": "Text."})["Old"]
    tree_cache.get(connection, bank)
    page_cache.get(connection, bank, page_id)
    connection.client.knowledge.rename(bank, page_id, "New")
    invalidate(connection, bank)
    assert (
        tree_cache.get(connection, bank).nodes[page_id].name == page_cache.get(connection, bank, page_id).name == "New"
    )


def test_a_writer_never_gets_an_old_copy(connect, proxy, bank, write):
    write({"Notes": "Text."})
    connection = connect(proxy)
    tree_cache.get(connection, bank)
    proxy.status(500)
    with pytest.raises(errors.ServerFault):
        tree_cache.get(connection, bank, max_age=0)


def test_copies_go_when_their_page_or_bank_does(connection, bank, write):
    ids = write({"One": "Text.", "Two": "Text."})
    for page_id in ids.values():
        page_cache.get(connection, bank, page_id)
    connection.client.knowledge.delete(bank, ids["One"])
    tree_cache.get(connection, bank, max_age=0)
    assert [bool(page_cache.cached(connection, bank, page_id)) for page_id in ids.values()] == [False, True]
    connection.client.banks.delete(bank)
    with pytest.raises(errors.NotFound):
        tree_cache.get(connection, bank, max_age=0)
    assert tree_cache.cached(connection, bank) is page_cache.cached(connection, bank, ids["Two"]) is None


def test_a_long_folder_starts_closed_unless_it_holds_the_current_page():
    inside = [Node(f"in-{number}", "page", f"Guide {number}", "folder") for number in range(sidebar.LONG_FOLDER + 1)]
    tree = Tree("bank", [Node("folder", "folder", "Guides", None), Node("top", "page", "Map", None), *inside])
    assert "Guide 0" not in sidebar.Sidebar(tree, PageStates({}), tree.nodes["top"]).rows()
    assert "Guide 0" in sidebar.Sidebar(tree, PageStates({}), inside[-1]).rows()


@given(forests(), st.randoms())
def test_the_reading_order_is_one_chain_whatever_order_the_server_gave(nodes, chance):
    tree = Tree("bank", nodes)
    assert Tree("bank", chance.sample(nodes, len(nodes))).pages == tree.pages
    chain = [None, *tree.pages, None]
    assert [tree.neighbours(page.id) for page in tree.pages] == list(zip(chain, chain[2:], strict=False))


def in_order(names, kind="page"):
    return [node.name for node in Tree("bank", [Node(name, kind, name) for name in names]).children(None)]


def test_the_main_pages_come_first_and_the_reference_before_the_rest():
    names = [topic.name for topic in topics.GIVES]
    order = in_order(["A", *names, "Overview"])
    assert order[:6] == ["Overview", *(page.name for page in STANDARD_PAGES)]
    assert order[-1] == "A"
    assert in_order(["A", *{topic.folder for topic in topics.GIVES}], "folder")[:2] == ["Reference", "A"]


def test_numbers_in_names_count_and_leftovers_come_last():
    assert in_order(["Other decisions", "Step 10", "Web", "step 2"]) == ["step 2", "Step 10", "Web", "Other decisions"]
