"""Routes that are added to routers, which are mounted on one another."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.survey.reference.api.routers.patterns import readable
from tests.survey.reference.api_pages import api_text, lines, rows

GO_MOD = {"go.mod": "module shop\n"}

DJANGO = {
    "shop/__init__.py": "",
    "shop/settings.py": """
ROOT_URLCONF = "shop.urls"
REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"]}
""",
    "shop/urls.py": r"""
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.decorators import login_required
from django.urls import include, path, re_path
from shop import views

urlpatterns = [
    re_path(r"^sale/(?P<year>\d{4})\.html$", login_required(views.sale)),
    path("cart/", include([path("", views.Cart.as_view()), path("pay", views.pay)])),
]
urlpatterns += [path("api/", include("shop.api"))]
urlpatterns.append(path("admin/", admin.site.urls))
if settings.BASE:
    urlpatterns = [path(settings.BASE, include(urlpatterns))]
""",
    "shop/views.py": """
def sale(request, year): ...

@require_POST
@permission_required("shop.pay")
def pay(request): ...

class Cart(LoginRequiredMixin, ListView):
    def delete(self, request): ...
""",
    "shop/api.py": """
from django.urls import path
from rest_framework import routers

class Items(viewsets.ReadOnlyModelViewSet):
    lookup_field = "sku"

    @action(detail=True, methods=["post"], url_path="re-stock", permission_classes=[permissions.IsAdminUser])
    def restock(self, request, sku): ...

@api_view(["PUT"])
@permission_classes([AllowAny])
def ping(request): ...

