"""Routes that are declared in nested blocks: Rails and Laravel."""

import pytest

from tests.survey.reference.api_pages import api_text, lines, rows

LARAVEL = "<?php\nuse Illuminate\\Support\\Facades\\Route;\n"


def drawn(routes):
    return {"config/routes.rb": f"Rails.application.routes.draw do\n{routes}\nend\n"}


@pytest.mark.parametrize(
    ("routes", "expected"),
    [
        (
            "resources :stories, param: :slug",
            """GET /stories | stories#index
            POST /stories | stories#create
            GET /stories/new | stories#new
            GET /stories/:slug/edit | stories#edit
            GET /stories/:slug | stories#show
            PATCH /stories/:slug | stories#update
            PUT /stories/:slug | stories#update
            DELETE /stories/:slug | stories#destroy""",
        ),
        (
            """resources :people, only: [], path: "folk" do
              get :card
              post :like, on: :member
              member { delete :destroy }
              collection { get "top-ten" }
              resource :cover, except: %i[new create edit update destroy], module: :people
            end""",
            """GET /folk/:person_id/card | people#card
            POST /folk/:id/like | people#like
            DELETE /folk/:id | people#destroy
            GET /folk/top-ten | people#top_ten
            GET /folk/:person_id/cover | people/covers#show""",
        ),
        (
            """namespace :api, path: "rest" do
              resources :orders, only: [], shallow: true do
                resources :lines, only: %i[index show]
              end
              get "status/ping"
              get "away", to: "/home#away"
              root to: "base#index"
            end""",
            """GET /rest/orders/:order_id/lines | api/lines#index
            GET /rest/lines/:id | api/lines#show
            GET /rest/status/ping | api/status#ping
            GET /rest/away | home#away
            GET /rest | api/base#index""",
        ),
        (
            """concern :tagged do
              with_options(only: :index) { resources :tags }
            end
            scope "/old", module: "legacy" do
              resources :books, only: [], as: :titles, concerns: :tagged
            end""",
            "GET /old/books/:title_id/tags | legacy/tags#index",
        ),
        (
            """root "home#index"
            controller(:sessions) { get "login" => :new }
            match "ping" => "health#ping", :via => [:get, :post]
            %w[terms privacy].each { |page| get "legal/#{page}" => "pages##{page}" }
            get "gone", to: redirect("/")
            get somewhere => "home#lost"
            authenticate :admin do
              mount Jobs::Web => "/jobs" if Rails.env.development?
            end""",
            """GET / | home#index
            GET /login | sessions#new
            GET /ping | health#ping
            POST /ping | health#ping
            GET /legal/terms | pages#terms
            GET /legal/privacy | pages#privacy
            GET /gone | redirect
            ANY /jobs | Jobs::Web | authenticate admin, if Rails.env.development?""",
        ),
    ],
)
def test_rails_shorthands_are_written_out(make_repo, pages_of, routes, expected):
    assert rows(pages_of(make_repo(drawn(routes)))) == lines(expected)


def test_drawn_files_and_engines_get_the_prefix_of_their_place(make_repo, pages_of):
    files = drawn("namespace(:admin) { draw :staff }\nmount Blog::Engine, at: '/news'\ndevise_for :users") | {
        "config/routes/staff.rb": "resources :bans, only: :create",
        "blog/config/routes.rb": "Blog::Engine.routes.draw do\n resources :posts, only: :index\nend",
    }
    pages = pages_of(make_repo(files))
    assert rows(pages) == lines("""
        POST /admin/bans | admin/bans#create
        ANY /news | Blog::Engine
        GET /news/posts | blog/posts#index
    """)
    assert "`config/routes.rb:4`: the routes that `devise_for` adds are not followed" in api_text(pages)


def test_a_rails_action_has_the_guards_that_it_inherits_and_does_not_skip(make_repo, pages_of):
    files = drawn("resources :posts, only: %i[index show destroy]") | {
        "app/controllers/concerns/login.rb": "module Login\n included do\n  before_action :require_login\n end\nend",
        "app/controllers/application_controller.rb": "class ApplicationController < Base\n include Login\nend",
        "app/controllers/posts_controller.rb": """class PostsController < ApplicationController
              skip_before_action :require_login, only: :index
              before_action :set_post, :ensure_owner, except: %i[index show], unless: :staff?
              def show; end
            end""",
    }
    pages = pages_of(make_repo(files))
    assert rows(pages) == lines("""
        GET /posts | posts#index
        GET /posts/:id | posts#show | require_login
        DELETE /posts/:id | posts#destroy | require_login, ensure_owner unless staff?
    """)
    assert "The handlers are in `app/controllers/posts_controller.rb:4`." in api_text(pages)


