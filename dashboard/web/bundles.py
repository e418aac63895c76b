"""Serves the stylesheets in static/ as one file, and the scripts as another, so that a screen needs few requests."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import BaseFinder
from django.core.files.storage import FileSystemStorage

BUNDLES = {"bundle.css": "*.css", "bundle.js": "*.js"}


class BundleFinder(BaseFinder):
    def check(self, **kwargs: Any) -> list[Any]:
        return []

    def find(self, path: str, find_all: bool = False, **kwargs: Any) -> Any:
        found = [str(_write(path))] if path in BUNDLES else []
        return found if find_all or not found else found[0]

    def list(self, ignore_patterns: Iterable[str] | None) -> Iterator[tuple[str, FileSystemStorage]]:
        for name in BUNDLES:
            yield name, FileSystemStorage(_write(name).parent)


def _write(name: str) -> Path:
    """The files of the whole app come first, since the others build on them. Each script keeps its own scope."""
    files = sorted((settings.ASSETS_DIR / "static").glob(BUNDLES[name]), key=lambda f: (f.name[:3] != "app", f.stem))
    frame = "(() => {{\n{}}})();\n" if name.endswith(".js") else "{}"
    content = "".join(frame.format(file.read_text("utf-8")) for file in files)
    bundle: Path = settings.DATA_DIR / "bundles" / name
    if not bundle.exists() or bundle.read_text("utf-8") != content:
        bundle.parent.mkdir(exist_ok=True)
        draft = bundle.with_name(f"{name}.{os.urandom(4).hex()}")
        draft.write_text(content, "utf-8")
        draft.replace(bundle)
    return bundle
