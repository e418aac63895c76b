"""Routes that annotations declare: Spring, JAX-RS, NestJS and ASP.NET."""

import pytest

from tests.survey.reference.api_pages import api_text, lines, rows

JAVA = "src/main/java/shop"
SPRING = "package shop;\nimport org.springframework.web.bind.annotation.*;\n"
NEST = "import { Controller, Get, Post } from '@nestjs/common';\n"
PROJECT = '<Project Sdk="Microsoft.NET.Sdk.Web"></Project>'


def test_spring_joins_the_context_path_with_the_mappings_of_class_and_method(make_repo, pages_of):
    files = {
        "src/main/resources/application.yml": "spring.profiles.active: dev\napi:\n  version: v2\n",
        "src/main/resources/application-dev.properties": "server.servlet.context-path=${ROOT:/shop}\n",
        "src/main/resources/application-live.properties": "server.servlet.context-path=/live\n",
        f"{JAVA}/Paths.java": 'package shop;\npublic class Paths { public static final String ORDERS = "/orders"; }',
        f"{JAVA}/Orders.java": SPRING
        + """
        @RestController @RequestMapping("/${api.version}" + Paths.ORDERS) @Secured("USER")
        public class Orders {
            @GetMapping List<Order> list() {}
            @PreAuthorize("hasRole('ADMIN')")
            @RequestMapping(path = {"/{id}", "/by-id/{id}"}, method = {RequestMethod.PUT, RequestMethod.PATCH})
            void change(@PathVariable("id") long id) {}
            @RequestMapping(value = "ping", produces = "text/plain") void ping() {}
            @OpenPostMapping("/quote") void quote() {}
            @GetMapping(Elsewhere.PATH) void lost() {}
        }""",
    }
    pages = pages_of(make_repo(files))
    assert rows(pages) == lines("""
        GET /shop/v2/orders | Orders.list | Secured("USER")
        PUT /shop/v2/orders/{id} | Orders.change | Secured("USER"), PreAuthorize("hasRole('ADMIN')")
        PATCH /shop/v2/orders/{id} | Orders.change | Secured("USER"), PreAuthorize("hasRole('ADMIN')")
        PUT /shop/v2/orders/by-id/{id} | Orders.change | Secured("USER"), PreAuthorize("hasRole('ADMIN')")
        PATCH /shop/v2/orders/by-id/{id} | Orders.change | Secured("USER"), PreAuthorize("hasRole('ADMIN')")
        ANY /shop/v2/orders/ping | Orders.ping | Secured("USER")
        POST /shop/v2/orders/quote | Orders.quote | Secured("USER")
    """)
    assert f"`{JAVA}/Orders.java:12`: its path is worked out at run time" in api_text(pages)


def test_the_mappings_of_an_interface_count_only_where_a_controller_implements_it(make_repo, pages_of):
    files = {
        f"{JAVA}/Carts.java": SPRING + '@RequestMapping("/carts") interface Carts { @PostMapping("/new") void add(); }',
        f"{JAVA}/Bank.java": SPRING + '@FeignClient("bank") interface Bank { @GetMapping("/rates") void rates(); }',
        f"{JAVA}/WebCarts.java": SPRING + "@RestController class WebCarts implements Carts {\n public void add() {} }",
    }
    pages = pages_of(make_repo(files))
    assert rows(pages) == ["POST /carts/new | WebCarts.add"]
    assert f"The handlers are in `{JAVA}/WebCarts.java:4`." in api_text(pages)


def test_a_constant_may_be_imported_or_inherited(make_repo, pages_of):
    files = {
        f"{JAVA}/web/Paths.java": 'package shop.web;\npublic interface Paths { String TAGS = "/tags"; }',
        f"{JAVA}/Base.java": 'package shop;\nabstract class Base { static final String ONE = "/{id}"; }',
        f"{JAVA}/Tags.java": SPRING
        + """import static shop.web.Paths.TAGS;
        @RestController class Tags extends Base {
            @GetMapping(TAGS) void list() {}
            @GetMapping("/tags" + ONE) void show() {}
        }""",
    }
    assert rows(pages_of(make_repo(files))) == ["GET /tags | Tags.list", "GET /tags/{id} | Tags.show"]


@pytest.mark.parametrize(
    ("choice", "route"),
    [("HandlerTypePredicate.forAnnotation(RestController.class)", "/api/up"), ("c -> f(c)", "/…/up")],
)
def test_a_prefix_from_the_configuration_is_given_only_where_it_is_certain(make_repo, pages_of, choice, route):
    files = {
        f"{JAVA}/Web.java": f'class Web {{ void set(Match match) {{ match.addPathPrefix("/api", {choice}); }} }}',
        f"{JAVA}/Up.java": SPRING + '@RestController class Up { @GetMapping("up") void up() {} }',
    }
    assert rows(pages_of(make_repo(files)), 1) == [f"GET {route}"]


def test_spring_reads_alike_in_kotlin(make_repo, pages_of):
    source = """package shop
import org.springframework.web.bind.annotation.*

@RestController
@RequestMapping(value = ["api/books"])
class Books(private val shelf: Shelf) {
  @GetMapping("{id}", "$BY_CODE/{code}")
  fun show(@PathVariable id: String) = shelf.find(id)

  companion object {
    const val BY_CODE = "code"
  }
}
"""
    assert rows(pages_of(make_repo({"src/main/kotlin/Books.kt": source}))) == lines("""
        GET /api/books/{id} | Books.show
        GET /api/books/code/{code} | Books.show
    """)


