"""The tables that are left when a repo's migrations have been applied."""

import sqlite3
import time
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.survey.reference.data import sql
from explorer.survey.reference.data.changes import Database
from tests.survey.reference.data_pages import data_page, tables_on


def replayed(text):
    database = Database()
    database.apply("a.sql", "", sql.changes(text))
    return {table.name: list(table.columns) for table in database.tables.values()}


def test_sql_migrations_apply_upwards_in_the_order_of_their_versions(make_repo, pages_of):
    files = {
        "migrations/1_start.up.sql": """CREATE TABLE public.people (
  id bigserial PRIMARY KEY, -- not; a (statement
  nick varchar(20) NOT NULL DEFAULT 'a;b' UNIQUE,
  age int CHECK (age > 0)
);
CREATE TABLE posts (id int, author int, editor int REFERENCES people, PRIMARY KEY (id));
CREATE TABLE scratch (a int);
CREATE FUNCTION wipe() RETURNS void AS $$ BEGIN DROP TABLE posts; END $$ LANGUAGE plpgsql;
""",
        "migrations/1_start.down.sql": "DROP TABLE posts;",
        "migrations/2_keys.sql": """-- +goose Up
DO $$ BEGIN ALTER TABLE posts ADD CONSTRAINT by FOREIGN KEY (author) REFERENCES people (id); END $$;
ALTER TABLE posts ADD COLUMN titel text, DROP CONSTRAINT posts_editor_fkey;
-- +goose Down
DROP TABLE people;
""",
        "migrations/10_tidy.sql": """-- migrate:up
ALTER TABLE posts RENAME titel TO title;
ALTER TABLE people DROP COLUMN age, ALTER nick DROP NOT NULL;
ALTER TABLE people RENAME TO users;
DROP TABLE IF EXISTS scratch CASCADE;
-- migrate:down
CREATE TABLE scratch (a int);
""",
        "tests/fixture.sql": "CREATE TABLE fake (a int);",
    }
    pages = pages_of(make_repo(files))
    assert tables_on(pages) == {"users": "id* nick!?", "posts": "id* author>users editor title"}
    assert "| `id` | `bigserial` | primary | no | `migrations/1_start.up.sql:2` |" in data_page(pages)


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        (
            "CREATE TABLE `a` (`x` int unsigned COMMENT 'it\\'s, fine', y enum('p','q'), KEY k (x)) ENGINE=InnoDB;"
            "ALTER TABLE a CHANGE x z bigint, ADD (v int, w int), ADD INDEX (y), DROP y; RENAME TABLE a TO b",
            {"b": ["z", "v", "w"]},
        ),
        (
            "CREATE TABLE a (x, key varchar(9), UNIQUE (x) ON CONFLICT REPLACE) WITHOUT ROWID;"
            "CREATE TEMP TABLE b (x); CREATE VIRTUAL TABLE c USING fts5(body, tokenize = 'porter')",
            {"a": ["x", "key"], "c": ["body"]},
        ),
        ("CREATE TABLE [dbo].[a] ([x] nvarchar(max))\nGO\nALTER TABLE a ADD y int\nGO", {"a": ["x", "y"]}),
        (
            "create table a (checksum text, index_name text, check_in bool)",
            {"a": ["checksum", "index_name", "check_in"]},
        ),
    ],
)
def test_each_dialect_is_read(text, tables):
    assert replayed(text) == tables


def test_of_the_same_tables_in_several_dialects_one_is_shown(make_repo, pages_of):
    files = {f"db/{name}/schema.sql": f"CREATE TABLE a ({name}_id int);" for name in ("h2", "postgres", "sqlite")}
    assert tables_on(pages_of(make_repo(files))) == {"a": "postgres_id"}


def test_what_cannot_be_read_is_listed_and_costs_only_its_clause(make_repo, pages_of):
    pages = pages_of(make_repo({"schema.sql": "CREATE TABLE a (\n x int,\n y int not not,\n z int);"}))
    assert tables_on(pages) == {"a": "x z"}
    assert "`schema.sql:3`: this change to a could not be read" in data_page(pages)


