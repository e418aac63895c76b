"""Links between pages: `[[page:ID]]` in a bank and a template, and the relative Markdown links of an export."""

import posixpath
import re
import unicodedata
from collections.abc import Container, Mapping
from urllib.parse import quote, unquote

from dashboard.markdown import PAGE_LINK
from pages.seeding.formats.link_syntax import Link, rewrite

ID = re.compile(r"[\w.-]{1,90}")
#: In a table, the bar before the label has a backslash.
_LINKED_ID = re.compile(r"\[\[page: ?([\w.-]{1,100})(?=(?:\\?\|[^\[\]\n]{1,300})?\]\])")
_ADDRESS = re.compile(r"(?:https?:/)?(?:/[^/?#]++)*?/banks/[^/]++/(?:pages|folders)/(?P<id>[\w.-]++)/?(?:[?#].*)?")
#: "!" as it is written before a link, which it would otherwise make an image.
_EXCLAMATION = "&#33;"


def targets(text: str) -> set[str]:
    return set(_LINKED_ID.findall(text))


def renamed(text: str, ids: Mapping[str, str]) -> str:
    """The text with its links pointing at other ids. Those not in `ids` stay."""
    return _LINKED_ID.sub(lambda link: f"[[page:{ids[link[1]]}" if link[1] in ids else link[0], text)


def without_addresses(text: str, ids: Container[str]) -> str:
    """With `[[page:ID]]` for the dashboard's addresses of these pages and folders, which no other bank shares."""

    def convert(link: Link) -> str | None:
        address = _ADDRESS.fullmatch(link.target)
        if not address or address["id"] not in ids or link.is_embed or link.place == "indented":
            return None
        return spelled(address["id"], link.label, link)

    return rewrite(text, convert) if "/banks/" in text else text


def to_files(text: str, file: str, pages: Mapping[str, tuple[str, str]]) -> str:
    """`pages` gives the name and path of each id. A folder's path ends in a slash."""

    def convert(link: Link) -> str | None:
        written = link.written.removeprefix("!")
        if link.place == "table":
            # There a bar without a backslash ends the cell, and the link with it.
            written = written.partition("|")[0] if re.search(r"(?<!\\)\|", written) else written.replace("\\|", "|")
        if not (own := PAGE_LINK.fullmatch(written)) or own["id"] not in pages:
            return None
        name, target = pages[own["id"]]
        path = posixpath.relpath(f"/{target}", f"/{posixpath.dirname(file)}") + "/" * target.endswith("/")
        path = f"../{posixpath.basename(target[:-1])}/" if path == "./" else path
        path = re.sub(r"[\s%#()\[\]&'`]", lambda found: quote(found[0], safe=""), path)
        label = re.sub(r"[\\\[\]*_`<>~&|]", r"\\\g<0>", own["label"] or name)
        # The dot tells `to_page` that this label was written out, and does not follow the page's name.
        return f"{_EXCLAMATION * link.is_embed}[{label}]({'./' if own['label'] == name else ''}{path})"

    return rewrite(text, convert) if "[[page:" in text else text


def from_files(text: str, file: str, pages: Mapping[str, tuple[str, str]]) -> str:
    """Undoes `to_files`, and no more. `pages` gives the name and id of each path, by `file_key`."""

    def convert(link: Link) -> str | None:
        target = path_in(link.target)
        page = pages.get(file_key(joined(posixpath.dirname(file), target) + "/" * target.endswith("/")))
        return "!" * link.is_embed + to_page(link, *page) if page and link.kind == "inline" else None

    return with_exclamations(rewrite(text, convert)) if "](" in text else text


def with_exclamations(text: str) -> str:
    return text.replace(f"{_EXCLAMATION}[[page:", "![[page:")


def path_in(target: str) -> str:
    return unquote(re.split(r"[#?]", target)[0]).replace("\\", "/")


def joined(directory: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(directory, path)).lstrip("/")


def file_key(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def to_page(link: Link, name: str, page_id: str) -> str:
    follows = link.label == name and not link.target.startswith("./")
    return spelled(page_id, "" if follows else link.label, link)


def spelled(page_id: str, label: str, replaced: Link) -> str:
    label = label.replace("[", "(").replace("]", ")")[:300]
    text = f"[[page:{page_id}|{label}]]" if label else f"[[page:{page_id}]]"
    return text.replace("|", "\\|") if replaced.place == "table" else text
