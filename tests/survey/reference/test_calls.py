"""Following calls to storage in each language, from a function and tables that are given."""

import pytest

from dashboard.git.snapshot import Snapshot
from explorer.survey.cache import SurveyCache
from explorer.survey.code.graph import Graph
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.matching import Matches
from explorer.survey.code.names import Names
from explorer.survey.progress import ProgressTracker
from explorer.survey.reference.code import Code, Place
from explorer.survey.reference.data.tables import Schema, Table
from explorer.survey.reference.flows import bodies
from explorer.survey.reference.flows.tracing import Step, Tracer


@pytest.fixture
def traced(make_repo):
    """The steps from the function `start` of the first file. The table `books` has the class `Book` of the last."""

    def traced(files, start, model="Book"):
        first, last = next(iter(files)), list(files)[-1]
        line = next(at for at, text in enumerate(files[first].split("\n"), 1) if start.rpartition(".")[2] in text)
        with Snapshot(str(make_repo(files))) as snapshot:
            cache, tracker = SurveyCache(None, "shop"), ProgressTracker(lambda *_: None, lambda: None, None)
            inventory = Inventory(snapshot, cache, tracker)
            graph, matches = Graph(inventory), Matches(inventory, cache, tracker)
            schema = Schema([Table("books", Place(last, 1), model=Place(last, 1, model))])
            tracer = Tracer(Code(inventory, graph, matches, Names(inventory, graph, matches)), schema)
            step = tracer.start(Place(first, line, start), ())
            tracer.trace(step)
        return list(_told(step))

    return traced


def _told(step):
    for part in step.parts:
        if isinstance(part, Step):
            yield part.name
            yield from _told(part)
        else:
            yield f"{'write' if part.writes else 'read'} {part.table or '?'} by {part.through or 'SQL'}"


BOOK = {"shop/models.py": "class Book:\n    pass\n"}


def test_python_is_followed_through_a_module_and_an_attribute_that_is_given_to_the_constructor(traced):
    files = {
        "shop/views.py": "from shop import services\n\ndef add(shelf: services.Shelf):\n"
        "    services.tidy()\n    shelf.put()\n",
        "shop/services.py": "from shop.models import Book\n\ndef tidy():\n    return 1\n\n"
        "class Store:\n    def keep(self):\n        book = Book()\n        book.save()\n\n"
        "class Shelf:\n    def __init__(self, store: Store):\n        self.store = store\n"
        "    def put(self):\n        Book.objects.filter(a=1).first()\n        self.store.keep()\n",
    }
    assert traced(files | BOOK, "add") == [
        "Shelf.put",
        "read books by Book.objects.filter",
        "Store.keep",
        "write books by book.save",
    ]


def test_a_session_names_the_table_of_what_it_is_given(traced):
    view = (
        "from shop.models import Book\n\ndef add(session):\n    book = session.get(Book, 1)\n    session.delete(book)\n"
    )
    assert traced({"shop/views.py": view} | BOOK, "add") == [
        "read books by session.get",
        "write books by session.delete",
    ]


@pytest.mark.parametrize(
    "body",
    [
        "thing.keep()",
        "keep()",  # the parameter, not the function
        "session.get('books')",
        "print('Select one from books')",
        "Book().tags.add(1)",
        "add(thing, keep, session)",
    ],
)
def test_what_only_looks_like_a_way_to_storage_is_dropped(traced, body):
    view = (
        f"from shop.models import Book\n\ndef add(thing, keep, session):\n    {body}\n\n"
        "def keep():\n    Book.objects.create()\n"
    )
    assert traced({"shop/views.py": view} | BOOK, "add") == []


def test_javascript_is_followed_through_require_and_a_wrapped_function(traced):
    files = {
        "src/routes.js": "const shelf = require('./shelf');\n"
        "const add = guarded(async (req) => { await shelf.put(req) });\n",
        "src/shelf.js": "const put = async (req) => knex('books').where({}).update(req);\nmodule.exports = { put };\n",
    }
    assert traced(files, "add") == ["shelf.put", "write books by knex.where.update"]


def test_typescript_is_followed_through_injected_services_to_a_repository(traced):
    files = {
        "src/api.ts": "import { Shelf } from './shelf';\nexport class Api {\n"
        "  constructor(private readonly shelf: Shelf) {}\n  @Post()\n  add() { return this.shelf.put(); }\n}\n",
        "src/shelf.ts": "import { Book } from './book';\nexport class Shelf {\n"
        "  constructor(@Inject(Book) private books: Repository<Book>) {}\n"
        "  async put() {\n    await this.prisma.book.findMany();\n    this.books.create({});\n"
        "    await this.books.save({});\n  }\n}\n",
        "src/book.ts": "export class Book {}\n",
    }
    assert traced(files, "Api.add") == ["Shelf.put", "read books by prisma.book.findMany", "write books by books.save"]


def test_go_is_followed_through_an_interface_to_the_one_type_that_has_its_methods(traced):
    files = {
        "api/api.go": "package api\n\nfunc (a *API) Add() {\n\ta.shelf.Put()\n}\n\n"
        "type Shelf interface {\n\tPut()\n}\n\ntype API struct {\n\tshelf Shelf\n}\n",
        "go.mod": "module example.com/shop\n",
        "store/put.go": "package store\n\nconst count = `SELECT count(*) FROM books`\n\n"
        "func (s *Store) Put() {\n\ts.db.QueryRow(count)\n\ts.db.Create(&Book{})\n}\n",
        "store/store.go": "package store\n\ntype Store struct {\n\tdb *gorm.DB\n}\n\ntype Book struct{}\n",
    }
    assert traced(files, "API.Add") == ["Store.Put", "read books by SQL", "write books by s.db.Create"]


