"""The tables that each ORM's models declare."""

import re

import mmdr

from tests.survey.reference.data_pages import data_page, tables_on

DJANGO = {
    "settings.py": 'AUTH_USER_MODEL = "people.Member"\n',
    "accounts/__init__.py": "",
    "accounts/apps.py": 'from django.apps import AppConfig\nclass Config(AppConfig):\n    label = "people"\n',
    "accounts/models.py": """from django.contrib.auth.models import AbstractBaseUser
from django.db import models
class Member(AbstractBaseUser):
    email = models.EmailField(unique=True)
    friends = models.ManyToManyField("self")
""",
    "store/__init__.py": "",
    "store/base.py": """from django.db import models
class Dated(models.Model):
    made = models.DateTimeField(null=True)
    legacy = models.TextField()
    class Meta:
        abstract = True
""",
    "store/forms.py": "from django.db import models\nclass F(forms.Form):\n    a = forms.CharField()\n",
    "store/models/orders.py": """from django.conf import settings
from django.db import models
from store.base import Dated
class Order(Dated):
    legacy = None
    buyer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    goods = models.ManyToManyField("Good", through="Line")
    objects = models.Manager()
class Good(models.Model):
    code = models.CharField(primary_key=True, db_column="sku")
    class Meta:
        db_table = "goods"
class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
    good = models.ForeignKey(to="store.Good", on_delete=models.CASCADE)
class Gift(Order):
    note = models.TextField()
class Recent(Order):
    class Meta:
        proxy = True
""",
    "tests/models.py": "from django.db import models\nclass Dummy(models.Model):\n    a = models.TextField()\n",
}


def test_django_models_get_their_apps_names_and_their_bases_fields(make_repo, pages_of):
    assert tables_on(pages_of(make_repo(DJANGO))) == {
        "people_member (Member)": "id* password last_login email! friends~people_member",
        "people_member_friends": "id* from_member_id>people_member to_member_id>people_member",
        "store_order (Order)": "id* made? buyer_id>people_member goods~goods",
        "goods (Good)": "sku*",
        "store_line (Line)": "id* order_id>store_order good_id>goods",
        "store_gift (Gift)": "order_ptr_id*>store_order note",
    }


def test_the_page_opens_with_the_main_tables_and_draws_them(make_repo, pages_of):
    page = data_page(pages_of(make_repo(DJANGO)))
    assert all(word in page[:280] for word in ("shop", "`store_order`", "Django models"))
    assert "| `buyer_id` | `ForeignKey` | → `people_member` | no | `store/models/orders.py:6` |" in page
    assert "store_line" in mmdr.render(re.search(r"```mermaid\n(.*?)```", page, re.DOTALL)[1]).svg()


def test_a_repo_without_tables_has_no_page(make_repo, pages_of):
    source = '''"""CREATE TABLE example (a int)"""
from pydantic import BaseModel, Field
class Order(BaseModel):
    total: int = Field()
failure = "could not create table orders (%s)"
'''
    assert "data" not in pages_of(make_repo({"app.py": source}))


def test_models_that_inherit_in_a_circle_or_from_outside_are_not_guessed(make_repo, pages_of):
    source = """from django.db import models
from trees import TreeModel
class A(B):
    a = models.TextField()
class B(A):
    b = models.TextField()
class Node(TreeModel):
    name = models.TextField()
"""
    page = data_page(pages_of(make_repo({"app/models.py": source})))
    assert "`app/models.py:7`: app_node may get more columns from TreeModel" in page