def test_a_concern_that_includes_itself_is_cut_short(make_repo, pages_of):
    routes = "get 'up' => 'a#b'\nconcern(:loop) { concerns :loop, :loop }\nconcerns :loop"
    assert "nest too deep or too often" in api_text(pages_of(make_repo(drawn(routes))))


def test_laravel_files_get_the_prefix_and_the_namespace_that_their_provider_gives(make_repo, pages_of):
    files = {
        "app/Providers/RouteServiceProvider.php": LARAVEL
        + """class RouteServiceProvider { function boot() {
            Route::prefix('api')->middleware('api')->group(base_path('routes/api.php'));
            Route::group(['middleware' => 'web'], function () { require base_path('routes/web.php'); });
            Route::prefix('more')->group(base_path("routes/{$name}.php"));
        } }""",
        "routes/api.php": "<?php require __DIR__ . '/api/v1.php';",
        "routes/api/v1.php": LARAVEL
        + """use App\\Http\\Books;
            Route::group(['prefix' => 'v1', 'middleware' => ['auth']], function () {
                Route::get('books/', [Books::class, 'index'])->withoutMiddleware('auth');
                Route::controller(Books::class)->group(fn () => Route::match(['put', 'post'], 'books/{id}', 'save'));
            });""",
        "routes/web.php": LARAVEL
        + """Route::namespace('Staff')->group(function () { Route::any('/bans', 'Bans@index')->can('ban'); });
            foreach (['faq', 'terms'] as $page) { Route::view("/help/$page", 'help'); }
            Route::get(config('path'), fn () => 1);""",
        "routes/extra.php": LARAVEL + "Route::get('up', fn () => 1);",
        "app/Http/Books.php": "<?php\nnamespace App\\Http;\nclass Books {\n function index() {}\n}",
        "app/Http/Staff/Bans.php": "<?php\nnamespace App\\Http\\Staff;\nclass Bans {\n\n function index() {}\n}",
    }
    pages = pages_of(make_repo(files))
    assert rows(pages) == lines("""
        GET /api/v1/books | Books@index | api
        PUT /api/v1/books/{id} | Books@save | api, auth
        POST /api/v1/books/{id} | Books@save | api, auth
        ANY /bans | Bans@index | web, can:ban
        GET /help/faq | view help | web
        GET /help/terms | view help | web
        GET /more/up
    """)
    assert "The handlers are in `app/Http/Books.php:4` and `app/Http/Staff/Bans.php:5`." in api_text(pages)


def test_laravel_resources_are_written_out(make_repo, pages_of):
    files = {
        "bootstrap/app.php": "<?php return App::configure()->withRouting(api: __DIR__.'/../routes/api.php')->create();",
        "routes/api.php": LARAVEL
        + """Route::resource('gift-cards', Cards::class)->only(['create', 'edit']);
            Route::apiResource('stories.notes', Notes::class)->shallow()->except('store', 'update', 'destroy');
            Route::resource('admin/users', Users::class, ['only' => ['show']])->parameters(['users' => 'name']);
            Route::apiSingleton('profile', Profile::class);""",
    }
    assert rows(pages_of(make_repo(files)), 2) == lines("""
        GET /api/gift-cards/create | Cards@create
        GET /api/gift-cards/{gift_card}/edit | Cards@edit
        GET /api/stories/{story}/notes | Notes@index
        GET /api/notes/{note} | Notes@show
        GET /api/admin/users/{name} | Users@show
        GET /api/profile | Profile@show
        PUT /api/profile | Profile@update
        PATCH /api/profile | Profile@update
    """)


def test_the_router_of_another_php_framework_is_not_called_laravel(make_repo, pages_of):
    assert "api" not in pages_of(make_repo({"routes/web.php": "<?php $router->get('/a', 'A@b');"}))
