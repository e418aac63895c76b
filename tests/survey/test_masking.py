import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.git.snapshot import mask
from dashboard.git.snapshot.filters import NameFilter
from dashboard.git.snapshot.masking import mask_bytes

RANDOM = "q7Zt2LmX9vKp4RwB8nYc3JdF6hGs1AeU"
#: Each is a file's name and a text. A commit message has no name.
CASES = json.loads(Path(__file__).with_name("masking.json").read_text())


@pytest.mark.parametrize(("path", "template"), CASES["secret"])
def test_a_secret_is_masked_in_the_forms_that_people_write(path, template):
    for word in ("swordfish", "Tr0ub4dor", "hunter22", "Blue-Otter!47"):
        text = template.replace("<WORD>", word).replace("<HEX>", "9f86d081884c7d659a2feaa0c55ad015")
        masked = mask_bytes(text.encode(), path).decode()
        assert word not in masked
        assert "9f86" not in masked
        assert masked.count("[masked]") == 1


def test_json_that_holds_a_secret_is_still_json():
    for _, template in CASES["secret"]:
        text = template.replace("<WORD>", "hunter22").replace("<HEX>", "9f86d081884c7d659a2feaa0c55ad015")
        assert len(json.loads(mask_bytes(json.dumps([text, "next"]).encode(), "a.ipynb"))) == 2, template


@pytest.mark.parametrize(("path", "text"), CASES["harmless"])
def test_what_only_speaks_of_a_secret_is_left_alone(path, text):
    assert mask_bytes(text.encode(), path).decode() == text


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("client = Client('{}')", f"sk-ant-api03-{RANDOM}"),
        ("use {} for CI", f"ghp_{RANDOM}"),
        ("id: {}", "AKIA" + "Q7ZT2LMX9VKP4RWB"),
        ("postgres://shop:{}@db.example/shop", "hunter2"),
        ('password = "{}"', "correct-horse"),
        ('{{"apiKey": "{}"}}', RANDOM),
        ('const SECRET_KEY: &str = "{}";', RANDOM),
        ("export DB_PASSWORD={}", "swordfish"),
        ("export POSTGRES_PASSWORD={}", "postgres"),
        ("  client_secret: {}", RANDOM),
        ("aws_secret_access_key = {}", f"{RANDOM}/x+Y"),
        ("Authorization: Bearer {}", RANDOM),
        ("The new password is {} until Friday", RANDOM),
        ("export STRIPE_KEY={}", RANDOM),
        ('API_KEY_STAGING = "{}"', RANDOM),
        ("SECRET_KEY = '{}'", f"%a^{RANDOM}(!"),
        ('os.environ.get("SECRET_KEY", "{}")', RANDOM),
        ("process.env.DB_PASSWORD || '{}'", "hunter2"),
        ("env('HASH_SALT', '{}')", "plum"),
        ('getenv("DB_PASSWORD") or "{}"', "swordfish"),
        ('process.env.API_KEY || "{}"', "literal"),
        ("process.env['SHOP_TOKEN'] ?? '{}'", "open-sesame"),
        ('user.setPassword("{}")', "hunter2"),
        ('#define WIFI_PASSWORD "{}"', "hunter2"),
        ('DB_PASSWORD = "{}"', "correct horse battery"),
        ('API_TOKEN = """{}"""', RANDOM),
        ("The admin password is now {}", "Tr0ub4dor"),
        ("postgres://shop:{}@db/shop", "p@ssw0rd"),
        ("postgres://shop:{}@db/shop", "p/ssw0rd"),
        ("https://{}@errors.example/1", RANDOM),
        ("curl -u admin:{} https://shop.example", "swordfish"),
        ("mysql -u root -p{} shop", "swordfish"),
        ("Log in with `admin` / `{}`.", "Tr0ub4dor-9x"),
        ("temp creds for QA: tester / {}", "T3stM3!now"),
        (
            "| User | **Password** | Host |\n|---|---|---|\n| a | none | web01 |\n| ann1 | `{}` | web02 |",
            "Gx7pLm29qa",
        ),
        ("### Admin password\n\n```\n{}\n```", "hunter22"),
        ('The keystore passphrase is "{}"', "correct horse battery staple"),
        ("<password>{}</password>", "hunter2hunter2"),
        ('"password": "{}"', "pbkdf2_sha256$12000$JpQW8y8VEnIJ$LgBr+wCAU00/Lpec0Iq="),
        ('<add key="ApiKey" value="{}" />', RANDOM),
        ("Server=db;User Id=sa;Password={};", "Tr0ub4dor"),
        ("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", RANDOM * 2),
    ],
)
def test_a_secret_is_masked_and_its_surroundings_are_kept(template, secret):
    assert mask(template.format(secret)) == template.format("[masked]")