def test_sqlalchemy_reads_both_styles_with_mixins_and_inheritance(make_repo, pages_of):
    files = {
        "app/base.py": """from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
key = Annotated[int, mapped_column(primary_key=True)]
class Base(DeclarativeBase):
    id: Mapped[key]
def counter():
    return Column(Integer)
class Owned:
    @declared_attr
    def owner_id(cls):
        return Column(ForeignKey("users.id"), nullable=True)
""",
        "app/models.py": """from app.base import Base, Owned, counter
likes = Table("likes", Base.metadata, Column("user_id", ForeignKey("users.id"), primary_key=True))
class User(Base):
    __tablename__ = "users"
    name: Mapped[str | None] = mapped_column("full_name", String(20), unique=True)
    posts: Mapped[list["Post"]] = relationship()
class Admin(User):
    level = Column(Integer)
class Post(Owned, Base):
    __tablename__ = "posts"
    views = counter()
    owner = relationship(User)
""",
        "app/upgrade.py": "import alembic\nclass Old(Base):\n    __tablename__ = 'old'\n    id = Column(Integer)\n",
        "web/models.py": "class PageView(db.Model):\n    id = db.Column(db.Integer, primary_key=True)\n",
    }
    assert tables_on(pages_of(make_repo(files))) == {
        "users (User)": "id* full_name!? level posts~posts",
        "posts (Post)": "id* owner_id?>users views",
        "likes": "user_id*>users",
        "page_view (PageView)": "id*",
    }


def test_a_base_may_name_the_tables_and_a_name_that_is_computed_is_not_guessed(make_repo, pages_of):
    source = """@as_declarative()
class Base:
    @declared_attr
    def __tablename__(cls):
        return cls.__name__.lower()
class PageView(Base):
    id = Column(Integer, primary_key=True)
class Visit(Base):
    __tablename__ = plural("visit")
    id = Column(Integer, primary_key=True)
"""
    pages = pages_of(make_repo({"models.py": source}))
    assert tables_on(pages) == {"pageview (PageView)": "id*", "Visit (Visit)": "id*"}
    assert "the table of Visit is named at run time" in data_page(pages)


def test_only_sqlmodel_classes_that_are_tables_count(make_repo, pages_of):
    source = """from sqlmodel import Field, Relationship, SQLModel
class TeamBase(SQLModel):
    name: str = Field(unique=True)
    motto: str | None = None
class TeamIn(TeamBase):
    code: str
class Team(TeamBase, table=True):
    id: int | None = Field(default=None, primary_key=True)
    players: list["TeamPlayer"] = Relationship()
class TeamPlayer(SQLModel, table=True):
    kinds: ClassVar[int] = 2
    team_id: int = Field(foreign_key="team.id")
    notes: str = Field(sa_column=Column("remarks", Text, nullable=True))
"""
    assert tables_on(pages_of(make_repo({"models.py": source}))) == {
        "team (Team)": "name! motto? id* players~teamplayer",
        "teamplayer (TeamPlayer)": "team_id>team remarks?",
    }


def test_prisma_models_in_several_files_appear_once_beside_their_migrations(make_repo, pages_of):
    files = {
        "prisma/user.prisma": """model User {
  id    Int     @id @default(autoincrement())
  site  String? @default("http://a") @map("web_site") // not @unique
  // gone String
  seats Seat[]
  @@map("users")
}
""",
        "prisma/seat.prisma": """enum Role {
  OWNER
}
model Seat {
  userId Int  @map("user_id")
  role   Role
  user   User @relation(fields: [userId], references: [id])
  @@id([userId, role])
}
""",
        "prisma/migrations/1_start/migration.sql": 'CREATE TABLE "users" ("id" SERIAL, "gone" TEXT);',
    }
    assert tables_on(pages_of(make_repo(files))) == {
        "users (User)": "id* web_site? seats~Seat",
        "Seat (Seat)": "user_id*>users role*",
    }


def test_drizzle_follows_prefixes_shared_columns_and_references(make_repo, pages_of):
    source = """import { pgTable, pgTableCreator } from "drizzle-orm/pg-core";
const createTable = pgTableCreator((name) => `shop_${name}`);
const dated = { madeAt: timestamp("made_at").notNull() };
export const users = createTable("user", (d) => ({ id: d.serial().primaryKey(), mail: d.text().unique(), ...dated }));
export const seats = pgTable("seats", {
  userId: integer("user_id").notNull().references(() => users.id),
  row: text(),
}, (t) => [primaryKey({ columns: [t.userId, t.row] })]);
"""
    assert tables_on(pages_of(make_repo({"src/schema.ts": source}))) == {
        "shop_user (users)": "id* mail!? made_at",
        "seats (seats)": "user_id*>shop_user row*",
    }


