"""What the readers of all languages share.

Declarations come from the syntax tree, of which only the top levels are visited. Uses of names come from the text with
its comments and strings blanked out, which costs a fraction of visiting every node from Python.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from importlib import import_module
from typing import ClassVar

from tree_sitter import Language, Node, Parser

from dashboard.git.snapshot.masking import mask_given
from explorer.survey.docs import prose
from explorer.survey.languages.echoes import without_echo
from explorer.survey.languages.outline import Import, Outline, Remark, Symbol, Tally
from explorer.survey.rules import rulebook
from explorer.survey.rules.matches import Match, Span

MAX_DEPTH = 30
MAX_SYMBOLS = 2000
MAX_MEMBERS = 60
C_COMMENT = rb"//[^\n]*|/\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?"
# An escaped quote opens nothing: a line full of them would be scanned once for each.
STRING = rb'"(?<!\\")[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
TEXT_BLOCK = rb'"""[^"]*+(?:"(?!"")[^"]*+)*+(?:""")?'
SINGLE_QUOTED = rb"'(?<!\\')[^'\\\n]*+(?:\\.[^'\\\n]*+)*+'"
CHARACTER = rb"'(?:\\.|[^\\'\n])'"

_COMMENT_MARK = re.compile(r"^[ \t]*(?:/{2,}!?|/\*+!?|\*+(?!/)|#+)? ?|[ \t]*\*+/[ \t]*$", re.MULTILINE)
_DIRECTIVE = re.compile(
    r"\s*(?:[@!]|-\*-|go:|\+build|nolint|eslint|prettier|rubocop:|frozen_string|typed:|(?:en)?coding[:=]|:nodoc|TODO|FIXME"
    r"|NOLINT|ReSharper|<reference|[-=*#/~^_]{3,}\s*$)"
)
_DOC_END = re.compile(r"</summary>|<p>|<pre>|<ul>|<remarks>|<(?:type)?param |```")
_DELIBERATE = re.compile(rb"(?:eliberately|ntentionally|n purpose|y design|e (?:chose|decided|prefer))\b")
_LICENCE_WORD = re.compile(r"(?i:copyright|licen[sc]e|warrant|permission|redistribut)|DAMAGE|SOFTWARE")
_WORD = re.compile(rb"[A-Za-z_]\w+")
_TYPE_NAME = re.compile(r"[A-Za-z_][\w.:]*")
_NOT_A_BASE = frozenset({"extends", "implements", "public", "private", "protected", "virtual", "object", "permits"})


@cache
def load_grammar(name: str) -> Language:
    module, _, function = name.partition(":")
    return Language(getattr(import_module(module), function or "language")())


def parse(grammar: str, source: bytes) -> Node:
    return Parser(load_grammar(grammar)).parse(source).root_node


class Reader:
    """Reads one file. A language fills in `declarations` and the patterns."""

    grammar: str
    noise: ClassVar[re.Pattern[bytes]]  # comments and strings
    mention: ClassVar[re.Pattern[bytes] | None] = None
    raised: ClassVar[re.Pattern[bytes] | None] = None
    idioms: ClassVar[Mapping[str, re.Pattern[bytes]]] = {}  # ways to handle errors, by a phrase that names them
    attributes: ClassVar[frozenset[str]] = frozenset()  # nodes that may stand between a comment and its subject

    def __init__(self, path: str, source: bytes) -> None:
        self.path = path
        self.source = source
        self.code = self.noise.sub(lambda match: b"\n" * match[0].count(b"\n") or b'""', source)
        self.symbols: list[Symbol] = []
        self.imports: list[Import] = []
        self.doc: Remark | None = None
        self.namespace = ""
        self.main = 0
        self.tests = 0

    def declarations(self, root: Node) -> None:
        raise NotImplementedError

    def parseable(self) -> bytes:
        """The text to parse, which must keep every offset."""
        return self.source

    @cached_property
    def root(self) -> Node:
        return parse(self.grammar, self.parseable())

    def matches(self, rules: Sequence[rulebook.Rule], span: Span | None = None) -> list[Match]:
        return rulebook.run(rules, load_grammar(self.grammar), self.path, self.source, self.root, span) if rules else []

    def outline(self, lines: int) -> Outline:
        root = self.root
        self.declarations(root)
        symbols = self.symbols[:MAX_SYMBOLS]
        if len(symbols) > 1:
            uses = Counter(_WORD.findall(self.code))
            symbols = [symbol._replace(local_uses=max(uses[symbol.name.encode()] - 1, 0)) for symbol in symbols]
        if self.doc:  # a file named after its one subject may describe it at the top
            subject = "".join(prose.words(self.path.rpartition("/")[2].partition(".")[0]))
            symbols = [
                one._replace(doc=prose.lead(self.doc.text, 90, 340), doc_line=self.doc.start)
                if one.name.lower() == subject and one.is_type and not one.doc
                else one
                for one in symbols
            ]
        mentions = b" ".join(sorted(set(self.mention.findall(self.code)))) if self.mention else b""
        return Outline(
            lines=self.tests or lines,
            parsed=True,
            broken=root.has_error,
            main=self.main,
            tests=self.tests,
            namespace=self.namespace,
            mentions=mentions.decode(errors="replace"),
            doc=self.doc,
            symbols=symbols,
            imports=self.imports,
            raises=self._raises(),
            idioms=self._idioms(),
            reasons=self._reasons(root),
        )

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def names(self, parent: Node | None, *types: str) -> list[str]:
        """The names of a node's children of these types."""
        found = (node for node in parent.named_children if node.type in types) if parent else ()
        return [self.field(node, "name") or self.text(node) for node in found]

    def commented(self, parent: Node | None) -> Iterator[tuple[Node, list[Node]]]:
        """A node's children, each with the comments that stand directly above it."""
        comments: list[Node] = []
        last_row = code_row = -1
        for node in parent.named_children if parent else ():
            row = node.start_point[0]
            # Some styles leave a blank line under a /** comment */.
            if comments and row > last_row + 1 + self.source.startswith(b"/**", comments[-1].start_byte):
                comments = []
            if node.type.endswith("comment"):
                if row != code_row:
                    comments = [node] if self.source.startswith(b"/**", node.start_byte) else [*comments[:80], node]
                last_row = last_line(node) - 1
            elif node.type in self.attributes:
                last_row = node.end_point[0]
            else:
                yield node, comments
                comments, code_row = [], last_line(node) - 1

    def remark(self, comments: Sequence[Node], paragraphs: int = 1) -> Remark | None:
        if not comments:
            return None
        raw = "\n".join(self.text(comment).rstrip("\n") for comment in comments[:40])[:3000]
        text = summary(_COMMENT_MARK.sub("", raw), paragraphs)
        return Remark(text, line_of(comments[0]), last_line(comments[-1])) if text else None

    def header(self, root: Node) -> Remark | None:
        """The first comment of the file that is about the file: no licence, and not attached to a declaration."""
        runs: list[list[Node]] = []
        for node in root.named_children[:120]:
            adjacent = bool(runs) and node.start_point[0] <= last_line(runs[-1][-1])
            if not node.type.endswith("comment"):
                runs = runs[:-1] if adjacent else runs
                break
            if adjacent:
                runs[-1].append(node)
            else:
                runs.append([node])
        remarks = (self.remark(self._after_licence(run), 2) for run in runs)
        return next((remark for remark in remarks if remark and remark.text.count(" ") >= 3), None)

    def declare(
        self,
        node: Node,
        name: str,
        kind: str,
        doc: Remark | None,
        *,
        public: bool,
        body: Node | None = None,
        start: Node | None = None,
        bases: Iterable[str] = (),
        members: Iterable[str] = (),
        fields: Iterable[str] = (),
        namespace: str | None = None,
    ) -> None:
        """Note a symbol. Its signature runs from `start` to `body`."""
        if not name or len(name) > 120 or not name.replace("$", "_").isidentifier():
            return
        start = start or node
        doc = doc and doc._replace(text=without_echo(doc.text, name, self.path))
        doc = doc if doc and doc.text else None
        head = self.source[start.start_byte : min((body.start_byte if body else node.end_byte), start.start_byte + 900)]
        self.symbols.append(
            Symbol(
                name,
                kind,
                line_of(start),
                last_line(node),
                _signature(head.decode(errors="replace")),
                prose.lead(doc.text, 90, 340) if doc else "",
                doc.start if doc else 0,
                public,
                self.namespace if namespace is None else namespace,
                list(dict.fromkeys(bases)),
                list(dict.fromkeys(filter(None, members)))[:MAX_MEMBERS],
                [field for field in dict.fromkeys(fields) if field[:1].isalpha()][:MAX_MEMBERS],
            )
        )

    def attach(self, members: Mapping[str, list[str]], bases: Mapping[str, list[str]] | None = None) -> None:
        """Give types the methods that were declared apart from them."""
        for at, symbol in enumerate(self.symbols):
            self.symbols[at] = symbol._replace(
                members=list(dict.fromkeys([*symbol.members, *members.get(symbol.name, ())]))[:MAX_MEMBERS],
                bases=[*symbol.bases, *(bases or {}).get(symbol.name, ())],
            )

    def base_names(self, *clauses: Node | None) -> list[str]:
        """The types that an inheritance clause names, without their arguments and qualifiers."""
        text = " ".join(map(self.text, clauses))[:600]
        for _ in range(3):
            text = re.sub(r"<[^<>]*>|\[[^\[\]]*\]|\w+\s*=\s*[\w.]+", "", text)
        names = (re.split(r"[.:]", name.rstrip(".:"))[-1] for name in _TYPE_NAME.findall(text))
        return [name for name in names if name not in _NOT_A_BASE]

    def qualified_uses(self) -> dict[str, list[str]]:
        """For each `owner.name` in the code, the names by owner."""
        found: dict[str, list[str]] = {}
        for owner, name in sorted(set(re.findall(rb"(?<![\w.])([A-Za-z_]\w*+)\.([A-Za-z_]\w*)", self.code))):
            found.setdefault(owner.decode(), []).append(name.decode())
        return found

    def line_at(self, offset: int) -> int:
        return self.code.count(b"\n", 0, offset) + 1

    def _after_licence(self, run: list[Node]) -> list[Node]:
        lines = list(map(self.text, run))
        if not prose.is_legal(" ".join(lines)):
            return run
        last = max((at for at, line in enumerate(lines) if _LICENCE_WORD.search(line)), default=len(run))
        return next((run[at:] for at in range(last + 1, len(run)) if not lines[at].strip("/# ")), [])

    def _raises(self) -> list[Tally]:
        counts: Counter[bytes] = Counter()
        first: dict[bytes, int] = {}
        for match in self.raised.finditer(self.code) if self.raised else ():
            counts[match[1]] += 1
            first.setdefault(match[1], match.start())
        return [Tally(name.decode(), times, self.line_at(first[name])) for name, times in counts.most_common(30)]

    def _idioms(self) -> list[Tally]:
        found = ((name, pattern, pattern.search(self.code)) for name, pattern in self.idioms.items())
        return [
            Tally(name, len(pattern.findall(self.code, match.start())), self.line_at(match.start()))
            for name, pattern, match in found
            if match
        ]

    def _reasons(self, root: Node) -> list[Remark]:
        found: dict[int, Remark] = {}
        for match in list(_DELIBERATE.finditer(self.source))[:5]:
            node = root.descendant_for_byte_range(match.start(), match.end())
            if node is None or not node.type.endswith("comment"):
                continue
            run = [node]
            while len(run) < 12 and (above := run[0].prev_sibling) and _joined(above, run[0]):
                run.insert(0, above)
            while len(run) < 20 and (below := run[-1].next_sibling) and _joined(run[-1], below):
                run.append(below)
            remark = self.remark(run, 3)
            if remark and len(remark.text) > 70 and _DELIBERATE.search(remark.text.encode()):
                found[remark.start] = remark
        return list(found.values())


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else max(row, 1)


def child(node: Node | None, *types: str) -> Node | None:
    return next((found for found in node.named_children if found.type in types), None) if node else None


def summary(doc: str, paragraphs: int = 1) -> str:
    """The opening paragraphs of a doc comment, as plain text."""
    if prose.UNDECODED in doc:
        return ""
    kept: list[list[str]] = [[]]
    for line in _DOC_END.split(doc.strip().removeprefix("<p>"), 1)[0].split("\n"):
        line = re.sub(r"^\s*[@\\](?:brief|file(?:overview)?|description)\b", "", line)
        if (
            line.strip()
            and not _DIRECTIVE.match(line)
            and not line.lstrip().startswith((">>>", "# ", "= ", ":param", ".."))
        ):
            kept[-1].append(line)
        elif kept[-1]:
            if len(kept) == paragraphs or line.lstrip().startswith(("@", ">>>")):
                break
            kept.append([])
        elif line.lstrip().startswith(("@", ">>>")):
            break
    texts = [prose.plain(" ".join(lines)) for lines in kept if lines]
    text = " ".join(part if part is texts[-1] or part.endswith(tuple(".,:!?")) else f"{part}." for part in texts)
    return "" if prose.is_legal(text[:200]) else prose.shorten(text, 700)


def _joined(above: Node, below: Node) -> bool:
    return above.type == below.type and line_of(below) == last_line(above) + 1


def _signature(head: str) -> str:
    head = " ".join(re.sub(r"(?:^|(?<=\s))(?://|# ).*|/\*(?s:.*?)(?:\*/|\Z)", "", head).split())
    head = re.sub(r",? \)", ")", head.replace("( ", "(").replace("< ", "<").replace(", >", ">"))
    return prose.shorten(mask_given(head).rstrip(" :;{=,"), 220)