@pytest.mark.parametrize(
    "text",
    [
        "password = request.form.password",
        'token = os.environ["SHOP_TOKEN"]',
        'token = "identifier"',
        "api_key: ${{ secrets.API_KEY }}",
        "def check(password: str) -> bool:",
        'sort(key="created_at")',
        'CACHE_KEY = "orders:v2:by_customer"',
        'fields = ["password", "password2", "username"]',
        'get("password", "username")',
        'label = token or "nothing"',
        'process.env.CACHE_KEY || "orders"',
        'process.env.API_KEY || "your-key-here"',
        "Move the password to argon2id",
        "http://localhost:4873/@shop/money",
        'ENTER_PASSWORD = "Enter your password"',
        "MAX_TOKENS = 200000",
        '"PASSWORD": DB_PASSWORD,\n"HOST": DB_HOST,',
        'get "/login/forgot_password" => "login#forgot_password"',
        'read_secret("S3_SECRET_KEY")',
        "task-runner-configuration-2",
        "postgres://user:${PASSWORD}@db/shop",
        "<password>${env.PASSWORD}</password>",
    ],
)
def test_ordinary_code_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize("line", ["  POSTGRES_PASSWORD: {}", "db.password={}", "secret = {} # rotate"])
def test_a_bare_word_is_a_secret_in_a_settings_file_but_not_in_code(line):
    text = line.format("OpenSesame").encode()
    assert mask_bytes(text, "deploy/compose.yaml") == line.format("[masked]").encode()
    assert mask_bytes(text, "shop/settings.py") == text


@pytest.mark.parametrize(
    "name",
    [".env.example", "api/.env.sample", ".env.example.complete", ".env.local.template", ".example.env", ".env.dist"],
)
def test_an_example_of_an_env_file_is_read(name):
    assert NameFilter([name]).reason(name) is None


@pytest.mark.parametrize(
    "name",
    [".env", ".env.local", ".env.production", "prod.env", ".env.dist.local", ".env.secrets.example", ".env/example"],
)
def test_any_other_env_file_is_left_out(name):
    assert NameFilter([name]).reason(name) is not None


@pytest.mark.parametrize(
    ("line", "masked"),
    [
        ("APP_KEY=abc", "APP_KEY=[masked]"),
        ("# export hash_salt = 'a b' # or c", "# export hash_salt = [masked]"),
        ('TLS_KEY="one\ntwo"\nPORT=80', "TLS_KEY=[masked]\n[masked]\nPORT=80"),
        ("SENTRY_DSN=https://a@errors.example/1", "SENTRY_DSN=[masked]"),
        ("DB_URL=mysql://shop:x@db/shop", "DB_URL=mysql://shop:[masked]@db/shop"),
        ("DB=shop:x@tcp(db)/shop", "DB=shop:[masked]@tcp(db)/shop"),
        (f"MAPS={RANDOM}", "MAPS=[masked]"),
        ("DB_PASSWORD=\nTOKEN_TTL=60", "DB_PASSWORD=\nTOKEN_TTL=60"),
    ],
)
def test_in_an_example_of_an_env_file_the_name_makes_a_secret(line, masked):
    assert mask_bytes(line.encode(), ".env.template") == masked.encode()


PIECES = ["password", "token", " = ", ": ", '"', "\n", RANDOM, "ghp_", "://a:", "@", "-----BEGIN PRIVATE KEY-----", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_masking_moves_no_line(text):
    assert mask(text).count("\n") == text.count("\n")
    assert mask_bytes(text.encode(), ".env.example").count(b"\n") == text.count("\n")
