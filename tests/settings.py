"""The product's settings, read in an environment that holds nothing of the user's."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

SCRATCH = Path(tempfile.mkdtemp(prefix="dashboard-tests-"))
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)

_OURS = ("HINDSIGHT_", "DASHBOARD_", "CELERY_", "DATABASE_URL", "XDG_", "GIT_", "CLAUDE", "CODEX", "OPENCODE")
for name in list(os.environ):
    if name.startswith((*_OURS, "OPENAI_", "ANTHROPIC_")) or name.endswith("_API_KEY"):
        del os.environ[name]
(SCRATCH / "home").mkdir()
os.environ.setdefault("UV_CACHE_DIR", str(Path(__file__).parents[1] / ".cache/uv"))
os.environ.update(HOME=str(SCRATCH / "home"), DASHBOARD_DATA_DIR=str(SCRATCH / "data"), DASHBOARD_PROBE_URLS="")
os.environ["DASHBOARD_AGENT_TMP"] = str(SCRATCH / "tmp")
if os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = os.environ["TEST_DATABASE_URL"]

from dashboard.settings import *  # noqa: E402, F403
from dashboard.settings import ALLOWED_HOSTS, DATABASES, STORAGES  # noqa: E402

os.environ.pop("DATABASE_URL", None)
ALLOWED_HOSTS.append("testserver")
DATABASES["default"]["CONN_MAX_AGE"] = 0
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads share it as they do in the product.
    DATABASES["default"]["TEST"] = {"NAME": str(SCRATCH / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
STORAGES["staticfiles"]["BACKEND"] = "django.contrib.staticfiles.storage.StaticFilesStorage"
STATIC_ROOT = None  # type: ignore[assignment]
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
