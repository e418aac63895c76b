"""The Configuration page: each setting with its default and where it is read, and never a secret."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.survey.reference.yaml_entries import MAX_REPEATED, entries
from tests.survey.reference.rows import rows_of

REPOS = {
    "python": (
        {
            "shop/settings.py": """
import os
from os import environ
from django.conf import settings

DEFAULT_PORT = 8000
PORT = int(os.getenv("PORT", DEFAULT_PORT))
HOST = os.environ.get("HOST") or "localhost"
NAME = environ["NAME"]
os.environ["WRITTEN"] = "1"
if "CI" in os.environ or os.getenv("A") or os.getenv("B"):
    SIZE = getattr(settings, "SHOP_SIZE", 20)
""",
        },
        [
            "A |  | shop/settings.py:11",
            "B |  | shop/settings.py:11",
            "CI |  | shop/settings.py:11",
            "HOST | localhost | shop/settings.py:8",
            "NAME |  | shop/settings.py:9",
            "PORT | 8000 | shop/settings.py:7",
            "SHOP_SIZE | 20 | shop/settings.py:12",
        ],
    ),
    "a helper in python": (
        {
            "shop/env.py": """
import os

def flag(name, default=False):
    return _raw(name, default) == "1"

def _raw(name, fallback=None):
    return os.environ.get(f"SHOP_{name}", fallback)
""",
            "shop/app.py": """
from shop.env import flag

DEBUG = flag("DEBUG", default=True)
QUIET = flag("QUIET")
""",
            "shop/other.py": """
from shop import env

def flag(name): ...
flag("NOT_A_SETTING")
""",
        },
        [
            "SHOP_DEBUG | True | shop/app.py:4",
            "SHOP_QUIET |  | shop/app.py:5",
        ],
    ),
    "django-environ": (
        {
            "shop/settings.py": """
import environ

env = environ.Env(PORT=(int, 8000))
DEBUG = env.bool("DEBUG", default=False)
WORKERS = env("WORKERS", int)
PORT = env("PORT")
""",
        },
        [
            "DEBUG | False | shop/settings.py:5",
            "PORT | 8000 | shop/settings.py:4 and shop/settings.py:7",
            "WORKERS |  | shop/settings.py:6",
        ],
    ),
    "flask": (
        {
            "config.py": "class Config:\n    PER_PAGE = 20\nclass TestingConfig(Config):\n    PER_PAGE = 2\n",
            "shop/views.py": """
size = current_app.config["PER_PAGE"]
title = app.config.get("TITLE", "Shop")
app.config["WRITTEN"] = 1
request.environ.get("REMOTE_ADDR")
""",
        },
        [
            "PER_PAGE | 20 | config.py:2 and shop/views.py:2",
            "TITLE | Shop | shop/views.py:3",
        ],
    ),
    "configparser": (
        {"shop.py": 'import configparser\nport = config["server"]["port"]\nconfig["server"]["host"] = "a"\n'},
        ["port | shop.py:2"],
    ),
    "pydantic": (
        {
            "shop/config.py": """
from pydantic_settings import BaseSettings

class Base(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="shop_")
    debug: bool = False

class Mail(Base):
    port: int = Field(25, description="Of the relay")
    sender: str = Field(default="a@b.c", validation_alias="MAIL_FROM")
    limit: ClassVar[int] = 3

class Order(BaseModel):
    total: int = 0
""",
        },
        [
            "MAIL_FROM | a@b.c |  | shop/config.py:10",
            "SHOP_DEBUG | False |  | shop/config.py:6",
            "SHOP_PORT | 25 | Of the relay | shop/config.py:9",
        ],
    ),
    "javascript": (
        {
            "src/config.ts": """
const port = Number(process.env.PORT) || 3000;
const { HOST = "localhost", REGION: region } = process.env;
const api = import.meta.env.VITE_API ?? "/api";
const off = isOn(process.env["FEATURE"]) || "no";
process.env.WRITTEN = "1";
const read = (name: string, fallback: string) => process.env[name] ?? fallback;
const zone = read("ZONE", "UTC");
""",
        },
        [
            "FEATURE |  | src/config.ts:5",
            "HOST | localhost | src/config.ts:3",
            "PORT | 3000 | src/config.ts:2",
            "REGION |  | src/config.ts:3",
            "VITE_API | /api | src/config.ts:4",
            "ZONE | UTC | src/config.ts:8",
        ],
    ),
    "zod and envalid": (
        {
            "src/env.ts": """
