"""Installing the server: its packages, its embedding model and PostgreSQL.

Each part gets a stamp once it is whole. A part without the right stamp is done again, which is how both an
interrupted install and new pins are dealt with.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import uv

from dashboard.server.embedded import locks, unprivileged
from dashboard.server.embedded.children import Children
from dashboard.server.embedded.indexes import uv_environment
from dashboard.server.embedded.state import EmbeddedError

PINS = Path(__file__).with_name("requirements.txt")
MODEL = "Xenova/all-MiniLM-L6-v2"
DOWNLOAD_MODEL = """
import sys, huggingface_hub
huggingface_hub.snapshot_download(sys.argv[1], local_dir=sys.argv[2], allow_patterns=[
    "onnx/model.onnx", "config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"])
"""
SPACE_NEEDED = 1_500_000_000


class Installation:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.python = path / "venv/bin/python"
        self.model = path / "model"
        self.model_file = self.model / "onnx/model.onnx"

    @property
    def postgres(self) -> Path | None:
        """PostgreSQL's folder, if it is there with pgvector."""
        found = self.path.glob("postgres/.pg0/installation/*/share/extension/vector.control")
        return next((control.parents[2] for control in found), None)

    def complete(self, children: Children, announce: Callable[[str], None]) -> None:
        pins = hashlib.sha256(PINS.read_bytes()).hexdigest()
        parts = [
            ("venv", pins, self.python.exists, self._packages, "Installing Hindsight (1.2 GB, first start only)"),
            ("model", MODEL, self.model_file.exists, self._model, "Downloading the embedding model (90 MB)"),
            ("postgres", pins, lambda: self.postgres, self._postgres, "Unpacking PostgreSQL"),
        ]
        self.path.mkdir(parents=True, exist_ok=True)
        # Several data folders may share one installation.
        while not (lock := locks.take(self.path / "install.lock")):
            announce("Waiting for another process to finish installing Hindsight")
            children.pause()
        with lock:
            for name, version, present, install, message in parts:
                stamp = self.path / f"{name}.done"
                if present() and stamp.exists() and stamp.read_text() == version:
                    continue
                announce(message)
                stamp.unlink(missing_ok=True)
                shutil.rmtree(self.path / name, ignore_errors=True)
                install(children)
                stamp.write_text(version)

    def invalidate_packages(self) -> None:
        """Have the next start install the packages again."""
        (self.path / "venv.done").unlink(missing_ok=True)

    def _packages(self, children: Children) -> None:
        if (free := shutil.disk_usage(self.path).free) < SPACE_NEEDED:
            raise EmbeddedError(
                f"Hindsight needs {SPACE_NEEDED / 1e9:.1f} GB in {self.path}, and {free / 1e9:.1f} GB is free. "
                "Make room, or set DASHBOARD_DATA_DIR to a folder on another disk."
            )
        env = uv_environment(os.environ)
        steps: list[list[str | Path]] = [
            ["venv", "--no-project", "--python", sys.executable, self.path / "venv"],
            ["pip", "install", "--no-deps", "--python", self.python, "--requirements", PINS],
        ]
        for step in steps:
            if not children.run("install", [uv.find_uv_bin(), *step], env):
                raise children.failure(
                    "install", "Hindsight's packages could not be installed. Check the network and the package index."
                )

    def _model(self, children: Children) -> None:
        env = {"HF_HUB_DISABLE_PROGRESS_BARS": "1", "HF_XET_CACHE": str(self.model / ".cache"), **os.environ}
        downloaded = children.run("install", [self.python, "-I", "-c", DOWNLOAD_MODEL, MODEL, self.model], env)
        if not (downloaded and self.model_file.exists()):
            raise children.failure(
                "install", f"The model {MODEL} could not be downloaded. Check the network, or set HF_ENDPOINT."
            )

    def _postgres(self, children: Children) -> None:
        # pg0 only unpacks on its way to starting a database. We start our own (pg0 turns fsync off, detaches, and
        # takes the password as a flag), so it is given a setting with which its database cannot start.
        home = self.path / "postgres"
        home.mkdir()
        pg0 = next(self.path.glob("venv/lib/*/site-packages/pg0/bin/pg0"), None)
        if pg0 is None:
            raise EmbeddedError("Hindsight has no PostgreSQL for this platform. Set HINDSIGHT_API_URL to a server.")
        unprivileged.hand_over(home)
        command = [*unprivileged.command_prefix([pg0.parent, home]), str(pg0), "start", "--config", "unpack_only=on"]
        children.run("install", command, {"HOME": str(home), "PATH": os.defpath})
        shutil.rmtree(home / ".pg0/instances", ignore_errors=True)
        unprivileged.take_back(home)
        if not self.postgres:
            raise children.failure("install", "PostgreSQL could not be unpacked.")
