"""The API page, routes that follow from files, and OpenAPI."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.survey.reference.api import paths
from tests.survey.reference.api_pages import api_text, lines, rows

NEXT = json.dumps({"name": "shop", "dependencies": {"next": "15"}})
GET = "export async function GET() {}\n"
SPEC = """openapi: 3.0.0
info: {title: Orders}
servers:
  - url: %s
    variables: {stage: {default: v1}}
security: [{key: []}]
paths:
  /orders/{orderId}:
    get: {operationId: showOrder, summary: Show an order}
    delete:
      operationId: dropOrder
      security: []
"""


def test_next_routes_follow_from_folders_and_exports(make_repo, pages_of):
    files = {
        "package.json": NEXT,
        "next.config.js": "const basePath = process.env.BASE || '/app';\nmodule.exports = { basePath };",
        "src/app/(shop)/api/carts/[id]/route.ts": GET + "export const DELETE = withAuth(async () => {});",
        "src/app/api/test/route.ts": "const run = 1;\nexport { run as POST };\nexport const dynamic = 'auto';",
        "src/app/auth/[...all]/route.js": "export const { GET, POST } = handlers;",
        "src/app/_drafts/route.ts": GET,
        "src/pages/api/tags/index.ts": "export default function tags(req) { if (req.method !== 'PUT') return; }",
        "src/pages/api/echo.js": "function echo() {}\nexport default withSession(echo);",
        "src/pages/api/echo.test.js": "export default 1;",
    }
    assert rows(pages_of(make_repo(files))) == lines("""
        GET /app/api/carts/[id] | GET
        DELETE /app/api/carts/[id] | DELETE | withAuth
        POST /app/api/test | POST
        GET /app/auth/[...all] | GET
        POST /app/auth/[...all] | POST
        PUT /app/api/tags | tags
        ANY /app/api/echo | echo | withSession
    """)


def test_an_openapi_file_alone_gives_routes_with_their_lines(make_repo, pages_of):
    files = {
        "docs/openapi.yaml": SPEC % "http://localhost/{stage}" + "  /tags:\n    $ref: parts/tags.yaml\n",
        "docs/parts/tags.yaml": "\npost:\n  operationId: addTag\n",
    }
    page = pages_of(make_repo(files))["api"]
    assert "| `GET /v1/orders/{orderId}` | `showOrder` | `key` | Show an order | `docs/openapi.yaml:9` |" in page
    assert "| `DELETE /v1/orders/{orderId}` | `dropOrder` |  |  | `docs/openapi.yaml:10` |" in page
    assert "| `POST /v1/tags` | `addTag` | `key` |  | `docs/parts/tags.yaml:2` |" in page


def test_swagger_in_two_formats_is_listed_once(make_repo, pages_of):
    spec = {"swagger": "2.0", "basePath": "/api", "paths": {"/up": {"get": {"summary": "Alive 🙂"}}}}
    files = {"swagger.json": json.dumps(spec, indent="\t"), "swagger.yaml": json.dumps(spec)}
    assert rows(pages_of(make_repo(files)), 1) == ["GET /api/up"]


def test_an_operation_joins_the_route_that_the_code_declares(make_repo, pages_of):
    files = {"package.json": NEXT, "app/v1/orders/[id]/route.ts": GET, "openapi.yaml": SPEC % "/v1"}
    in_code, described = pages_of(make_repo(files))["api"].split("## Only in OpenAPI files")
    assert rows({"api": in_code}) == ["GET /v1/orders/[id] | GET | Show an order"]
    assert rows({"api": described}, 1) == ["DELETE /v1/orders/{orderId}"]


def test_a_controller_handles_the_operation_whose_generated_interface_it_implements(make_repo, pages_of):
    source = """import org.springframework.web.bind.annotation.RestController;
        @RestController class Orders implements OrdersApi { public void showOrder() {} }"""
    files = {"src/main/java/Orders.java": source, "src/main/resources/api.yml": SPEC % "/v1"}
    assert "GET /v1/orders/{orderId} | Orders.showOrder" in rows(pages_of(make_repo(files)), 2)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("openapi.yaml", SPEC % "https://api.bank.com"),
        ("src/clients/bank/openapi.yaml", SPEC % "/"),
        ("tests/openapi.yaml", SPEC % "/"),
        ("openapi.yaml", "openapi: 3.0.0\npaths: " + "[" * 100_000),
        ("openapi.yaml", "openapi: 3.0.0\npaths: {/a: {$ref: '#/paths/~1a'}, ? [a]: *b, /c: 1}\nservers: 2"),
    ],
    ids=["another host", "a client's", "a test's", "too deep", "odd"],
)
def test_a_foreign_or_broken_openapi_file_gives_no_page(make_repo, pages_of, path, text):
    assert "api" not in pages_of(make_repo({path: text, "shop.py": "def run(): ..."}))


def test_the_page_opens_with_its_answer_and_groups_by_service_and_path(make_repo, pages_of):
    files = {"web/package.json": NEXT, "staff/package.json": NEXT, "staff/app/up/route.ts": GET}
    files |= {f"web/app/api/{name}/n{at}/route.ts": GET for name in ("carts", "users") for at in range(14)}
    page = api_text(pages_of(make_repo(files | {"web/app/api/up/route.ts": GET})))
    assert page.startswith("The HTTP routes of shop (Next.js), with the handler and guards of each, under `/api/carts`")
    assert re.findall(r"^#+ .*", page, re.MULTILINE) == [
        "## In `web`",
        "### `/api/carts`",
        "### `/api/users`",
        "### Other routes under `/api`",
        "## In `staff`",
    ]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("Program.cs", 'app.UsePathBase("/shop");'),
        ("Prefix.cs", "class P : IApplicationModelConvention { void Apply() { s.AttributeRouteModel = m; } }"),
        ("Start.java", 'class Start { String[] getServletMappings() { return new String[] {"/shop/*"}; } }'),
        ("Start.java", 'class Start { void go() { add(new DispatcherServlet()).addMapping("/shop/*"); } }'),
        ("Start.java", 'class Start { void go() { factory.setContextPath("/shop"); } }'),
    ],
)
def test_a_prefix_that_is_not_followed_is_named(make_repo, pages_of, path, source):
    page = api_text(pages_of(make_repo({path: source, "openapi.yaml": SPEC % "/"})))
    assert f"`{path}:1`: this may add a prefix, which the paths here lack" in page


def test_a_warm_cache_gives_the_same_page(make_repo, pages_of, tmp_path):
    repo = make_repo({"package.json": NEXT, "app/v1/orders/[id]/route.ts": GET, "openapi.yaml": SPEC % "/v1"})
    cold, warm = (pages_of(repo, cache_dir=tmp_path / "cache")["api"] for _ in range(2))
    assert cold == warm


@settings(derandomize=True)
@given(st.lists(st.text("ab/:{}", max_size=6), max_size=5))
def test_joining_keeps_each_segment_and_doubles_no_slash(parts):
    path = paths.join(*parts)
    assert path.startswith("/")
    assert "//" not in path
    assert re.findall("[^/]+", path) == re.findall("[^/]+", "/".join(parts))
    assert paths.join(path) == path


def test_notations_of_one_path_have_one_shape():
    assert len(set(map(paths.shape, ["/a/{id}/b", "/a/:key/b/", "/a/<int:pk>/b", "/A/[id]/b"]))) == 1