import { cleanEnv, port } from "envalid";
cleanEnv(process.env, { PORT: port({ default: 80, desc: "To listen on" }) });
z.object({ LEVEL: z.string().default("info").describe("Of the log") });
""",
        },
        [
            "LEVEL | info | Of the log | src/env.ts:4",
            "PORT | 80 | To listen on | src/env.ts:3",
        ],
    ),
    "go": (
        {
            "main.go": """
package main

func text(key, def string) string {
	if value, ok := os.LookupEnv(key); ok {
		return value
	}
	return def
}

func main() {
	port := os.Getenv("PORT")
	if port == "" {
		port = "8080"
	}
	serve(port, text("HOST", "localhost"))
}
""",
        },
        [
            "HOST | localhost | main.go:16",
            "PORT | 8080 | main.go:12",
        ],
    ),
    "struct tags": (
        {
            "config.go": """
package main

type Config struct {
	Port int      `env:"PORT" envDefault:"80"`
	DB   Database `envPrefix:"DB_"`
}

type Database struct {
	Host string `env:"HOST,default=db"`
}

var _ = env.ParseWithOptions(&c, env.Options{Prefix: "SHOP_"})
""",
        },
        [
            "SHOP_DB_HOST | db | config.go:10",
            "SHOP_PORT | 80 | config.go:5",
        ],
    ),
    "a map of options": (
        {
            "config/options.go": """
package config

var options = map[string]option{"POOL_SIZE": {defaultValue: 5}}

func parse() {
	for _, line := range os.Environ() {
		switch line {
		case "LOG_FILE", "LOG_LEVEL":
		}
	}
}
""",
            "web/options.go": 'package web\n\nvar codes = map[string]int{"NOT_FOUND": 404}\n',
        },
        [
            "LOG_FILE |  | config/options.go:9",
            "LOG_LEVEL |  | config/options.go:9",
            "POOL_SIZE | 5 | config/options.go:4",
        ],
    ),
    "viper": (
        {
            "main.go": """
package main

func init() {
	viper.SetEnvPrefix("shop")
	viper.SetEnvKeyReplacer(strings.NewReplacer(".", "_"))
	viper.AutomaticEnv()
	viper.SetDefault("db.port", 5432)
}
""",
        },
        [
            "SHOP_DB_PORT | 5432 | main.go:8",
        ],
    ),
    "rust": (
        {
            "src/main.rs": """
struct Config {
    #[arg(long, env = "SHOP_PORT", default_value = "80")]
    port: u16,
    #[arg(long, env)]
    log_file: String,
}

fn main() {
    let host = std::env::var("HOST").unwrap_or_else(|_| "localhost".to_string());
}
""",
        },
        [
            "HOST | localhost | src/main.rs:10",
            "LOG_FILE |  | src/main.rs:6",
            "SHOP_PORT | 80 | src/main.rs:3",
        ],
    ),
    "spring": (
        {
            "src/main/java/shop/Mail.java": """
@ConfigurationProperties(prefix = "shop.mail")
class Mail {
    private int maxSize = 10;
    private Relay relay = new Relay();
    static class Relay { private String host; }
}
""",
            "src/main/java/shop/Cart.java": """
class Cart {
    @Value("${shop.cart.limit:5}") int limit;
    String home = System.getProperty("user.home") + System.getenv("SHOP_HOME");
}
""",
            "src/main/resources/application.yml": "shop:\n  mail:\n    maxSize: ${MAIL_SIZE:20}\n",
            "src/main/resources/application-dev.properties": "# a note\nserver.port = 81\n",
        },
        [
            "SHOP_HOME |  | src/main/java/shop/Cart.java:4",
            "shop.cart.limit | 5 | src/main/java/shop/Cart.java:3",
            "shop.mail.max-size | 10 | src/main/java/shop/Mail.java:4 | "
            "src/main/resources/application.yml:3 as ${MAIL_SIZE:20}",
            "shop.mail.relay.host |  | src/main/java/shop/Mail.java:6",
            "MAIL_SIZE | 20 | src/main/resources/application.yml:3",
            "server.port | src/main/resources/application-dev.properties:2 as 81",
        ],
    ),
    "kotlin": (
        {
            "src/main/kotlin/Shop.kt": r"""
