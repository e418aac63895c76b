import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.survey import manifests

ABOUT = "Prices baskets in cents"
MANIFESTS = {
    "package.json": f'{{\n"name": "shop",\n"description": "{ABOUT}",\n"dependencies": {{\n"money": "1"}}}}',
    "pyproject.toml": f'[project]\nname = "shop"\ndescription = "{ABOUT}"\ndependencies = [\n"money>=1"]',
    "setup.cfg": f"[metadata]\nname = shop\ndescription = {ABOUT}\n[options]\ninstall_requires =\n  money\n",
    "setup.py": f'setup(\nname="shop",\ndescription="{ABOUT}",\ninstall_requires=[\n"money>=1"])',
    "Cargo.toml": f'[package]\nname = "shop"\ndescription = "{ABOUT}"\n[dependencies]\nmoney = "1"',
    "pom.xml": '<project xmlns="urn:pom"><parent><artifactId>up</artifactId></parent>\n<artifactId>shop</artifactId>\n'
    f"<description>{ABOUT}</description><dependencies>\n<dependency><artifactId>money</artifactId></dependency>"
    "</dependencies></project>",
    "shop/build.gradle.kts": f'description = "{ABOUT}"\ndependencies {{\n  implementation(project(":money"))\n}}',
    "shop.csproj": f"<Project>\n<PropertyGroup><Description>{ABOUT}</Description></PropertyGroup>\n"
    '<ItemGroup><ProjectReference Include="..\\money\\money.csproj" /></ItemGroup></Project>',
    "shop.gemspec": f"Gem::Specification.new do |s|\ns.name = 'shop'\ns.summary = '{ABOUT}'\n"
    "s.add_dependency 'money'\nend",
    "CMakeLists.txt": f'PROJECT(shop\n DESCRIPTION "{ABOUT}")\nfind_package(money REQUIRED)',
}


@pytest.mark.parametrize("path", MANIFESTS)
def test_a_manifest_gives_its_name_purpose_and_needs_with_their_lines(path):
    package = manifests.read(path, MANIFESTS[path])
    lines = MANIFESTS[path].split("\n")
    assert (package.name, package.description) == ("shop", ABOUT)
    assert [stated.name for stated in package.requires] == ["money"]
    assert ABOUT in lines[package.description_line - 1]
    assert "money" in lines[package.requires[0].line - 1]


def test_go_mod_leaves_out_indirect_needs():
    source = (
        "module a.example/shop\n\ngo 1.22\n\nrequire (\n\tb.example/x v1.0.0\n\tb.example/y v1.0.0 // indirect\n)\n"
    )
    assert manifests.read("go.mod", source).requires == [("b.example/x", "v1.0.0", 6)]


def test_a_manifest_as_people_save_it_reads_like_a_clean_one(make_repo, pages_of):
    saved = f'{{\r\n  // ours\r\n  "name": "shop",\r\n  "description": "{ABOUT}",\r\n}}\r\n'
    assert ABOUT in pages_of(make_repo({"Package.json": codecs.BOM_UTF8 + saved.encode()}))["components"]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("package.json", '{"name": '),
        ("package.json", "[" * 100_000),
        ("Cargo.toml", "[package"),
        ("pom.xml", '<!DOCTYPE a [<!ENTITY b "c">]><project>&b;</project>'),
    ],
    ids=["cut short", "nested", "toml", "entities"],
)
def test_a_broken_manifest_is_named_and_the_survey_goes_on(make_repo, surveyed, path, source):
    result = surveyed(make_repo({path: source, "a.py": "class Ledger: ...\n"}))
    assert result.coverage.notes[0].startswith(f"{path} is not well formed")
    assert f"{path} is not well formed" in result.pages[0].markdown
    assert "Ledger" in result.pages[1].markdown


@given(st.sampled_from(list(MANIFESTS)), st.integers(0, 150), st.integers(0, 30), st.text('[]{}"=1,\n', max_size=4))
def test_a_damaged_manifest_is_read_or_refused(path, at, length, junk):
    source = MANIFESTS[path][:at] + junk + MANIFESTS[path][at + length :]
    try:
        package = manifests.read(path, source)
    except ValueError as error:
        assert str(error)
    else:
        assert all(1 <= stated.line <= source.count("\n") + 1 for stated in package.requires)
