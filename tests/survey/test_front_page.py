"""What the Component map and Core concepts lead with, and what they admit to not having seen."""

import json
import time

import pytest

from dashboard.git.snapshot import Limits
from explorer.survey import languages, manifests
from explorer.survey.languages.echoes import without_echo

WIDGETS = {f"web/src/pages/p{n}.tsx": "import { Button, cn } from '@/components/ui/button'\n" for n in range(9)}
APP = {
    "README.md": "# Shop\n\nShop is a till for markets.\n",
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["fastapi", "psycopg[binary]", "sqlmodel"]\n',
    "Makefile": "serve:\n\tuvicorn shop.main:app\n",
    "shop/__init__.py": "",
    "shop/models.py": "from sqlmodel import SQLModel\n\nclass Basket(SQLModel, table=True):\n    id: int\n",
    "shop/main.py": "from fastapi import FastAPI\n\napp = FastAPI()\n\n@app.get('/baskets')\ndef baskets(): ...\n",
    "web/package.json": '{"name": "web"}',
    "web/src/components/ui/button.tsx": "export class Button {}\nexport function cn() {}\n",
    **WIDGETS,
}


def test_the_map_opens_with_what_it_is_its_stack_how_to_run_it_and_where_to_go(make_repo, pages_of):
    page = pages_of(make_repo(APP))["components"]
    assert all(words in page[:280] for words in ("shop", "FastAPI", "how to run it", "a till for markets"))
    assert "**Storage:** PostgreSQL `pyproject.toml:3` and SQLModel `pyproject.toml:3`" in page
    assert "**Run:** `make serve` `Makefile:1`" in page
    assert "guards: *“API”*" in page


def test_routes_and_models_lead_and_a_much_used_widget_does_not(make_repo, pages_of):
    pages = pages_of(make_repo(APP))
    start = pages["components"].partition("## Where to start reading")[2].partition("\n## ")[0]
    assert "Routes are declared in `shop/main.py:5`" in start
    assert "The main models are `Basket`" in start
    assert pages["concepts"].startswith("The types to learn first in shop: `Basket`.")
    assert "Button" not in start + pages["concepts"]


def test_tables_are_the_concepts_where_no_type_stands_for_them(make_repo, pages_of):
    files = {
        "prisma/schema.prisma": "model Basket {\n  id Int @id\n}\n",
        "src/query.ts": "export interface QueryOptions {}\n",
    }
    assert pages_of(make_repo(files))["concepts"].split("### ")[1].startswith("Basket\n\n- The table `Basket`")


def test_translations_and_copied_code_never_lead(make_repo, pages_of):
    files = {
        f"lang/{code}/app.php": "<?php\nreturn [\n" + "'a' => 'b',\n" * 99 + "];" for code in ("en", "de", "pt_BR")
    }
    files |= {"editor/LICENSE": "Theirs.\n", "editor/node.js": "export class Node {}\n" + "//\n" * 50}
    files |= {"till/Till.php": "<?php\nclass Till {}\n" + "//\n" * 9}
    pages = pages_of(make_repo(files))
    assert pages["components"].split("### ")[1].startswith("till")
    assert "**Translations:** 3 files in `lang/`" in pages["components"]
    assert "Node" not in pages["concepts"]


def test_a_deep_component_gets_a_plain_name_and_keeps_its_key(make_repo, surveyed):
    root = "till/src/jvmMain/kotlin/till3"
    files = {"till/build.gradle.kts": "plugins {}\n", "cli/build.gradle.kts": "plugins {}\n", "cli/A.kt": "class A\n"}
    files |= {"till/src/iosMain/kotlin/B.kt": "class B\n" * 900}
    for folder in (root, f"{root}/internal/cards"):
        files |= {f"{folder}/C{n}.kt": f"class C{n}\n" + "//\n" * 99 for n in range(80)}
    pages = {page.name: page for page in surveyed(make_repo(files)).pages}
    assert pages["till cards component"].key.startswith("components/till-jvmmain-kotlin-till3-internal-cards-")
    assert pages["till cards component"].markdown.startswith("What the `till cards` component of shop holds")


SUPPLIER = "class Supplier:\n    pass\n"


@pytest.mark.parametrize(
    "files",
    [
        {"shop/vendor/models.py": SUPPLIER, "shop/orders.py": "from shop.vendor.models import Supplier\n"},
        {"shop/samples/kinds.py": SUPPLIER, "shop/orders.py": "from .samples import kinds\n"},
        {"src/fixtures/a.ts": "export class Supplier {}\n", "src/b.ts": "import { Supplier } from './fixtures/a'\n"},
        {"app/models/vendor/supplier.rb": "class Supplier\nend\n", "app/models/order.rb": "class Order\nend\n"},
        {"vendor/apps.py": "", "vendor/models.py": SUPPLIER, "shop/urls.py": "urls = []\n"},
        {
            "go.mod": "module a.example/shop\n",
            "backtest/a.go": "package backtest\ntype Supplier struct{}\n",
            "main.go": 'package main\nimport "a.example/shop/backtest"\n',
        },
    ],
    ids=lambda files: next(path for path in files if "/" in path),
)
def test_a_folder_that_is_only_named_like_one_set_aside_is_the_products(make_repo, pages_of, files):
    assert "### Supplier" in pages_of(make_repo(files))["concepts"]


