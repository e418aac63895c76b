"""The rules' engine: expressions read alike in every language, and names are followed to their values."""

import pytest

from dashboard.git.snapshot import Snapshot
from explorer.survey import languages
from explorer.survey.cache import SurveyCache
from explorer.survey.code.graph import Graph
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.matching import Matches
from explorer.survey.code.names import Names
from explorer.survey.languages.reader import load_grammar
from explorer.survey.progress import ProgressTracker
from explorer.survey.rules import rulebook
from explorer.survey.rules.matches import CUT, Expression, Kind

SUFFIXES = ["py", "js", "ts", "tsx", "go", "rs", "java", "kt", "cs", "rb", "php", "swift", "c", "cpp"]
DEFINITION = {
    "py": "x = {}",
    "ts": "const x = {};",
    "go": "package p\nvar x = {}",
    "java": "class C {{ Object x = {}; }}",
    "kt": "val x = {}",
    "cs": "class C {{ object x = {}; }}",
    "rs": "const x: T = {};",
    "rb": "x = {}",
    "php": "<?php $x = {};",
}


def matches_in(suffix, source):
    return languages.matches(f"a.{suffix}", source.encode(), languages.language_of(f"a.{suffix}"), "names")


def shown(value):
    inside = ", ".join(map(shown, value.items))
    forms = {Kind.TEXT: repr(value.text), Kind.CALL: f"{value.text}({inside})", Kind.INDEX: f"{value.text}[{inside}]"}
    form = forms.get(value.kind, value.text if value.kind in (Kind.NAME, Kind.LITERAL) else f"{value.kind}<{inside}>")
    return f"{value.key}=" * bool(value.key) + (f"{shown(value.on)} > " if value.on else "") + form


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_rule_fits_the_grammars_that_it_names(suffix):
    language = languages.language_of(f"a.{suffix}")
    grammar = load_grammar(languages.reader_for(language).grammar)
    for rule in rulebook.rules_for(language.name):
        query = rulebook.compiled(rule, grammar)
        assert all("kind" in query.pattern_settings(at) for at in range(query.pattern_count)), rule.name


@pytest.mark.parametrize(
    ("suffix", "source", "read"),
    [
        ("py", "a.b('p' \"q\\n\", r'\\n', k=[-2, *z]).c()", "a.b('pq\\n', '\\\\n', k=list<-2, spread<z>>) > c()"),
        ("py", "env['A'] or f'{base}/x'", "either<env['A'], join<base, '/x'>>"),
        ("ts", "a?.b(`x${y}`, {k: 1, s}, (z) => 1)", "a.b(join<'x', y>, list<k=1, s=s>, function<z>)"),
        ("ts", "new A<T>().b ?? sql`hi`", "either<A() > b, sql('hi')>"),
        ("go", 'a.B(`r`, &T{K: 1}, []string{"a"}, func(r R) {})', "a.B('r', T(K=1), list<'a'>, function<r>)"),
        ("java", 'a.b("x" + Y.Z, new D(1), E.class).c(F::g)', "a.b(join<'x', Y.Z>, D(1), E) > c(F.g)"),
        ("kt", 'a.b("x$y/${z}", k = true) { 1 }', "a.b(join<'x', y, '/', z>, k=true, function<>)"),
        ("cs", 'a.B<T>($"x{y}", new D {P = 2}, k: new[] {"a"})["i"]', "a.B(join<'x', y>, D(P=2), k=list<'a'>) > ['i']"),
        ("rs", 'A::b("s", &x, S {k: 1}, m!(k = "v")).c::<T>()?', "A.b('s', x, S(k=1), m(k='v')) > c()"),
        (
            "rb",
            'A::B.c(:s, k: %i[a b], "q" => ENV["X"]) { |t| 1 }',
            "A.B.c('s', k=list<'a', 'b'>, q=ENV['X'], function<t>)",
        ),
        ("rb", "run(<<~SQL)\nhi\nSQL\n", "run('\\nhi\\n')"),
        (
            "php",
            "\\N\\A::b([C::class, 'k' => 1], $t->u)?->c('a' . B)",
            "N.A.b(list<C.class, k=1>, t.u) > c(join<'a', B>)",
        ),
        ("php", "<<<SQL\na\nb\nSQL", "'a\\nb'"),
    ],
)
def test_expressions_read_alike_in_every_language(suffix, source, read):
    found = [match for match in matches_in(suffix, DEFINITION[suffix].format(source)) if match.get("name").text == "x"]
    assert shown(found[0].get("value")) == read


