"""Chromium for tests and benchmarks, and the accessibility check."""

import contextlib
import shutil

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def chromium_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium_path(), args=FLAGS) as it:
        yield it


def assert_accessible(page):
    """axe-core finds no violation on the page as it stands, in the light theme or the dark."""
    from axe_playwright_python.sync_playwright import Axe

    problems = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        for violation in Axe().run(page).response["violations"]:
            for node in violation["nodes"][:5]:
                problems.append(f"{scheme}: {violation['id']}: {node['html'][:200]}\n  {node['failureSummary']}")
    assert not problems, f"{page.url}\n" + "\n".join(problems)
