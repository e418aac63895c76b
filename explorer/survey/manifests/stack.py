"""The dependencies by which people describe a stack."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from explorer.survey.manifests.package import Package

FRAMEWORKS = "Frameworks"
#: Each is known by its name in lower case, or by the pattern after it.
_KNOWN = {
    FRAMEWORKS: r"""Django; Django REST framework=djangorestframework; FastAPI; Flask; Starlette; aiohttp; Tornado
        Streamlit; Click; Typer; PyTorch=torch; TensorFlow; JAX; Express; Fastify; Koa; Hono; NestJS=@nestjs/core
        Next.js=next; Nuxt; SvelteKit=@sveltejs/kit; Astro; Electron; Gin=.*/gin-gonic/gin; Echo=.*/labstack/echo(/v\d)?
        chi=.*/go-chi/chi(/v\d)?; Fiber=.*/gofiber/fiber(/v\d)?; Gorilla mux=.*/gorilla/mux; Cobra=.*/spf13/cobra
        gRPC=google.golang.org/grpc|grpcio|tonic
        Spring Boot=spring-boot-starter.*; Quarkus=quarkus-.*; Ktor=ktor-server.*
        Rails=rails|railties; Sinatra; Laravel=laravel/framework; Symfony=symfony/framework-bundle; Slim=slim/slim
        ASP.NET Core=microsoft\.aspnetcore\..*; axum; Actix Web=actix-web; Rocket; Tokio; clap; Tauri; Vapor""",
    "Interface": r"""React; React Native=react-native; Vue; Svelte; Angular=@angular/core; Lit; Solid=solid-js; Preact
        htmx=htmx.org; Turbo=@hotwired/turbo|turbo-rails; Livewire=livewire/livewire; Tailwind CSS=tailwindcss""",
    "Storage": r"""PostgreSQL=psycopg.*|asyncpg|pg|postgres|postgresql|npgsql.*|.*/lib/pq|.*/jackc/pgx(/v\d)?
        MySQL=mysql2?|mysqlclient|pymysql|mysql-connector.*|.*/go-sql-driver/mysql; Redis=(io)?redis|predis/predis
        SQLite=(better-)?sqlite3|aiosqlite|rusqlite|sqlite-jdbc|.*[./](go-)?sqlite3?; MongoDB=mongodb|mongoose|pymongo
        SQLAlchemy=(flask-)?sqlalchemy; SQLModel; Prisma=@prisma/client; Drizzle=drizzle-orm; TypeORM; Sequelize; Knex
        Kysely; GORM=gorm.io/gorm; JPA=.*-data-jpa; Entity Framework=microsoft\.entityframeworkcore.*; SQLx; Diesel""",
    "Background work": "Celery; Huey; RQ; Dramatiq; APScheduler; Sidekiq; Solid Queue=solid_queue; BullMQ; Hangfire",
}
_ENTRIES = [
    (group, name, pattern or name.lower())
    for group, entries in _KNOWN.items()
    for name, _, pattern in (entry.strip().partition("=") for entry in re.split(r"[;\n]", entries))
]


class Technology(NamedTuple):
    group: str
    name: str
    manifest: str
    line: int


def stack(packages: Iterable[Package]) -> list[Technology]:
    known = re.compile("|".join(f"(?P<n{at}>{pattern})" for at, (_, _, pattern) in enumerate(_ENTRIES)))
    found: dict[int, Technology] = {}
    for package in packages:
        # What a bundler packs into an application is often listed among the tools for developing it.
        bundled = package.develops_with if package.tool == "npm" and not package.is_library else ()
        for stated in (*package.requires, *bundled):
            if (match := known.fullmatch(stated.name.lower())) and match.lastgroup:
                at = int(match.lastgroup[1:])
                if _ENTRIES[at][0] == "Interface" or stated in package.requires:
                    found.setdefault(at, Technology(*_ENTRIES[at][:2], package.manifest, stated.line))
    return [found[at] for at in sorted(found)]