@ConfigurationProperties("shop")
class Shop(val pageSize: Int = 20) {
    var title: String = "Shop"
}

class Cart(@Value("\${cart.limit:5}") limit: Int) {
    val zone = System.getenv("ZONE") ?: "UTC"
}
""",
        },
        [
            "ZONE | UTC | src/main/kotlin/Shop.kt:8",
            "cart.limit | 5 | src/main/kotlin/Shop.kt:7",
            "shop.page-size | 20 | src/main/kotlin/Shop.kt:3",
            "shop.title | Shop | src/main/kotlin/Shop.kt:4",
        ],
    ),
    "dotnet": (
        {
            "Shop/Program.cs": """
var mode = Environment.GetEnvironmentVariable("MODE") ?? "live";
var size = builder.Configuration.GetValue<int>("Cart:Size", 5);
var db = builder.Configuration.GetConnectionString("Shop");
var title = builder.Configuration["Title"];
""",
            "Shop/appsettings.json": '{\n\t// a note\n\t"Cart": {"Size": 9}\n}\n',
        },
        [
            "Cart:Size | 5 | Shop/Program.cs:3 | Shop/appsettings.json:3 as 9",
            "ConnectionStrings:Shop | hidden | Shop/Program.cs:4",
            "MODE | live | Shop/Program.cs:2",
            "Title |  | Shop/Program.cs:5",
        ],
    ),
    "ruby": (
        {
            "config/puma.rb": """
threads ENV.fetch("THREADS") { 5 }
port ENV.fetch("PORT", 3000)
environment ENV["STAGE"] || "development"
""",
            "config/database.yml": 'host: <%= ENV.fetch("DB_HOST", "db") %>\n',
        },
        [
            "PORT | 3000 | config/puma.rb:3",
            "STAGE | development | config/puma.rb:4",
            "THREADS | 5 | config/puma.rb:2",
            "DB_HOST | db | config/database.yml:1",
        ],
    ),
    "laravel": (
        {
            "config/app.php": "<?php\nreturn ['name' => env('APP_NAME', 'Shop'), 'zone' => getenv('ZONE') ?: 'UTC'];\n",
        },
        [
            "APP_NAME | Shop | config/app.php:2",
            "ZONE | UTC | config/app.php:2",
        ],
    ),
    "c and swift": (
        {
            "main.c": 'int main() { return !getenv("EDITOR"); }\n',
            "Shop.swift": 'let port = ProcessInfo.processInfo.environment["PORT"] ?? "80"\n',
        },
        [
            "PORT | 80 | Shop.swift:1",
            "EDITOR |  | main.c:1",
        ],
    ),
    "an example of .env": (
        {
            ".env.example": """
# Where to listen
# Any free port will do
PORT=80 # or 443
export TITLE="The shop"

# Off unless set
# CACHE_URL=redis://cache
# Try x=1 for a start.
""",
        },
        [
            "CACHE_URL | Off unless set | .env.example:8 as redis://cache",
            "PORT | Where to listen. Any free port will do | .env.example:4 as 80",
            "TITLE |  | .env.example:5 as The shop",
        ],
    ),
    "containers": (
        {
            "compose.yaml": """
services:
  web:
    ports: ["${PORT:-80}:80"]
    environment:
      - MODE=live
  db:
    environment:
      POSTGRES_DB: shop
""",
            "Dockerfile": 'FROM scratch\nENV LANG C.UTF-8\nENV A=1 \\\n    B="two words"\n',
            "entrypoint.sh": "WORKERS=${WORKERS:-2}\nOWN=1\necho $OWN $HOME\n",
        },
        [
            "PORT | 80 | compose.yaml:4",
            "WORKERS | 2 | entrypoint.sh:1",
            "A | Dockerfile:3 as 1",
            "B | Dockerfile:4 as two words",
            "LANG | Dockerfile:2 as C.UTF-8",
            "MODE | compose.yaml:6 as live",
            "POSTGRES_DB | compose.yaml:9 as shop",
        ],
    ),
}

SECRETS = {
    "shop/settings.py": """