def test_typeorm_entities_have_inherited_embedded_and_joining_columns(make_repo, pages_of):
    files = {
        "src/base.ts": """import { Column } from "typeorm";
export abstract class Row { @PrimaryGeneratedColumn("uuid") id: string; }
export class Name { @Column() first: string; }
""",
        "src/post.ts": """import { Entity } from "typeorm";
import { Name, Row } from "./base";
@Entity({ name: "people" })
export class Person extends Row {
  @Column(() => Name) name: Name;
  @OneToMany(() => BlogPost, (post) => post.author) posts: BlogPost[];
  cached: string;
}
@Entity()
export class BlogPost extends Row {
  @Index() @Column("text", { name: "body_text", nullable: true }) body: string;
  @ManyToOne(() => Person, { nullable: false }) author: Person;
  @ManyToMany((type) => Person) @JoinTable() fans: Person[];
}
""",
        "src/migrations/1-start.ts": """export class Start {
  async up(runner) { await runner.query(`CREATE TABLE "old" ("a" int)`); await runner.dropTable("old"); }
  async down(runner) { await runner.query(`CREATE TABLE "older" ("a" int)`); }
}
""",
    }
    assert tables_on(pages_of(make_repo(files))) == {
        "people (Person)": "id* nameFirst posts~blog_post",
        "blog_post (BlogPost)": "id* body_text? authorId>people fans~people",
        "blog_post_fans_people": "blogPostId*>blog_post peopleId*>people",
    }


def test_jpa_entities_in_java_are_named_as_spring_boot_names_them(make_repo, pages_of):
    sources = {
        "App": "import org.springframework.boot.SpringApplication;\nclass App {}",
        "Row": "@MappedSuperclass class Row { @Id Long id; private static final long VERSION = 1; }",
        "Address": "@Embeddable class Address { String zipCode; }",
        "Buyer": """@Entity @Table(name = "buyers") class Buyer extends Row {
  @Column(name = "mail", unique = true) String email;
  @Embedded Address home;
  @Transient int age;
  @OneToMany(mappedBy = "placedBy") List<ShopOrder> orders;
}""",
        "Firm": "@Entity class Firm extends Buyer { String taxCode; }",
        "ShopOrder": """@Entity class ShopOrder extends Row {
  @ManyToOne Buyer placedBy;
  @ManyToMany @JoinTable(name = "watchers", joinColumns = @JoinColumn(name = "order_id")) Set<Buyer> fans;
  @ElementCollection List<String> labels;
}""",
    }
    files = {f"src/{name}.java": f"package p;\nimport jakarta.persistence.*;\n{one}" for name, one in sources.items()}
    assert tables_on(pages_of(make_repo(files))) == {
        "buyers (Buyer)": "id* mail! zip_code tax_code orders~shop_order",
        "shop_order (ShopOrder)": "id* placed_by_id>buyers fans~buyers",
        "watchers": "order_id>shop_order fans_id>buyers",
        "shop_order_labels": "shop_order_id>shop_order labels",
    }


def test_jpa_entities_in_kotlin_take_columns_from_constructors_and_bodies(make_repo, pages_of):
    source = """package p
import jakarta.persistence.*

@MappedSuperclass
abstract class Row {
    @Id
    var id: Long? = null
}

@Entity
@Table(name = "notes")
class Note(@Column(name = "body") var text: String, draft: Boolean) : Row() {
    @ManyToOne
    @JoinColumn(name = "parent")
    var above: Note? = null

    val size: Int
        get() = 1
}
"""
    assert tables_on(pages_of(make_repo({"src/Note.kt": source}))) == {"notes (Note)": "id* body parent>notes"}
