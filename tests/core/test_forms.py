"""htmx only improves on the templates' forms and links: the browser can send each by itself."""

import re

import pytest
from django.conf import settings

TEMPLATES = settings.ASSETS_DIR / "templates"
#: The attributes of a tag, among which a template's own tags may hold a ">".
ATTRIBUTES = r"""((?:\{%.*?%\}|"[^"]*"|[^>"])*)"""
WRITES = r"\bhx-(?:post|put|patch|delete)="


def found(pattern):
    return [
        pytest.param(*match.groups(), id=f"{file.relative_to(TEMPLATES)}:{text.count(chr(10), 0, match.start()) + 1}")
        for file in sorted(TEMPLATES.rglob("*.html"))
        for text in [file.read_text()]
        for match in re.finditer(pattern, text, re.S)
    ]


@pytest.mark.parametrize(("attributes", "content"), found(rf"<form\b{ATTRIBUTES}>(.*?)</form>"))
def test_a_form_is_complete_without_htmx(attributes, content):
    posts = 'method="post"' in attributes
    assert posts == ("{% csrf_token %}" in content), "A form that posts needs the token, and no other may show it."
    if re.search(WRITES, attributes):
        assert posts
        # It may be swapped into a screen with another address.
        assert " action=" in attributes
    elif "hx-get=" in attributes:
        assert not posts
        assert " action=" in attributes or 'hx-get="{{ request.path }}"' in attributes


def test_a_link_or_button_does_without_htmx_what_it_does_with_it():
    for each in found(rf"<(a|button)\b{ATTRIBUTES}>"):
        tag, attributes = each.values
        if tag == "a":
            assert not re.search(WRITES, attributes), each.id
            assert "hx-get=" not in attributes or " href=" in attributes, each.id
        elif re.search(rf"{WRITES}|\bhx-get=", attributes):
            assert " formaction=" in attributes, each.id


def test_no_swap_puts_off_the_moment_when_htmx_takes_new_forms_and_links_over():
    assert '"defaultSettleDelay":0' in (TEMPLATES / "base.html").read_text()
    assert not found(r"""(hx-swap="[^"]*settle:)""")