@pytest.mark.parametrize(
    "files",
    [
        {"shop/vendor/lib.py": f"# Copyright Others\n{SUPPLIER}", "shop/a.py": "from shop.vendor import lib\n"},
        {"examples/a.py": f"import shop.a\n{SUPPLIER}", "shop/a.py": "import other.examples\n"},
        {"tests/a.py": SUPPLIER, "tests/test_a.py": "", "shop/a.py": "import tests.a\n"},
    ],
    ids=["vendored", "examples", "tests"],
)
def test_what_really_is_set_aside_stays_so(make_repo, pages_of, files):
    assert "Supplier" not in pages_of(make_repo(files))["concepts"]


def test_ties_in_a_language_that_is_not_parsed_are_called_unknown(make_repo, pages_of):
    page = pages_of(make_repo({"a/A.scala": "import b.B\n", "b/B.scala": "class B\n"}))["components"]
    assert "How they depend on one another is not known. The survey does not parse Scala." in page


def test_files_and_manifests_that_are_not_understood_are_named(make_repo, pages_of):
    pages = pages_of(make_repo({"src/rain.apl": "x\n", "rain.cabal": "build-depends: base\n"}))
    assert "`*.apl`" in pages["components"]
    assert "`*.apl`" in pages["concepts"]
    assert "does not read those in `rain.cabal`" in pages["components"]


def test_a_cap_below_the_number_of_packages_still_names_each_and_is_blamed(make_repo, pages_of):
    files = {f"svc/s{n}/go.mod": f"module a.example/s{n}\n" for n in range(10, 70)}
    pages = pages_of(make_repo(files | {"svc/s10/a.go": "package a\n"}), limits=Limits(max_files=5))
    assert [n for n in range(10, 70) if f"/s{n}" not in pages["components"]] == []
    for key in ("components", "concepts"):
        assert "Some code was not read: 1 file (over the cap on files)" in pages[key]


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebooks_definitions_are_cited_where_they_stand_and_its_outputs_are_not_read(indent):
    output = {"data": {"source": ["class Printed: ...\n"]}}
    cells = [
        {"cell_type": "markdown", "source": ["# Rain\n", "\n", "Cleans the readings."]},
        {"cell_type": "code", "outputs": [output], "source": ["%time x = 1\n", "def clean(rows):\n", "    pass"]},
        {"cell_type": "code", "source": "!ls\nclass Gauge: ..."},
    ]
    text = json.dumps({"cells": cells}, indent=indent)
    outline = languages.outline("a.ipynb", text.encode(), languages.NOTEBOOK)
    assert [symbol.name for symbol in outline.symbols] == ["clean", "Gauge"]
    assert all(symbol.signature in text.split("\n")[symbol.line - 1] for symbol in outline.symbols)
    assert (outline.doc.text, outline.broken) == ("Rain. Cleans the readings.", False)


def test_a_notebook_that_holds_a_secret_is_still_read(make_repo, pages_of):
    source = ['api_key = "hunter2hunter2A9"\n', 'url = "postgres://a:s3cr3tpw@db/x"\n', "class Gauge: ...\n"]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": source}]}, indent=1)
    assert "`rain.ipynb:8`" in pages_of(make_repo({"rain.ipynb": notebook}))["concepts"]


def test_kotlin_and_java_share_a_package(make_repo, pages_of):
    files = {"a/Ledger.java": "package shop;\npublic class Ledger {}\n", "b/B.kt": "package shop\nclass B : Ledger()\n"}
    assert "**Extended by:** `B`" in pages_of(make_repo(files))["concepts"]


@pytest.mark.parametrize(
    ("doc", "name", "left"),
    [
        ("New returns a new view.", "New", ""),
        ("Class User.", "User", ""),
        ("Class User Someone who can log in.", "User", "Someone who can log in."),
        ("New returns a view without a session.", "New", "New returns a view without a session."),
    ],
)
def test_a_doc_that_only_repeats_a_name_is_dropped(doc, name, left):
    assert without_echo(doc, name, "ui/view/view.go") == left


def test_a_script_is_cited_at_its_own_key():
    source = '{"scripts": {\n"all": "npm run build",\n"build": "tsc"}}'
    assert manifests.read("package.json", source).scripts[1] == ("build", "tsc", 3)


@pytest.mark.parametrize("piece", ["/* ", '\\"'])
def test_a_manifest_of_unclosed_comments_or_strings_is_refused_quickly(piece):
    started = time.process_time()
    with pytest.raises(ValueError, match="Expecting"):
        manifests.read("package.json", piece * 60_000)
    assert time.process_time() - started < 1


def test_a_containers_entry_point_is_no_way_to_set_up(make_repo, pages_of):
    files = {"bootstrap.sh": "exec uwsgi\n", "Dockerfile": 'CMD ["./bootstrap.sh"]\n', "Makefile": "init:\n\tuv sync\n"}
    assert "**Set up:** `make init` `Makefile:1`\n" in pages_of(make_repo(files))["components"]


def test_a_test_kit_in_the_same_package_is_no_dependency_of_the_core(make_repo, pages_of):
    files = {
        "core/build.gradle.kts": "plugins {}\n",
        "core/src/main/kotlin/Address.kt": "package till\n\nclass Address {\n  val url = build { host(1) }\n}\n",
        "kit/build.gradle.kts": "plugins {}\n",
        "kit/src/main/kotlin/Hosts.kt": "package till\n\nfun host(number: Int) = Address()\n",
    }
    page = pages_of(make_repo(files))["components"]
    assert "**Uses:** `core`" in page and "**Uses:** `kit`" not in page
