"""Links between pages: `[[page:ID]]` in a bank and a template, and relative Markdown links in a folder."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Mapping
from urllib.parse import quote, unquote

from dashboard.markdown import PAGE_LINK

ID = re.compile(r"[\w.-]{1,90}")
_FILE_LINK = re.compile(
    r"(?<![!\\])\[(?P<label>(?:[^\[\]\\\n]|\\.){1,600}+)\]"
    r"\((?:<(?P<angled>[^<>\n]{1,4000}+)>|(?P<target>(?:[^\s()]|\([^\s()]{0,100}+\)){1,12000}+))"
    r"(?: \"[^\"\n]{0,300}+\")?\)"
)
_CODE_SPAN = r"(?<![`\\])(?P<ticks>`{1,10}+)(?!`).{1,1000}?(?<!`)(?P=ticks)(?!`)"
_FENCE = re.compile(r"[ \t>]*+(`{3,}+(?!.*`)|~{3,}+)")


def targets(text: str) -> set[str]:
    return {link["id"] for link in PAGE_LINK.finditer(text)}


def renamed(text: str, ids: Mapping[str, str]) -> str:
    """The text with its links pointing at other ids. Those not in `ids` stay."""
    return PAGE_LINK.sub(lambda link: _spelled(ids[link["id"]], link["label"]) if link["id"] in ids else link[0], text)


def to_files(text: str, file: str, pages: Mapping[str, tuple[str, str]]) -> str:
    """`pages` gives the name and file of each id."""

    def convert(link: re.Match[str]) -> str:
        if link["id"] not in pages:
            return link[0]
        name, target = pages[link["id"]]
        path = posixpath.relpath(f"/{target}", f"/{posixpath.dirname(file)}")
        path = re.sub(r"[\s%#()\[\]&'`]", lambda found: quote(found[0], safe=""), path)
        label = re.sub(r"[\\\[\]*_`<>~&|]", r"\\\g<0>", link["label"] or name)
        # The dot tells `from_files` that this label was written out, and does not follow the page's name.
        return f"[{label}]({'./' if link['label'] == name else ''}{path})"

    return _outside_code(text, PAGE_LINK, convert) if "[[page:" in text else text


def from_files(text: str, file: str, pages: Mapping[str, tuple[str, str]]) -> str:
    """`pages` gives the name and id of each file, by `file_key`."""

    def convert(link: re.Match[str]) -> str:
        target = unquote((link["angled"] or link["target"]).partition("#")[0]).replace("\\", "/")
        path = posixpath.normpath(posixpath.join(posixpath.dirname(file), target)).lstrip("/")
        if not (page := pages.get(file_key(path))):
            return link[0]
        label = re.sub(r"\\([^\w\s]|_)|[*`]", r"\1", link["label"])
        follows = label == page[0] and not target.startswith("./")
        return _spelled(page[1], None if follows else label.replace("[", "(").replace("]", ")")[:300])

    return _outside_code(text, _FILE_LINK, convert) if "](" in text else text


def file_key(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def _spelled(page_id: str, label: str | None) -> str:
    return f"[[page:{page_id}|{label}]]" if label else f"[[page:{page_id}]]"


def _outside_code(text: str, link: re.Pattern[str], convert: Callable[[re.Match[str]], str]) -> str:
    either = re.compile(f"{link.pattern}|{_CODE_SPAN}")
    lines = []
    fence = ""
    for line in text.split("\n"):
        mark = _FENCE.match(line)
        if fence:
            fence = "" if mark and mark[1].startswith(fence) and not line[mark.end() :].strip() else fence
        elif mark:
            fence = mark[1]
        else:
            line = either.sub(lambda found: found[0] if found["ticks"] else convert(found), line)
        lines.append(line)
    return "\n".join(lines)
