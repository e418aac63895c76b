import pytest

from tests.explorer.repos import SHOP

RELEASED = "## 1.0.0\n\n- Baskets have prices\n"


@pytest.fixture
def page_of(make_repo, pages_of):
    return lambda files, **options: pages_of(make_repo(SHOP | files), **options)["initiatives"]


def section(page, heading):
    return page.partition(f"## {heading}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize(
    "title",
    [
        "[Unreleased]",
        "Latest Changes",
        "1.1.0 (unreleased)",
        "1.1.0.dev0",
        "v1.1.0 - TBD",
        "1.1.0 (2025-xx-xx)",
        "Version 1.1.0\n\nTo be released.",
        "Unveröffentlicht",
        "[未发布]",
    ],
)
def test_unreleased_entries_are_known_by_their_heading(page_of, title):
    page = page_of({"CHANGELOG.md": f"# Changes\n\n## {title}\n\n- Gifts\n\n{RELEASED}"})
    assert "“Gifts”" in section(page, "Not yet released")
    assert "“1.0.0”" in section(page, "Latest release")


@pytest.mark.parametrize(
    "title",
    ["1.1.0 - Faster local dev", "1.1.0: Upcoming orders", "Next steps (2025-03-01)", "shop 1.1.0", "1.1.0-rc.1"],
)
def test_a_release_is_not_unreleased_for_a_word_in_its_title(page_of, title):
    page = page_of({"CHANGELOG.md": f"## {title}\n\n### Python 3.13 support\n\n- Gifts\n\n{RELEASED}"})
    assert "Not yet released" not in page
    assert f"“{title}”" in page[:280]
    assert "“Gifts”" in section(page, "Latest release")


def test_entries_under_an_unknown_heading_are_shown_without_a_verdict(page_of):
    page = page_of({"CHANGELOG.md": f"## Tulossa\n\n- Gifts\n\n{RELEASED}"})
    assert "Tulossa: “Gifts”" in section(page, "In the changelog, above its releases")
    assert "unreleased" not in page


@pytest.mark.parametrize(
    "files",
    [
        {"CHANGES.rst": "Changes\n=======\n\n1.1.0\n-----\n\n* Gifts\n\n1.0.0\n-----\n\n* Prices\n"},
        {"CHANGELOG.md": "See the manual.\n", "docs/about/release-notes.md": "## 1.1.0\n\n- Gifts\n"},
        {"CHANGELOG.md": f"{RELEASED}\n## 1.1.0\n\n- Gifts\n"},
        {"NEWS": "Version 1.1.0\n\n* Gifts\n"},
        {"README.md": "# Shop\n\n## Changelog\n\n### 1.1.0\n\n- Gifts\n\n## Licence\n\n- MIT\n"},
        {"docs/releases/1.0.9.md": "- Prices\n", "docs/releases/1.1.0.md": "- Gifts\n"},
        {"till/package.json": '{"name": "till"}', "till/CHANGELOG.md": "# till\n\n## 1.1.0\n\n- 1a2b3c4: Gifts\n"},
    ],
    ids=["reST", "in the manual", "oldest first", "plain text", "in the README", "a file each", "of a package"],
)
def test_the_latest_release_is_found_wherever_it_is_kept(page_of, files):
    head, entry = section(page_of(files), "Latest release").strip().split("\n\n")
    assert "1.1.0”" in head
    assert entry.startswith("- “Gifts” `")
    assert "\n" not in entry


@pytest.mark.parametrize(
    ("path", "source"),
    [
        (".changeset/brave-owls.md", '---\n"shop": minor\n---\n\nGifts\n'),
        ("shop/newsfragments/12.feature", "Gifts\n"),
        ("changes/+gifts.feature.rst", "Gifts\n"),
        (".changes/unreleased/Added-1.yaml", "kind: Added\nbody: Gifts\n"),
    ],
)
def test_an_entry_in_a_file_of_its_own_is_unreleased(page_of, path, source):
    assert f"“Gifts” `{path}:" in section(page_of({path: source}), "Not yet released")


def test_a_changeset_that_a_prerelease_holds_is_not_unreleased(page_of):
    files = {".changeset/brave-owls.md": "Gifts\n", ".changeset/pre.json": '{"changesets": ["brave-owls"]}'}
    assert "Gifts" not in page_of(files)


@pytest.mark.parametrize(
    ("files", "options", "said"),
    [
        ({"CHANGELOG.md": "We write a blog.\n"}, {}, "No release could be made out in `CHANGELOG.md`."),
        ({"src/changes/changes.xml": "<document/>"}, {}, "No release could be made out in `src/changes/changes.xml`."),
        ({"NEWS.md": "## 1.0 – é\n".encode("cp1252")}, {}, "Not read in full: `NEWS.md` (not valid UTF-8)."),
        ({"NEWS.md": f"{RELEASED}\0\n"}, {}, "Not read in full: `NEWS.md` (binary)."),
        ({"CHANGELOG.md": RELEASED}, {"exclude": ["CHANGELOG.md"]}, ""),
    ],
)
def test_a_changelog_that_was_not_read_is_not_denied(page_of, files, options, said):
    assert section(page_of(files, **options), "Changelog").strip() == said
