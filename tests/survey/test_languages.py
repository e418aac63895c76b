"""Each sample has a `Ledger` that another component uses, a namesake that nothing uses, and a test that is left out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.survey import languages

DOC = "Keeps every amount in whole cents."
SAMPLES = {
    "Python": {
        "shop/__init__.py": "",
        "shop/money/__init__.py": "from .ledger import Ledger\n",
        "shop/money/ledger.py": f'class Ledger(Base):\n    """{DOC}"""\n    def total(self): ...\n',
        "shop/orders/book.py": "from .. import money\n\ndef book():\n    return money.Ledger()\n",
        "shop/legacy/old.py": "class Ledger: ...\n",
        "tests/test_money.py": "from shop.legacy.old import Ledger\nclass Probe: ...\n",
    },
    "JavaScript": {
        "money/ledger.js": f"/** {DOC} */\nfunction Ledger(a) {{}}\nLedger.prototype.total = function () {{}}\n"
        "module.exports = Ledger\n",
        "orders/book.js": "const Books = require('../money/ledger')\nexports.book = () => new Books()\n",
        "legacy/old.js": "export class Ledger {}\n",
        "money/ledger.test.js": "import {Ledger} from '../legacy/old.js'\nexport class Probe {}\n",
    },
    "TypeScript": {
        "pnpm-workspace.yaml": "packages:\n  - '*'\n",
        "money/package.json": '{"name": "money"}',
        "money/src/index.ts": "export * from './ledger.js'\n",
        "money/src/ledger.ts": f"/** {DOC} */\nexport class Ledger<T> {{ total(): number {{ return 0 }} }}\n",
        "orders/package.json": '{"name": "orders"}',
        "orders/src/book.tsx": "import { type Ledger } from 'money'\nexport const Book = (l: Ledger) => <p />\n\n\n",
        "legacy/old.ts": "export interface Ledger {}\n\n",
        "money/__tests__/a.ts": "export class Probe {}\n",
    },
    "Go": {
        "go.mod": "module example.com/shop/v2\n\ngo 1.22\n",
        "money/ledger.go": f"package money\n\n// {DOC}\ntype Ledger struct {{}}\n\nfunc (l *Ledger) Total() int {{}}\n",
        "orders/book.go": 'package orders\n\nimport m "example.com/shop/v2/money"\n\nfunc Book(l m.Ledger) {}\n',
        "legacy/old.go": "package legacy\n\ntype Ledger int\n",
        "money/ledger_test.go": "package money\n\ntype Probe struct{}\n",
    },
    "Rust": {
        "Cargo.toml": '[workspace]\nmembers = ["money", "orders"]\n',
        "money/Cargo.toml": '[package]\nname = "money"\n',
        "money/src/lib.rs": f"/// {DOC}\n#[derive(Debug)]\npub struct Ledger;\n"
        f"impl Ledger {{ pub fn total(&self) {{}} }}\n"
        "#[cfg(test)]\nmod tests {\n    pub struct Probe;\n}\n",
        "orders/Cargo.toml": '[package]\nname = "orders"\n',
        "orders/src/lib.rs": "use {std::fmt, money::{self, Ledger}};\npub fn book(l: Ledger) {}\n\n\n",
        "legacy/old.rs": "pub struct Ledger;\n",
    },
    "Java": {
        "src/main/java/com/example/money/Ledger.java": f"package com.example.money;\n/** {DOC} */\n@Entity\n"
        "public class Ledger { public int total() { return 0; } }\n",
        "src/main/java/com/example/orders/Book.java": "package com.example.orders;\nimport com.example.money.*;\n"
        "class Book { Ledger ledger; }\n",
        "src/main/java/com/example/legacy/Ledger.java": "package com.example.legacy;\npublic class Ledger {}\n",
        "src/test/java/Probe.java": "public class Probe {}\n",
    },
    "C#": {
        "money/Ledger.cs": f"namespace Shop.Money;\n/// <summary>\n/// {DOC}\n/// </summary>\n[Serializable]\n"
        "public class Ledger { public int Total() => 0; }\n",
        "orders/Book.cs": "using Shop.Money;\nnamespace Shop.Orders { class Book { Ledger ledger; } }\n",
        "legacy/Old.cs": "namespace Shop.Legacy { public class Ledger {} }\n",
        "Shop.Tests/Probe.cs": "public class Probe {}\n",
    },
    "C": {
        "money/ledger.h": f"#ifndef L\n#define L\n/* {DOC} */\ntypedef struct {{ int total; }} Ledger;\n#endif\n",
        "orders/book.c": '#include "money/ledger.h"\nint book(Ledger *ledger) { return 0; }\n',
        "legacy/old.c": "struct Ledger { int x; };\n",
        "test/probe.h": "struct Probe { int x; };\n",
    },
    "C++": {
        "money/ledger.h": f"namespace shop {{\n// {DOC}\nclass SHOP_EXPORT Ledger {{\n"
        f" public:\n  int total();\n}};\n}}\n",
        "orders/book.cc": '#include "../money/ledger.h"\nint Book(shop::Ledger& ledger) { return 0; }\n',
        "legacy/old.cc": "class Ledger {};\n",
        "money/ledger_test.cc": "class Probe {};\n",
    },
    "PHP": {
        "money/Ledger.php": f"<?php\nnamespace Shop\\Money;\n/** {DOC} */\n#[Entity]\n"
        "final class Ledger { public function total() {} }\n",
        "orders/Book.php": "<?php\nnamespace Shop\\Orders;\nuse Shop\\Money\\{Coin, Ledger as Books};\n"
        "class Book { private Books $books; }\n",
        "legacy/Ledger.php": "<?php\nnamespace Shop\\Legacy;\nclass Ledger {}\n",
        "views/page.blade.php": "<?php class Probe {} ?>\n",
    },
    "Kotlin": {
        "src/money/Ledger.kt": f"package shop.money\n/** {DOC} */\n@Serializable\n"
        "data class Ledger(val cents: Int) {\n  fun total() = 0\n}\n",
        "src/orders/Book.kt": "package shop.orders\nimport shop.money.Ledger as Books\nclass Book(val books: Books)\n",
        "src/legacy/Old.kt": "package shop.legacy\nclass Ledger\n",
        "src/commonTest/Probe.kt": "class Probe\n",
    },
    "Swift": {
        "Package.swift": 'let package = Package(name: "shop", targets: [\n.target(name: "money"),\n'
        '.target(name: "orders", dependencies: [.target(name: "money")], path: "Sources/orders")])\n',
        "Sources/money/Ledger.swift": f"/// {DOC}\npublic struct Ledger {{}}\n"
        "extension Ledger {\n  public func total() -> Int { 0 }\n}\n",
        "Sources/orders/Book.swift": "import money\nstruct Book {\n  let ledger: Ledger\n}\n",
        "Sources/legacy/Old.swift": "public struct Ledger {}\n",
        "Tests/moneyTests/Probe.swift": "struct Probe {}\n",
    },
    "Ruby": {
        "lib/money/ledger.rb": f"module Money\n  # {DOC}\n  class Ledger\n    def total; end\n  end\nend\n",
        "lib/orders/book.rb": "class Book\n  def call = Money::Ledger.new\nend\n",
        "lib/legacy/old.rb": "module Legacy\n  class Ledger; end\nend\n",
        "spec/probe_spec.rb": "class Probe; end\n",
    },
}


@pytest.mark.parametrize("language", SAMPLES)
def test_the_type_that_others_use_comes_first_with_its_doc_and_its_users(make_repo, pages_of, language):
    pages = pages_of(make_repo(SAMPLES[language]))
    first = pages["concepts"].split("### ")[1]
    assert first.startswith(f"Ledger\n\n“{DOC}”")
    assert "Used by 1 other file, in `orders`" in first
    assert "`total`" in first.lower()
    assert "Probe" not in pages["concepts"]
    assert f" of {language} in " in pages["components"]
    assert "**Uses:** `money`" in pages["components"]


def test_a_name_in_a_comment_or_a_string_is_no_use(make_repo, pages_of):
    files = {
        "a/Ledger.java": "public class Ledger {}\n",
        "a/Book.java": '// Ledger\nclass Book { String s = "Ledger"; }\n',
    }
    assert "Used by" not in pages_of(make_repo(files))["concepts"]


def test_vendored_and_generated_code_is_not_ranked(make_repo, pages_of):
    extra = {
        "vendor/x/x.go": "package x\ntype Vendored struct{}\n",
        "money/wire.go": "// Code generated by wire. DO NOT EDIT.\n\npackage money\ntype Wired struct{}\n",
        "money/api.pb.go": "package money\ntype Message struct{}\n",
    }
    concepts = pages_of(make_repo(SAMPLES["Go"] | extra))["concepts"]
    assert [name for name in ("Ledger", "Vendored", "Wired", "Message") if name in concepts] == ["Ledger"]


def test_a_syntax_error_costs_only_the_broken_part_and_is_reported(make_repo, surveyed):
    result = surveyed(make_repo({"a.py": "class Ledger:\n    pass\n\n\ndef broken(:\n    )))\n"}))
    assert "### Ledger" in result.pages[1].markdown
    assert "a.py" in result.coverage.notes[0]


def test_a_language_without_a_parser_still_gets_components_and_says_what_is_missing(make_repo, pages_of):
    pages = pages_of(make_repo({"money/Ledger.scala": "class Ledger\n", "orders/Book.scala": "class Book\n"}))
    assert "### money" in pages["components"]
    assert "does not parse Scala" in pages["concepts"]


SOURCES = [
    (path, text) for files in SAMPLES.values() for path, text in files.items() if languages.language_of(path) and text
]


@given(st.sampled_from(SOURCES), st.integers(0, 200), st.integers(0, 40), st.binary(max_size=6))
def test_damaged_source_gives_lines_inside_the_file(source, at, length, junk):
    path, text = source
    data = text.encode()[:at] + junk.replace(b"\0", b"") + text.encode()[at + length :]
    outline = languages.outline(path, data, languages.language_of(path))
    assert all(1 <= found.line <= data.count(b"\n") + 1 for found in (*outline.symbols, *outline.imports))


@pytest.mark.parametrize(
    ("path", "opening", "closing"),
    [("a.rb", "module A\n", "end\n"), ("a.cc", "namespace a {\n", "}\n"), ("a.rs", "mod a {\n", "}\n")],
)
def test_absurd_nesting_is_cut_off(path, opening, closing):
    source = (opening * 3000 + closing * 3000).encode()
    assert languages.outline(path, source, languages.language_of(path)).parsed
