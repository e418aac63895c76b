"""Picking sentences out of comments and documents, and freeing them from their markup."""

import html
import re

UNDECODED = "\ufffd"
_SENTENCE_END = re.compile(
    r"[.!?](?<!\be\.g.)(?<!\bi\.e.)(?<!\b(?:vs|cf).)(?<!\betc.)(?<!\.\..)(?<!: \d.)[\"')]?\s+(?=[^a-z])|。"
)
_MARKUP = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"!\[[^\]]{0,300}\](?:\([^)]{0,500}\)|\[[^\]]{0,100}\])", ""),
        (r"\[([^\]]{0,300})\](?:\([^)]{0,500}\)|\[[^\]]{0,100}\])", r"\1"),
        (r"\[(`[^`\]]{1,100}`)\]", r"\1"),
        (r"(?<![\w`\]])\[([A-Z][\w .]{1,40})\](?!`)", r"\1"),
        (r"\{(?:issue|pr|gh)\}`(\d{1,9})`", r"#\1"),
        (r":(?:issue|pr|gh):`(\d{1,9})`", r"#\1"),
        (r"\{@(?:link|linkplain|code|literal)\s+#?([^}]{0,200})\}", r"`\1`"),
        (r"<(?:see|seealso|paramref|typeparamref)\s+\w+=\"(?:\w:)?([^\"]{0,200})\"\s*/?>", r"`\1`"),
        (r"</?(?:c|code|tt)>", "`"),
        (r"</?(?:a|b|i|p|em|br|strong|img|div|span|summary|para|see|h\d|sup|sub|ul|li|inheritdoc)\b[^<>]{0,500}>", ""),
        (r"`([^`<]{1,200}?)\s*<[^>]{1,500}>`__?", r"\1"),
        (r"(?:(?::\w{1,20}){1,2}:|\{[a-z:]{3,12}\})`[~!]?([^`<]{1,200}?)(?:\s*<[^>]{1,200}>)?`", r"`\1`"),
        (r"``([^`]{1,200})``", r"`\1`"),
        (r"`([^`]{1,200})`__?(?!\w)", r"\1"),
    )
]
# Code is matched only to be passed over. `__init__` is a name, where __two words__ are stressed.
_EMPHASIS = re.compile(
    r"(`[^`]{1,300}`)|(?<![A-Za-z0-9*\\])(\*{1,3})(?![\s*/.,)])((?:`[^`]{1,300}`|[^*`]){1,300}+)(?<![\s/(])\2(?![A-Za-z0-9*])"
    r"|(?<![\w\\])(?!__[a-z_]{1,40}__)(_{1,3})(?![\s_])((?:`[^`]{1,300}`|[^_`]|(?<=[^\W_])_(?=[^\W_])){1,300}+)(?<!\s)\4(?!\w)"
)
_HAS_MARKUP = re.compile(r"[\[{<`*_&]")
_LEGAL = re.compile(
    r"copyright|\(c\) ?\d|spdx-|licen[sc]ed (?:under|to)|all rights reserved|permission is hereby|\w licen[sc]e\b"
    r"|redistributions? (?:and use|of source)",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """One line of text without Markdown, reStructuredText, Javadoc or XML marks. Code keeps its backticks.

    Text that did not decode gives nothing, so that it is never quoted.
    """
    text = "" if UNDECODED in text else " ".join(text.split())
    if _HAS_MARKUP.search(text):
        for pattern, replacement in _MARKUP:
            text = pattern.sub(replacement, text)
        for _ in range(2):  # one stress may hold another
            text = _EMPHASIS.sub(lambda match: match[1] or match[3] or match[5], text)
        text = " ".join(html.unescape(text).split())
    return text


def sentences(text: str) -> list[str]:
    found, start = [], 0
    for match in _SENTENCE_END.finditer(text):
        if text.count("`", start, match.end()) % 2 == 0:
            found.append(text[start : match.end()].strip())
            start = match.end()
    return [*found, text[start:].strip()] if text[start:].strip() else found


def lead(text: str, enough: int = 30, limit: int = 300) -> str:
    """The first sentence, and more while there are fewer than `enough` characters and they fit."""
    kept = ""
    for sentence in sentences(text):
        if kept and (len(kept) >= enough or len(kept) + len(sentence) > limit or sentence.endswith(":")):
            break
        kept = f"{kept} {sentence}".strip()
    return shorten(kept[:-1] + " …" if kept.endswith(":") else kept, limit)


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    cut = text[:limit].rpartition(" ")[0] or text[:limit]
    if cut.count("`") % 2:
        cut = cut.rpartition("`")[0]
    return cut.rstrip(" ,;:(") + " …"


def is_legal(text: str) -> bool:
    return _LEGAL.search(text) is not None


def words(name: str) -> list[str]:
    """The words of an identifier or a phrase, in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def noun_key(name: str) -> str:
    """The same for `OrderItem`, `OrderItemEntity`, `order_items` and `order-items`. Only for comparing names."""
    bare = re.sub(r"(?<=.)(?:Entity|Model)$|[\W_]", "", name).lower()
    return re.sub(r"(?:ies|ves|ve|es|[sefy])$", "", bare.replace("sses", "ss").replace("uses", "us"))