router = routers.SimpleRouter()
router.register("items", Items)
urlpatterns = router.urls + [path("ping", ping)]
""",
    "shop/unused.py": "from django.urls import path\nurlpatterns = [path('old', old)]",
}
DJANGO_ROWS = """ANY /admin/* | admin.site.urls
    ANY /sale/<year>.html | views.sale | login_required
    GET /cart/ | Cart | LoginRequiredMixin
    DELETE /cart/ | Cart.delete | LoginRequiredMixin
    POST /cart/pay | views.pay | permission_required(shop.pay)
    GET /api/items/ | Items.list | IsAuthenticated
    GET /api/items/<sku>/ | Items.retrieve | IsAuthenticated
    POST /api/items/<sku>/re-stock/ | Items.restock | IsAdminUser
    PUT /api/ping | ping | AllowAny"""

FASTAPI = {
    "app/conf.py": "class Settings:\n    API: str = '/api'\nsettings = Settings()",
    "app/main.py": """
from fastapi import Depends, FastAPI
from app import items
from app.conf import settings

def create_app():
    app = FastAPI()
    for version in ["v1", "v2"]:
        app.include_router(items.router, prefix=f"{settings.API}/{version}", dependencies=[Depends(verify_token)])
    return app
""",
    "app/items.py": """
from fastapi import APIRouter, Depends
Me = Annotated[User, Depends(get_current_user)]

class ItemRouter(APIRouter):
    def __init__(self):
        super().__init__(prefix="/items")

router = ItemRouter()

@router.put("/{sku}")
def change(sku: str, me: Me, db=Depends(get_db)):
    return requests.get("/stock", timeout=1)
""",
}
FASTAPI_ROWS = """PUT /api/v1/items/{sku} | change | verify_token, get_current_user
    PUT /api/v2/items/{sku} | change | verify_token, get_current_user"""

FLASK = {
    "app/__init__.py": """
from flask import Flask
def create_app():
    app = Flask(__name__)
    from app.cart import bp
    app.register_blueprint(bp, url_prefix="/basket")

    @app.get("/health")
    def health(): ...
""",
    "app/cart.py": """
from flask import Blueprint
from flask_restful import Api
bp = Blueprint("cart", __name__, url_prefix="/cart")

@bp.route("/", methods=["GET", "POST"])
@login_required
def show(): ...

class Line(MethodView):
    decorators = [admin_required]
    def delete(self, id): ...

class Total(Resource):
    def get(self): ...

bp.add_url_rule("/<int:id>", view_func=Line.as_view("line"))
Api(bp, prefix="/v1").add_resource(Total, "/total")
""",
}
FLASK_ROWS = """GET /health | create_app.health
    GET /basket/ | show | login_required
    POST /basket/ | show | login_required
    DELETE /basket/<int:id> | Line.delete | admin_required
    GET /basket/v1/total | Total.get"""

EXPRESS = {
    "app.js": """
const app = require('express')();
app.use(bodyParser.json());
for (const { path, router } of [{ path: '/items', router: require('./items') }]) app.use(`/api${path}`, router);
app.use('/desk', requireLogin);
require('./desk')(app);
app.get('env');
""",
    "items.js": """
const router = require('express').Router();
const items = require('./controller');
router.route('/').get(items.list).post(auth('clerk'), validate(schema), catchAsync(items.add));
cache.get('/items', fallback);
module.exports = router;
""",
    "controller.js": "exports.list = () => {};\nexports.add = () => {};",
    "desk.js": "module.exports = function (server) { server.delete('/desk/:id', close); };",
}
EXPRESS_ROWS = """GET /api/items | items.list
    POST /api/items | items.add | auth(clerk)
    DELETE /desk/:id | close | requireLogin"""

EXPRESS_CLASSES = {
    "server.ts": """
import express, { Application } from 'express';
import { Orders } from './orders';
export class Server {
  private app: Application;
  constructor() { this.app = express(); this.mount(); }
  mount() { this.app.use(process.env.PREFIX || '/api', new Orders().router); }
}
""",
    "orders.ts": """
import { Router } from 'express';
export class Orders {
  path = '/orders';
  router = Router();
  constructor() { this.router.get(`${this.path}/:id`, this.show.bind(this)); }
  show(req, res) {}
}
""",
}

HONO = {
    "index.ts": """
import { Hono } from 'hono';
import items from './items';
const app = new Hono().basePath('/api');
app.on(['PUT', 'PATCH'], '/till', open);
app.use('/items/*', jwt({ secret }));
app.route('/items', items);
export default app;
""",
    "items.ts": """
import { Hono } from 'hono';
export default new Hono().get('/', list).get('/:id', show).delete(drop);
""",
}
HONO_ROWS = """PUT /api/till | open
    PATCH /api/till | open
    GET /api/items | list | jwt
    GET /api/items/:id | show | jwt
    DELETE /api/items/:id | drop | jwt"""

NET_HTTP = GO_MOD | {
    "main.go": """package main
import "net/http"
func items() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /items/{id}", requireAuth(http.HandlerFunc(change)))
	return logged(mux)
}
func main() {
	root := http.NewServeMux()
	root.HandleFunc("/health", health)
	root.Handle("/api/", http.StripPrefix("/api", items()))
	http.Get("/elsewhere")
	http.ListenAndServe(":80", root)
}
"""
}

CHI = GO_MOD | {
    "main.go": """package main
import "github.com/go-chi/chi/v5"
func desk() chi.Router {
	r := chi.NewRouter()
	r.With(adminOnly).Delete("/{id}", drop)
	return r
}
func main() {
	r := chi.NewRouter()
	r.Route("/items", func(r chi.Router) {
		r.Get("/", list)
		r.Group(func(r chi.Router) {
			r.Use(authenticate)
			r.Post("/", add)
		})
	})
	r.Mount("/desk", desk())
}
"""
}

GIN = GO_MOD | {
    "main.go": """package main
import (
	"github.com/gin-gonic/gin"
	"shop/items"
)
func main() {
	r := gin.Default()
	{
		r := r.Group("/v1", AuthRequired())
		items.New().Register(r.Group("items"))
	}
	r.Match([]string{http.MethodHead}, "/health", health)
}
""",
    "items/items.go": """package items
import "github.com/gin-gonic/gin"
type Handler struct{}
func New() *Handler { return &Handler{} }
func (h *Handler) Register(g *gin.RouterGroup) { g.GET("/:id", h.Show) }
func (h *Handler) Show(c *gin.Context) {}
""",
}

ECHO_AND_OTHERS = GO_MOD | {
    "main.go": """package main
import (
	"github.com/gofiber/fiber/v2"
	"github.com/gorilla/mux"
	"github.com/labstack/echo/v4"
)
func main() {
	echo.New().Group("/echo").PUT("/:id", change, requireUser)
	api := mux.NewRouter().PathPrefix("/gorilla").Subrouter()
	api.HandleFunc("/items", list).Methods("GET", http.MethodHead)
	api.Methods("POST").Path("/items").HandlerFunc(add)
	fiber.New().Group("/fiber").Get("/", list)
}
"""
}
OTHER_ROWS = """PUT /echo/:id | change | requireUser
    GET /gorilla/items | list
    HEAD /gorilla/items | list
    POST /gorilla/items | add
    GET /fiber | list"""

AXUM = {
    "Cargo.toml": '[package]\nname = "shop"',
    "src/main.rs": """
use axum::{routing::get, Router};
mod items;
fn main() {
    let app = Router::new().nest("/items", items::router());
    let app = app.merge(Router::new().route("/health", get(health)));
}
#[cfg(test)]
mod tests {
    fn probe() { Router::new().route("/probe", get(health)); }
}
""",
    "src/items.rs": """
use axum::{routing::{get, post}, Router};
pub fn router() -> Router {
    Router::new()
        .route("/{id}", post(change).delete(drop))
        .route_layer(middleware::from_fn(require_auth))
        .route("/", get(list))
}
""",
}
AXUM_ROWS = """GET /health | health
    GET /items | list
    POST /items/{id} | change | require_auth
    DELETE /items/{id} | drop | require_auth"""

MINIMAL_APIS = {
    "Program.cs": """
var app = WebApplication.CreateBuilder(args).Build();
app.MapControllers().RequireAuthorization();
app.MapGet("/health", Health);
app.MapGroup("api").MapItems().RequireAuthorization("clerk");
""",
    "Items.cs": """
public static class Items {
    public static RouteGroupBuilder MapItems(this IEndpointRouteBuilder routes) {
        var group = routes.MapGroup("/items");
        group.MapGet("/", List).AllowAnonymous();
        group.MapPost("{id:int}", Change);
        return group;
    }
}
""",
}
MINIMAL_ROWS = """GET /health | Health
    GET /api/items | List | AllowAnonymous
    POST /api/items/{id:int} | Change | RequireAuthorization(clerk)"""

APPLICATIONS = {
    "Django": (DJANGO, DJANGO_ROWS),
    "FastAPI": (FASTAPI, FASTAPI_ROWS),
    "Flask": (FLASK, FLASK_ROWS),
    "Express": (EXPRESS, EXPRESS_ROWS),
    "Express in classes": (EXPRESS_CLASSES, "GET /api/orders/:id | this.show"),
    "Hono": (HONO, HONO_ROWS),
    "net/http": (NET_HTTP, "ANY /health | health\nPOST /api/items/{id} | change | requireAuth"),
    "chi": (CHI, "GET /items | list\nPOST /items | add | authenticate\nDELETE /desk/{id} | drop | adminOnly"),
    "gin": (GIN, "GET /v1/items/:id | h.Show | AuthRequired\nHEAD /health | health"),
    "echo, gorilla and fiber": (ECHO_AND_OTHERS, OTHER_ROWS),
    "axum": (AXUM, AXUM_ROWS),
    "minimal APIs": (MINIMAL_APIS, MINIMAL_ROWS),
}


@pytest.mark.parametrize("name", APPLICATIONS)
def test_each_route_has_its_full_path_its_handler_and_its_guards(make_repo, pages_of, name):
    files, expected = APPLICATIONS[name]
    assert rows(pages_of(make_repo(files))) == lines(expected)


def test_an_optional_prefix_and_patterns_that_nothing_includes_are_noted(make_repo, pages_of):
    noted = api_text(pages_of(make_repo(DJANGO))).partition("Not resolved")[2]
    assert re.findall(r"shop/\w+\.py:\d+", noted) == ["shop/unused.py:2", "shop/urls.py:15"]


@pytest.mark.parametrize(
    "mounting",
    [
        "app.route(settings.base, items);",
        "app.route('/v1', plugins.load());",
        "export function add(routes) { app.route('/v1', routes); }",
    ],
)
def test_a_prefix_that_is_not_known_is_marked_and_never_left_out(make_repo, pages_of, mounting):
    source = "import { Hono } from 'hono';\nconst app = new Hono().get('/', home), items = new Hono().get('/a', list);"
    pages = pages_of(make_repo({"index.ts": source + mounting}))
    assert rows(pages) == ["GET / | home", "GET /…/a | list"]
    assert "Not resolved" in api_text(pages)


def test_a_client_and_a_class_of_the_same_name_have_no_routes(make_repo, pages_of):
    files = {
        "client.js": "const express = require('express');\nconst api = axios.create();\napi.get('/items', options);",
        "own.js": "class Router { get(path, then) {} }\nconst router = new Router();\nrouter.get('/items', show);",
    }
    assert api_text(pages_of(make_repo(files))) == ""


def test_a_router_class_that_the_repo_makes_for_itself_is_a_router(make_repo, pages_of):
    files = {
        "routing.py": "from kit import router_class\nAPIRouter = router_class()\n",
        "cart.py": 'from routing import APIRouter\nrouter = APIRouter(prefix="/cart")\n@router.get("/a")\ndef a(): ...',
        "main.py": "from fastapi import FastAPI\nfrom cart import router\napp = FastAPI()\napp.include_router(router)",
    }
    assert rows(pages_of(make_repo(files))) == ["GET /cart/a | a"]


def test_cycles_and_endless_growth_end(make_repo, pages_of):
    source = """
from fastapi import APIRouter, FastAPI
app = FastAPI()
inner = APIRouter()
inner.include_router(inner, prefix="/again")
app.include_router(inner)
def grow(router):
    grow(router)
grow(inner)
inner.add_api_route("/once", once)
text = "ab"
"""
    assert rows(pages_of(make_repo({"main.py": source + "text = text + text\n" * 100}))) == ["GET /once | once"]


@given(
    st.lists(st.tuples(st.from_regex(r"[a-z]{1,5}", fullmatch=True), st.sampled_from(["", r"\d+", "[^/)]+", "(a|b)"])))
)
def test_a_named_group_of_a_pattern_becomes_a_parameter(parts):
    pattern = "/".join(f"(?P<{name}>{inside})" if inside else name for name, inside in parts)
    assert readable(f"^{pattern}$") == "/".join(f"<{name}>" if inside else name for name, inside in parts)