JAVA = {
    "Api.java": "class Api {\n  private Shelf shelf;\n  void add() { shelf.put(1); }\n}\n",
    "Shelf.java": "interface Shelf { void put(int a); }\n",
    "Oak.java": "class Oak implements Shelf {\n  private Books books;\n  public void put() { books.findAll(); }\n"
    "  public void put(int a) { this.books.save(a); }\n}\n",
    "Books.java": "interface Books extends JpaRepository<Book, Long> {}\n",
    "Book.java": "class Book {}\n",
}


def test_java_is_followed_through_the_only_implementation_and_the_overload_that_fits(traced):
    assert traced(JAVA, "Api.add") == ["Oak.put", "write books by books.save"]


def test_an_interface_with_two_implementations_is_not_followed(traced):
    files = {"Api.java": "", "Pine.java": "class Pine implements Shelf { public void put(int a) {} }\n"} | JAVA
    assert traced(files, "Api.add") == []


def test_kotlin_is_followed_through_the_properties_of_a_constructor(traced):
    files = {
        "Api.kt": "class Api(private val shelf: Shelf) {\n  fun add() {\n    shelf.put()\n  }\n}\n",
        "Shelf.kt": "class Shelf(val books: Books) {\n  fun put() = books.deleteById(1)\n}\n\n"
        "interface Books : CrudRepository<Book, Long>\n",
        "Book.kt": "class Book\n",
    }
    assert traced(files, "Api.add") == ["Shelf.put", "write books by books.deleteById"]


def test_csharp_is_followed_to_a_set_of_its_context(traced):
    files = {
        "Api.cs": "class Api(IShelf shelf) {\n  public async Task Add() { await shelf.PutAsync(); }\n}\n",
        "Shelf.cs": "interface IShelf { Task PutAsync(); }\nclass Shelf : IShelf {\n  private readonly Shop _shop;\n"
        "  public async Task PutAsync() { _shop.Books.Add(null); await _shop.SaveChangesAsync(); }\n}\n",
        "Shop.cs": "class Shop : DbContext { public DbSet<Book> Books { get; set; } }\nclass Book {}\n",
    }
    assert traced(files, "Api.Add") == ["Shelf.PutAsync", "write books by _shop.Books.Add"]


def test_rust_is_followed_through_an_extractor_to_sql_in_a_macro(traced):
    files = {
        "src/api.rs": "use crate::shelf::Shelf;\n\n"
        "async fn add(State(shelf): State<Arc<Shelf>>) {\n    shelf.put().await?;\n}\n",
        "Cargo.toml": '[package]\nname = "shop"\n',
        "src/lib.rs": "mod api;\nmod shelf;\n",
        "src/shelf.rs": "pub struct Shelf;\n\nimpl Shelf {\n    pub async fn put(&self) {\n"
        '        sqlx::query!(r#"insert into "books" (a) values ($1)"#, 1);\n    }\n}\n',
    }
    assert traced(files, "add") == ["Shelf.put", "write books by SQL"]


def test_ruby_is_followed_through_its_own_methods_and_instance_variables(traced):
    files = {
        "app/api.rb": "class Api\n  def add\n    fetch_book\n    @book.shelve\n  end\n\n"
        "  def fetch_book\n    @book = Book.find(1)\n  end\nend\n",
        "app/book.rb": "class Book < ApplicationRecord\n  def shelve\n    update!(shelved: true)\n  end\nend\n",
    }
    assert traced(files, "Api.add") == [
        "Api.fetch_book",
        "read books by Book.find",
        "Book.shelve",
        "write books by update!",
    ]


def test_php_is_followed_through_promoted_properties_and_return_types(traced):
    files = {
        "app/Api.php": "<?php\nnamespace App;\nclass Api {\n  function __construct(protected Shelf $shelf) {}\n"
        "  function add() {\n    $book = $this->shelf->take();\n    $book->save();\n  }\n}\n",
        "app/Shelf.php": "<?php\nnamespace App;\nclass Shelf {\n"
        "  function take(): Book { return Book::query()->first(); }\n}\n",
        "app/Book.php": "<?php\nnamespace App;\nclass Book extends Model {}\n",
    }
    assert traced(files, "Api.add") == ["Shelf.take", "read books by Book.query", "write books by book.save"]


def test_no_more_files_are_read_than_the_limit(traced, monkeypatch):
    monkeypatch.setattr(bodies, "MAX_FILES", 1)
    assert traced(JAVA, "Api.add") == []


def test_an_argument_tells_which_table_a_shared_function_saves_and_a_union_does_not(traced):
    view = (
        "from shop.models import Book\n\ndef add(other):\n    keep({})\n\ndef keep(row: Book | Pen):\n    row.save()\n"
    )
    assert traced({"shop/views.py": view.format("Book()")} | BOOK, "add") == ["keep", "write books by row.save"]
    assert traced({"shop/views.py": view.format("other")} | BOOK, "add") == []