@pytest.mark.parametrize(
    ("path", "source"),
    [
        (
            "store/db.go",
            'package store\nvar all = []M{{Up: `CREATE TABLE a (x int, y int)`, Down: "DROP TABLE a"},\n'
            '{Up: "ALTER TABLE a " + "DROP y"}}',
        ),
        (
            "src/db.rs",
            'fn all() { M::up(r#"CREATE TABLE a (x int, y int)"#).down("DROP TABLE a"); run("ALTER TABLE a DROP y"); }',
        ),
        (
            "db.py",
            'NAME = "a"\nSTEPS = [f"CREATE TABLE {NAME} (x int, " "y int)", "ALTER TABLE a DROP y"]\n'
            'def reset():\n    run("DROP TABLE a")',
        ),
        (
            "migrations/001_a.js",
            "exports.up = () => q(`CREATE TABLE a (x int)`)\nexports.down = () => q('DROP TABLE a')",
        ),
        ("Db.java", 'class Db { void make() { run("CREATE TABLE a (" + "x int)"); } }'),
        ("Db.cs", 'class Db { void Make() { Run(@"CREATE TABLE a (x int)"); } }'),
        ("Db.kt", 'fun make() {\n    run("""CREATE TABLE a (x int)""")\n}\n'),
        ("db.php", "<?php\nrun(<<<SQL\nCREATE TABLE a (x int)\nSQL);\n"),
        ("db.rb", "run <<~SQL\n  CREATE TABLE a (x int)\nSQL\n"),
        ("Db.swift", 'func make() {\n    run("""\n    CREATE TABLE a (x int)\n    """)\n}\n'),
    ],
)
def test_sql_is_read_from_the_strings_of_source_files(make_repo, pages_of, path, source):
    assert tables_on(pages_of(make_repo({path: source}))) == {"a": "x"}


def laravel(up):
    down = "Schema::dropIfExists('users');"
    return (
        f"<?php\nreturn new class extends Migration {{\nfunction up() {{\n{up}\n}}\nfunction down() {{ {down} }}\n}};"
    )


LARAVEL = {
    "database/migrations/2020_01_01_000000_start.php": laravel("""
Schema::create('users', function (Blueprint $table) {
    $table->id();
    $table->string('mail')->unique();
    $table->softDeletes();
    $table->index('mail');
});
Schema::create('posts', function (Blueprint $table) {
    $table->foreignId('user_id')->nullable()->constrained();
    $table->morphs('about');
    $table->timestamps();
});
Schema::create('drafts', fn (Blueprint $table) => $table->id());"""),
    "database/migrations/2021_01_01_000000_tidy.php": laravel("""
foreach (['users', 'posts'] as $name) {
    Schema::table($name, fn (Blueprint $table) => $table->boolean('hidden'));
}
$tidy = function (Blueprint $table) {
    $table->renameColumn('mail', 'email');
    $table->dropSoftDeletes();
};
Schema::table('users', $tidy);
Schema::rename('posts', 'articles');
Schema::drop('drafts');
Schema::create(config('audit.table'), fn (Blueprint $table) => $table->id());"""),
    "app/User.php": """<?php
class User extends Authenticatable { function posts() { return $this->hasMany(Post::class)->latest(); } }""",
    "app/Post.php": "<?php\nclass Post extends Model { protected $table = 'articles'; }",
}


def test_laravel_migrations_are_applied_and_tied_to_their_models(make_repo, pages_of):
    pages = pages_of(make_repo(LARAVEL))
    assert tables_on(pages) == {
        "users (User)": "id* email! hidden posts~articles",
        "articles (Post)": "user_id?>users about_type about_id created_at? updated_at? hidden",
    }
    assert "a table is named here at run time" in data_page(pages)


RAILS = {
    "db/migrate/20200101000000_start.rb": """class Start < ActiveRecord::Migration[7.0]
  def change
    create_table :people do |t|
      t.string :name, :nick, null: false
    end
    create_table(:posts, id: :uuid, default: -> { "uuid()" }) { |t| t.references :person, foreign_key: true }
    reversible do |way|
      way.down { drop_table :posts }
    end
  end
end
""",
    "db/migrate/20210101000000_tidy.rb": """class Tidy < ActiveRecord::Migration[7.0]
  def up
    remove_column :people, :nick, :string
    change_table(:people) { |t| t.rename :name, :full_name }
    %i[people posts].each { |table| add_column table, :hidden, :boolean, null: false }
    execute <<~SQL
      ALTER TABLE posts ADD body text
    SQL
  end

  def down
    drop_table :people
  end
end
""",
    "app/models/person.rb": "class Person < ApplicationRecord\n  has_many :notes, class_name: 'Post'\nend\n",
    "app/models/admin.rb": "class Admin < Person\n  has_many :posts\nend\n",
    "app/models/post.rb": "class Post < ApplicationRecord\n  belongs_to :person\nend\n",
}