def test_a_jax_rs_resource_keeps_the_methods_that_it_overloads(make_repo, pages_of):
    head = "package shop;\nimport jakarta.ws.rs.*;\n"
    files = {
        f"{JAVA}/App.java": head + '@ApplicationPath("api") class App {}',
        f"{JAVA}/Listing.java": head + "abstract class Listing { @GET Object get() {} }",
        f"{JAVA}/Users.java": head
        + """@Path("users") class Users extends Listing {
            @GET @Path("{id}") @RolesAllowed("staff") Object get(long id) {}
            @Path("{id}/keys") Keys keys() {}
        }""",
    }
    pages = pages_of(make_repo(files))
    assert rows(pages) == ["GET /api/users | Users.get", 'GET /api/users/{id} | Users.get | RolesAllowed("staff")']
    assert "sub-resource" in api_text(pages)


def test_nest_puts_the_prefix_the_version_and_the_module_before_a_controller(make_repo, pages_of):
    files = {
        "src/main.ts": """
            const app = await NestFactory.create(AppModule);
            app.setGlobalPrefix(config.get('app.apiPrefix'), { exclude: ['health/(.*)'] });
            app.enableVersioning({ type: VersioningType.URI, defaultVersion: '1' });""",
        "src/app.config.ts": "export default () => ({ apiPrefix: process.env.PREFIX || 'api' });",
        "src/app.module.ts": """import { CatsModule } from './cats.module';
            @Module({
              imports: [RouterModule.register([{ path: 'zoo', children: [{ path: 'pets', module: CatsModule }] }])],
              providers: [{ provide: APP_GUARD, useClass: KeyGuard }],
            })
            export class AppModule {}""",
        "src/cats.module.ts": """import { Cats } from './cats';
            @Module({ controllers: [Cats] }) export class CatsModule {}""",
        "src/cats.ts": NEST
        + """@Controller('cats') @UseGuards(Jwt)
            export class Cats {
              @Get(':id')
              // by its id
              @Roles('vet')
              show(@Param('id') id) {}
              @Version(['2', '3']) @Post() add() {}
            }""",
        "src/health.ts": NEST
        + "@Controller({ path: 'health', version: VERSION_NEUTRAL }) class Up { @Get('up') up() {} }",
    }
    assert rows(pages_of(make_repo(files))) == lines("""
        GET /api/v1/zoo/pets/cats/:id | Cats.show | KeyGuard, UseGuards(Jwt), Roles('vet')
        POST /api/v2/zoo/pets/cats | Cats.add | KeyGuard, UseGuards(Jwt)
        POST /api/v3/zoo/pets/cats | Cats.add | KeyGuard, UseGuards(Jwt)
        GET /health/up | Up.up | KeyGuard
    """)


def test_each_nest_application_has_its_own_prefix_and_an_unknown_one_is_marked(make_repo, pages_of):
    files = {}
    for name, prefix in (("a", "'one'"), ("b", "choose()")):
        files[f"apps/{name}/main.ts"] = f"const app = NestFactory.create(M);\napp.setGlobalPrefix({prefix});"
        files[f"apps/{name}/home.ts"] = NEST + f"@Controller('{name}') export class Home {{ @Get() show() {{}} }}"
    pages = pages_of(make_repo(files))
    assert rows(pages, 1) == ["GET /one/a", "GET /…/b"]
    assert "`apps/b/main.ts:2`: its path is worked out at run time" in api_text(pages)


def test_asp_net_fills_in_tokens_and_inherits_routes(make_repo, pages_of):
    files = {
        "Shop.csproj": PROJECT,
        "Base.cs": 'namespace Shop;\n[Route("api/[controller]"), Authorize]\nabstract class Base : ControllerBase {}',
        "OrdersController.cs": """namespace Shop;
            public class OrdersController : Base {
                const string One = "{id:int}";
                [HttpGet(Name = "all")] public object List() => 1;
                [HttpGet(One)] [HttpHead(One)] public object Show(int id) => 1;
                [HttpPost] [Route("[action]")] public async Task PayAsync() {}
                [AllowAnonymous] [HttpGet("~/status")] public object Status() => 1;
                [NonAction] public void Help() {}
                private void Hide() {}
            }""",
    }
    assert rows(pages_of(make_repo(files))) == lines("""
        GET /api/Orders | OrdersController.List | Authorize
        GET /api/Orders/{id:int} | OrdersController.Show | Authorize
        HEAD /api/Orders/{id:int} | OrdersController.Show | Authorize
        POST /api/Orders/Pay | OrdersController.PayAsync | Authorize
        GET /status | OrdersController.Status | Authorize, AllowAnonymous
    """)


def test_asp_net_actions_without_a_route_follow_the_pattern_of_their_project(make_repo, pages_of):
    files = {
        "Shop.csproj": PROJECT,
        "Program.cs": """
            options.Conventions.Add(new RouteTokenTransformerConvention(new Slugs()));
            app.MapControllerRoute("areas", "{area:exists}/{controller}/{action}");
            app.MapControllerRoute(name: "default", pattern: "{controller=Home}/{action=Index}/{id?}");
            class Slugs : IOutboundParameterTransformer { string Out(string s) => Replace(s, Humps, "$1-$2"); }""",
        "HomeController.cs": "public class HomeController : Controller { public object AboutUs() => 1; }",
        "UsersController.cs": '[Area("Staff")] class UsersController : Controller { [HttpPost] public void Ban() {} }',
    }
    assert rows(pages_of(make_repo(files)), 1) == ["ANY /home/about-us/{id?}", "POST /staff/users/ban"]
