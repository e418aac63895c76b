"""The page that follows routes, commands and programs to storage."""

import re

import mmdr
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.survey.reference.code import Place
from explorer.survey.reference.data.tables import Schema, Table
from explorer.survey.reference.flows import sql
from explorer.survey.reference.flows.models import Models

SHOP = {
    "shop/main.py": "from fastapi import FastAPI\nfrom shop import crud\n\napp = FastAPI()\n\n"
    '@app.post("/books")\ndef add(session):\n    logger.info("adding")\n    crud.add(session)\n\n'
    '@app.get("/health")\ndef health():\n    return 1\n',
    "shop/crud.py": "from shop.models import Book\n\ndef add(session):\n    session.add(Book())\n",
    "shop/models.py": "from sqlmodel import SQLModel\n\nclass Book(SQLModel, table=True):\n    title: str\n",
}


def test_a_route_is_told_as_numbered_cited_steps_with_a_diagram(make_repo, pages_of):
    page = pages_of(make_repo(SHOP))["flows"]
    assert page.startswith("How shop works: the chain of calls down to storage, step by step, behind `POST /books`.")
    assert re.findall(r"(?m)^\d\. (.*)", page) == [
        "The route `shop/main.py:6` runs `add` `shop/main.py:7-9`.",
        "`add` calls `crud.add` at `shop/main.py:9`, defined at `shop/crud.py:3-4`.",
        "`crud.add` writes to the table `book` with `session.add` at `shop/crud.py:4`.",
    ]
    assert "table book" in mmdr.render(re.search(r"(?s)```mermaid\n(.*?)```", page)[1]).svg()


def test_the_page_is_the_same_from_a_warm_cache(make_repo, pages_of, tmp_path):
    repo = make_repo(SHOP)
    pages_of(repo, cache_dir=tmp_path / "cache")
    repo.commit({"shop/crud.py": f"\n{SHOP['shop/crud.py']}"})
    assert pages_of(repo, cache_dir=tmp_path / "cache")["flows"] == pages_of(repo)["flows"]


def test_without_storage_a_program_is_followed_to_its_weightier_functions(make_repo, pages_of):
    main = (
        "package main\n\nfunc main() {\n\ttiny()\n\twork()\n}\n\nfunc tiny() {}\n\nfunc work() {\n" + "\n" * 20 + "}\n"
    )
    page = pages_of(make_repo({"main.go": main}))["flows"]
    assert "`main` calls `work` at `main.go:5`" in page
    assert "tiny" not in page
    assert "storage" not in page


def test_a_library_without_entry_points_has_no_page(make_repo, pages_of):
    assert "flows" not in pages_of(make_repo({"shop/models.py": SHOP["shop/models.py"]}))


MODELS = Models(Schema([Table(name, Place("a.sql", 1)) for name in ("books", "tags")]), None)


def test_a_statement_is_about_its_own_table_rather_than_a_subquerys():
    (access,) = sql.in_text("select (select count(*) from tags) from books", 1, MODELS)
    assert (access.table, access.writes) == ("books", False)


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["SELECT", "FROM", "UPDATE", "INSERT INTO", "books", "x", "(", ")", '"', ".", "*"])))
def test_sql_names_only_known_tables_and_writes_only_with_a_word_that_does(words):
    for access in sql.in_text(" ".join(words), 1, MODELS):
        assert access.table in ("", "books")
        assert not access.writes or {"UPDATE", "INSERT INTO"} & set(words)
