"""Every setting, read from the environment. docs/settings.md describes each one."""

from pathlib import Path
from typing import Any

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from dashboard import environment as env
from dashboard.access import addresses

# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
DATA_DIR = env.private_folder("DASHBOARD_DATA_DIR", platformdirs.user_data_dir("hindsight-dashboard", appauthor=False))

# Which Hindsight server
HINDSIGHT_API_URL = env.text("HINDSIGHT_API_URL")
HINDSIGHT_API_TOKEN = env.secret("HINDSIGHT_API_TOKEN")
PROBE_URLS = env.items("DASHBOARD_PROBE_URLS", "http://127.0.0.1:8888,http://127.0.0.1:9077")

# Where the agents' files are, if not in this user's own folders
AGENT_HOME = Path(_home).expanduser() if (_home := env.text("DASHBOARD_AGENT_HOME")) else None
AGENT_TMP = Path(_tmp).expanduser() if (_tmp := env.text("DASHBOARD_AGENT_TMP")) else None
# What `status --report` shows to the team's dashboard
REPORT_TOKEN = env.secret("DASHBOARD_REPORT_TOKEN")

# Web
DEBUG = env.flag("DASHBOARD_DEBUG")
SECRET_KEY = env.secret("DASHBOARD_SECRET_KEY") or env.kept_secret(DATA_DIR / "secret-key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.items("DASHBOARD_ALLOWED_HOSTS")]
WEB_THREADS = env.number("DASHBOARD_THREADS", 16)
ROOT_URLCONF = "dashboard.urls"
WSGI_APPLICATION = "dashboard.wsgi.application"
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
# Cookies ignore the port, so Django's default names would collide with any other project on localhost.
CSRF_COOKIE_NAME = "hindsight_dashboard_csrf"
SESSION_COOKIE_NAME = "hindsight_dashboard_session"
CSRF_FAILURE_VIEW = "dashboard.web.error_pages.csrf_failure"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"

# Access
PUBLIC_URL = addresses.public_url(env.text("DASHBOARD_PUBLIC_URL"))
TRUSTED_PROXIES = addresses.networks(env.items("DASHBOARD_TRUSTED_PROXIES", "127.0.0.1,::1"))
AUDIT_DAYS = env.number("DASHBOARD_AUDIT_DAYS", 365)
if PUBLIC_URL.host:
    ALLOWED_HOSTS.append(PUBLIC_URL.host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL.origin]
# No setting turns login off. dashboard.access.exposure has the other things that turn it on.
LOGIN_REQUIRED = (
    env.flag("DASHBOARD_LOGIN") or bool(PUBLIC_URL.host) or not all(map(addresses.is_loopback, ALLOWED_HOSTS))
)
FORCE_SCRIPT_NAME = PUBLIC_URL.prefix or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{PUBLIC_URL.prefix}/"
if PUBLIC_URL.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = PUBLIC_URL.authority
    SECURE_REDIRECT_EXEMPT = ["(^|/)healthz$"]
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    # HSTS for subdomains and preloading bind a whole domain, of which we may be one path.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator", "OPTIONS": options}
    for name, options in {
        "MinimumLength": {"min_length": 10},
        "CommonPassword": {},
        "NumericPassword": {},
        "UserAttributeSimilarity": {},
    }.items()
]

INSTALLED_APPS = [
    "dashboard",
    "dashboard.jobs",
    "dashboard.access",
    "dashboard.mirror",
    "dashboard.banks",
    "dashboard.repos",
    "dashboard.repos.team",
    "dashboard.alerts",
    "pages",
    "pages.editing",
    "pages.search",
    "pages.seeding",
    "explorer",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
]

MIDDLEWARE = [
    "dashboard.access.proxy.public_address",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "dashboard.web.middleware.security_headers",
    "dashboard.web.double_clicks.ActOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "dashboard.access.middleware.Gate",
    "dashboard.web.failures.report",
    "dashboard.web.middleware.NamedErrors",
]

TEMPLATES = [
    {
        "BACKEND": "dashboard.web.templates.Templates",
        "NAME": "django",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "dashboard.access.permissions.context",
            ],
            "builtins": [
                "dashboard.templatetags.ui",
                "dashboard.repos.templatetags.repo_tabs",
                "django.contrib.humanize.templatetags.humanize",
            ],
        },
    }
]

STATIC_URL = f"{PUBLIC_URL.prefix}/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_FINDERS = ["dashboard.web.bundles.BundleFinder", "django.contrib.staticfiles.finders.AppDirectoriesFinder"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"},
}

# Database
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, Any] = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "dashboard.sqlite3"}
}
if _database_url := env.secret("DATABASE_URL"):
    try:
        DATABASES["default"] = dj_database_url.parse(_database_url)
    except (ValueError, KeyError):
        raise ImproperlyConfigured("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME.") from None
DATABASES["default"].update(CONN_MAX_AGE=60, CONN_HEALTH_CHECKS=True)
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # IMMEDIATE takes the write lock up front, so a transaction waits its turn instead of failing halfway.
    DATABASES["default"]["OPTIONS"] = {
        "timeout": 30,
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-512",
    }

# Search
SEARCH_SECONDS = env.number("DASHBOARD_SEARCH_SECONDS", 4)

# Jobs
CELERY_BROKER_URL = env.secret("CELERY_BROKER_URL") or "memory://"
EXPLORE_WORKERS = env.number("DASHBOARD_EXPLORE_WORKERS", 2)

# Exploring. Admins add to both lists on the Sources screen.
EXPLORE_FOLDERS = env.items("DASHBOARD_EXPLORE_FOLDERS")
EXPLORE_HOSTS = env.items("DASHBOARD_EXPLORE_HOSTS")
FOLLOW_FETCH_SECONDS = env.number("DASHBOARD_FOLLOW_FETCH_SECONDS", 300)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "INFO" if DEBUG else "WARNING"},
    "loggers": {
        "django": {"handlers": [], "propagate": True},
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "waitress.queue": {"level": "ERROR"},
    },
}