def test_rails_migrations_are_applied_and_tied_to_their_models(make_repo, pages_of):
    assert tables_on(pages_of(make_repo(RAILS))) == {
        "people (Person)": "id* full_name hidden notes~posts",
        "posts (Post)": "id* person_id?>people hidden body person~people",
    }


def test_the_schema_of_rails_stands_for_its_migrations(make_repo, pages_of):
    schema = """# This file is auto-generated from the current state of the database.
ActiveRecord::Schema[7.0].define(version: 1) do
  create_table "people", force: :cascade do |t|
    t.bigint "boss_id"
    t.index ["boss_id"], name: "by_boss", unique: true
  end
  add_foreign_key "people", "people", column: "boss_id"
end
"""
    pages = pages_of(make_repo(RAILS | {"db/schema.rb": schema}))
    assert tables_on(pages) == {"people (Person)": "id* boss_id!?>people"}


def test_a_second_survey_gives_the_same_page(make_repo, pages_of, tmp_path):
    repo = make_repo(LARAVEL | RAILS | {"db.py": 'SQL = "CREATE TABLE a (x int PRIMARY KEY)"'})
    cold, warm = (data_page(pages_of(repo, cache_dir=tmp_path / "cache")) for _ in range(2))
    assert cold == warm == data_page(pages_of(repo))


TABLES, COLUMNS = st.sampled_from(["a", "b", '"order"']), st.sampled_from(["x", "y", '"key"', "`z z`"])
STATEMENTS = st.one_of(
    st.builds("CREATE TABLE {} ({} int, {} text DEFAULT ';)')".format, TABLES, COLUMNS, COLUMNS),
    st.builds("ALTER TABLE {} ADD COLUMN {} int".format, TABLES, COLUMNS),
    st.builds("ALTER TABLE {} DROP COLUMN {}".format, TABLES, COLUMNS),
    st.builds("ALTER TABLE {} RENAME COLUMN {} TO {}".format, TABLES, COLUMNS, COLUMNS),
    st.builds("ALTER TABLE {} RENAME TO {}".format, TABLES, TABLES),
    st.builds("/* DROP TABLE a; */ DROP TABLE {}".format, TABLES),
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(STATEMENTS, min_size=10, max_size=30))
def test_replaying_leaves_what_sqlite_leaves(statements):
    accepted = []
    with closing(sqlite3.connect(":memory:")) as database:
        for statement in statements:
            with suppress(sqlite3.OperationalError):
                database.execute(statement)
                accepted.append(statement)
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master")]
        expected = {name: [row[1] for row in database.execute(f"PRAGMA table_info('{name}')")] for name in names}
    assert replayed(";\n".join(accepted)) == expected


WORDS = (
    "ADD DROP RENAME ALTER CHANGE MODIFY TO COLUMN CONSTRAINT PRIMARY FOREIGN KEY UNIQUE REFERENCES TYPE NOT NULL LIKE"
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*WORDS.split(), *"ax(),;'\"\n1.", "(x)"]), max_size=8).map(" ".join))
def test_broken_sql_never_fails_and_is_cited_within_its_text(words):
    text = f"CREATE TABLE a (x int); ALTER TABLE a {words}; CREATE TABLE b ({words})"
    assert replayed(text)
    assert all(1 <= change.line <= text.count("\n") + 1 for change in sql.changes(text))


@pytest.mark.parametrize(
    "piece", ["/* ", "'", "AS $a$ ", "-- ", " ", "\n", "BEGIN ALTER TABLE a ", "THEN CREATE TABLE a ("]
)
def test_repetitive_sql_takes_linear_time(piece):
    started = time.process_time()
    sql.changes(piece * 10_000)
    assert time.process_time() - started < 3
