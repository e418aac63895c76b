"""Every setting, read from the environment. docs/settings.md describes each one."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from dashboard import environment as env

# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
DATA_DIR = env.private_folder("DASHBOARD_DATA_DIR", platformdirs.user_data_dir("hindsight-dashboard", appauthor=False))

# Which Hindsight server
HINDSIGHT_API_URL = env.text("HINDSIGHT_API_URL")
HINDSIGHT_API_TOKEN = env.secret("HINDSIGHT_API_TOKEN")
PROBE_URLS = env.items("DASHBOARD_PROBE_URLS", "http://127.0.0.1:8888,http://127.0.0.1:9077")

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
CSRF_FAILURE_VIEW = "dashboard.failures.csrf_failure"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"

INSTALLED_APPS = [
    "dashboard",
    "dashboard.jobs",
    *(
        app
        for app in [
            "dashboard.access",
            "dashboard.banks",
            "dashboard.repos",
            "pages",
            "pages.editing",
            "pages.search",
            "pages.seeding",
            "explorer",
        ]
        if find_spec(app)
    ),
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "dashboard.middleware.security_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "dashboard.middleware.NamedErrors",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["dashboard.templatetags.ui", "django.contrib.humanize.templatetags.humanize"],
        },
    }
]

STATIC_URL = "static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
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

# Jobs
CELERY_BROKER_URL = env.secret("CELERY_BROKER_URL") or "memory://"
EXPLORE_WORKERS = env.number("DASHBOARD_EXPLORE_WORKERS", 2)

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
