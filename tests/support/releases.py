"""Older releases of Hindsight. With TEST_HINDSIGHT_VERSION set to one of PINS, the server fixtures run that one.

A release is a few small packages laid over the current installation, so it costs megabytes and seconds.
"""

import os
import subprocess
import sys
from functools import cache

import uv

from dashboard.server.embedded.indexes import uv_environment
from tests.support import servers

WANTED = os.environ.get("TEST_HINDSIGHT_VERSION", "")
PINS = {
    "0.9": [
        "hindsight-api-slim==0.9.0",
        "jsonpatch==1.49",
        "jsonpointer==3.13",
        "langchain-core==1.9.6",
        "langchain-protocol==0.0.22",
        "langchain-text-splitters==1.2.0",
        "langsmith==0.18.3",
        "meteorjson==3.13.0",
        "requests-toolbelt==1.0.0",
        "tornado==6.6.2",
        "uuid-utils==1.3.0",
        "xxhash==4.1.0",
        "zstandard==0.26.0",
    ],
    "0.10": ["hindsight-api-slim==0.10.0", "tornado==6.6.2"],
    "0.10.3": ["hindsight-api-slim==0.10.3"],
}


def server(model_url=None):
    """A context manager for an empty server of the wanted release."""
    assert WANTED in PINS, f"TEST_HINDSIGHT_VERSION must be one of {', '.join(PINS)}."
    folder = _installation()
    # 0.9 downloads a tokenizer at start unless it finds one, and litellm ships it.
    tokenizers = str(_packages(servers.INSTALL_DIR) / "litellm/litellm_core_utils/tokenizers")
    env = {"TIKTOKEN_CACHE_DIR": tokenizers, "CUSTOM_TIKTOKEN_CACHE_DIR": tokenizers}
    return servers.private_server(model_url, env=env | {"DASHBOARD_INSTALL_DIR": str(folder)})


def _packages(installation):
    return next(installation.glob("venv/lib/*/site-packages"))


@cache
def _installation():
    if not (servers.INSTALL_DIR / "postgres.done").exists():
        with servers.private_server():
            pass
    folder = servers.INSTALL_DIR.with_name(f"{servers.INSTALL_DIR.name}-{WANTED}")
    if not folder.exists():
        servers.borrowed_installation(folder, ["model", "postgres"])
    steps = [
        ["venv", "--no-project", "--allow-existing", "--python", sys.executable, folder / "venv"],
        ["pip", "install", "--no-deps", "--python", folder / "venv/bin/python", *PINS[WANTED]],
    ]
    for step in steps:
        subprocess.run([uv.find_uv_bin(), "--quiet", *step], env=uv_environment(os.environ), check=True)
    (_packages(folder) / "current.pth").write_text(str(_packages(servers.INSTALL_DIR)))
    # With the stamps of the current installation, the supervisor takes this one as whole.
    for stamp in servers.INSTALL_DIR.glob("*.done"):
        (folder / stamp.name).write_text(stamp.read_text())
    return folder