import os
FALLBACK = "pear"
os.getenv("SIGNING_SALT", "plum")
os.getenv("MAIL_PASS", FALLBACK)
os.getenv("CACHE_URL", "redis://:ab@cache")
os.getenv("OPTIONS", "host=db;pwd=pear")
os.getenv("ACCESS_TOKEN_EXPIRE_MINUTES", 30)
""",
    ".env.example": "# The default is plum\nSENTRY_DSN=plum\n# APP_KEY='plum'\n",
    "compose.yaml": "services:\n  db:\n    environment:\n      DB_PASSWORD: ${LOGIN:-plum}\n",
    "src/main/resources/application.yml": "jwt:\n  secret:\n    value: plum\n",
    "Dockerfile": "ENV API_TOKEN plum\n",
}


@pytest.mark.parametrize("name", REPOS)
def test_each_setting_is_listed_with_its_default_and_its_place(make_repo, pages_of, name):
    files, rows = REPOS[name]
    assert rows_of(pages_of(make_repo(files))["configuration"]) == rows


def test_no_page_or_fact_shows_a_secret_however_harmless_it_looks(make_repo, surveyed):
    result = surveyed(make_repo(SECRETS))
    said = "".join([*(page.markdown for page in result.pages), *(document.text for document in result.documents)])
    assert "plum" not in said
    assert "pear" not in next(page.markdown for page in result.pages if page.key == "configuration")
    assert "| `CACHE_URL` | `redis://:[masked]@cache` |" in said
    assert "| `SIGNING_SALT` | hidden |" in said
    assert "| `ACCESS_TOKEN_EXPIRE_MINUTES` | `30` |" in said


def test_a_name_that_is_worked_out_at_run_time_is_not_guessed(make_repo, pages_of):
    source = 'import os\nos.getenv("PORT")\nos.getenv(input())\n'
    assert rows_of(pages_of(make_repo({"shop.py": source}))["configuration"]) == [
        "PORT | shop.py:2",
        "- shop.py:3: the name of the setting is worked out at run time",
    ]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        (
            "A.cs",
            'class A { string Get(string k) { return Environment.GetEnvironmentVariable(k); } int F() => Get("X"); }',
        ),
        ("A.java", 'class A { String get(String k) { return System.getenv(k); } void f() { get("X"); } }'),
        ("a.kt", 'fun get(k: String) = System.getenv(k)\nval x = get("X")'),
        ("a.php", "<?php function get($k) { return getenv($k); }\nget('X');"),
        ("a.rb", 'def get(k)\n  ENV[k]\nend\nget("X")'),
        ("a.rs", 'fn get(k: &str) -> String { env::var(k).unwrap() }\nfn main() { get("X"); }'),
    ],
)
def test_a_setting_is_read_through_the_repos_own_helper(make_repo, pages_of, path, source):
    rows = rows_of(pages_of(make_repo({path: source + "\n"}))["configuration"])
    assert rows == [f"X | {path}:{len(source.splitlines())}"]


def test_a_helper_that_calls_itself_is_followed_once(make_repo, pages_of):
    source = 'import os\ndef get(name):\n    return os.getenv(name) or get(name)\nget("PORT")\n'
    assert rows_of(pages_of(make_repo({"shop.py": source}))["configuration"]) == ["PORT | shop.py:4"]


def test_the_settings_of_tests_and_examples_make_no_page(make_repo, pages_of):
    read = 'import os\nos.getenv("PORT")\n'
    files = {"shop.py": "x = 1\n", "tests/test_shop.py": read, "examples/.env.example": "A=1\n", ".env": "B=1\n"}
    assert "configuration" not in pages_of(make_repo(files))


def test_the_page_is_the_same_from_a_warm_cache(make_repo, pages_of, tmp_path):
    repo = make_repo({path: text for files, _ in REPOS.values() for path, text in files.items()})
    cold = pages_of(repo, cache_dir=tmp_path / "cache")
    assert pages_of(repo, cache_dir=tmp_path / "cache")["configuration"] == cold["configuration"]


def test_yaml_that_holds_itself_comes_to_an_end():
    assert len(list(entries("a: &a [1, *a, *a]"))) < MAX_REPEATED


PIECES = ["a", ": ", "- ", "\n", "  ", "&x ", "*x", "[", "]", "{", "}", "---", "<<", "\r", "\x85", "? ", '"']


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_each_entry_of_any_yaml_stands_on_a_line_that_exists(text):
    assert all(1 <= entry.line <= len(text.removesuffix("\n").split("\n")) for entry in entries(text))