def test_deep_and_long_expressions_are_cut_and_not_fatal():
    deep = matches_in("py", "x = " + "[" * 5000 + "]" * 5000 + "\ny = a" + ".b()" * 5000)
    assert [match.get("name").text for match in deep] == ["x", "y"]
    (long,) = matches_in("py", "x = App()" + ".b()" * 250)
    assert [link.text for link in long.get("value").chain] == ["App"] + ["b"] * 250
    assert CUT in {match.kind for match in matches_in("py", "x = 1\n" * (rulebook.MAX_MATCHES + 1))}


@pytest.mark.parametrize(
    ("files", "name", "text"),
    [
        (
            {
                "app/a.py": "from app.conf import settings as s",
                "app/conf.py": "V = '/v1'\nclass Base:\n  P: str = f'/api{V}'\nclass S(Base): ...\nsettings = S()",
            },
            "s.P",
            "/api/v1",
        ),
        (
            {"app/a.py": "from . import conf", "app/conf.py": "from .more import *", "app/more.py": "P = '/p'"},
            "conf.P",
            "/p",
        ),
        ({"a.py": "P = '/one'\nif DEBUG:\n  P = '/two'"}, "P", None),
        ({"a.py": "P = Q + Q\nQ = P + P"}, "P", None),
        ({"a.py": "P = input()"}, "P", None),
        ({"a.go": 'package a\nimport "other/c"\nvar x = c.P', "b.go": 'package a\nconst P = "/p"'}, "c.P", None),
        (
            {"a.ts": "import c from './c'", "c.ts": "const c = {api: {p: '/p'}} as const\nexport default c"},
            "c.api.p",
            "/p",
        ),
        (
            {
                "a.ts": "import {B as C} from './b'",
                "b.ts": "export {A as B} from './c'",
                "c.ts": "export enum A {P = '/p'}",
            },
            "C.P",
            "/p",
        ),
        ({"a.js": "const c = require('./c')", "c.js": "const P = '/p'\nmodule.exports = {P}"}, "c.P", "/p"),
        (
            {
                "src/main.rs": "use crate::{api::{self, paths::P as Q}};",
                "src/api/mod.rs": "pub mod paths;",
                "src/api/paths.rs": "pub const P: &str = super::super::more::R;",
                "src/more.rs": 'pub const R: &str = "/p";',
            },
            "Q",
            "/p",
        ),
        (
            {
                "web/a.ts": "import {P} from '@paths/c'",
                "web/tsconfig.json": '{"compilerOptions": {"paths": {"@paths/*": ["lib/*"],}}} // aliases',
                "web/lib/c.ts": "export const P = '/p'",
            },
            "P",
            "/p",
        ),
        ({"a.js": "const {P: Q} = require('./c')", "c.js": "exports.P = '/p'"}, "Q", "/p"),
        (
            {
                "a.go": 'package a\nimport "shop/c"\nvar x = c.P',
                "c/c.go": 'package c\nconst P = "/p"',
                "go.mod": "module shop\n",
            },
            "c.P",
            "/p",
        ),
        (
            {
                "A.java": "package p; class A { String x = Paths.P; }",
                "Paths.java": 'package p; class Paths { static final String P = "/p"; }',
            },
            "Paths.P",
            "/p",
        ),
    ],
)
def test_a_name_is_followed_to_its_text_or_given_up(make_repo, files, name, text):
    with Snapshot(str(make_repo(files))) as snapshot:
        cache, tracker = SurveyCache(None, ""), ProgressTracker(lambda *_: None, lambda: None, None)
        inventory = Inventory(snapshot, cache, tracker)
        names = Names(inventory, Graph(inventory), Matches(inventory, cache, tracker))
        assert names.text(next(iter(files)), Expression(Kind.NAME, name)) == text
