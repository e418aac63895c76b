"""C and C++."""

import re

from tree_sitter import Node

from explorer.survey.languages.outline import Import
from explorer.survey.languages.reader import C_COMMENT, CHARACTER, MAX_DEPTH, STRING, Reader, child, line_of

HEADERS = (".h", ".hh", ".hpp", ".hxx")
_KINDS = {f"{kind}_specifier": kind for kind in ("struct", "class", "enum", "union")}
_WRAPPERS = ("preproc_if", "preproc_el", "linkage_specification", "declaration_list", "namespace_definition", "ERROR")
_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*["<]([^">\n]{1,300})')
# The grammars cannot know what a macro expands to, and lose the declaration that one of these stands in.
_DECORATION = re.compile(
    rb"[A-Z](?<!\w.)[A-Z0-9_]*(?:_(?:EXPORT|API|EXTERN|PUBLIC|INLINE|NODISCARD)\b(?!\()"
    rb"|(?:UARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED)\([^()\n]*\))"
)
# What portable code declares for platforms whose standard library lacks it.
_STANDARD = re.compile(r"s?size_t|u?int\w*_t|(?:off|pid|mode|socklen)_t|bool|v?sn?printf|str[a-z]+|mem(?:cpy|set|move)")
_CPP_ONLY = re.compile(rb"\n(?:class|namespace|template) ?[\w<{]")


class CReader(Reader):
    grammar = "tree_sitter_c"
    noise = re.compile(b"|".join([C_COMMENT, STRING, CHARACTER]))
    mention = re.compile(rb"(?<![\w.])(?<!->)[A-Za-z_]\w{1,}")
    raised = re.compile(rb"throw (?:\w+::)*(\w+)[({]")
    idioms = {
        "returns an error code such as `EINVAL`": re.compile(rb"return -?(?:[A-Z]+_)?E[A-Z_]{3,}\b"),
        "returns a `Status`": re.compile(rb"return (?:\w+::)?Status\b"),
        "jumps to shared clean-up with `goto`": re.compile(rb"goto \w"),
        "states invariants with `assert`": re.compile(rb"assert\("),
        "calls `abort`": re.compile(rb"abort\(\)"),
    }

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source)
        if path.endswith(".h") and _CPP_ONLY.search(self.code):
            self.grammar = CppReader.grammar

    def parseable(self) -> bytes:
        if not self.path.endswith(HEADERS):
            return self.source
        return _DECORATION.sub(self._blank, self.source)

    def declarations(self, root: Node) -> None:
        self.doc = self.header(root)
        self._scope(root, 0)
        for match in list(_INCLUDE.finditer(self.source))[:500]:
            line = self.source.count(b"\n", 0, match.start()) + 1
            self.imports.append(Import(match[1].decode(errors="replace"), line))

    def _blank(self, match: re.Match[bytes]) -> bytes:
        line_start = self.source.rfind(b"\n", 0, match.start()) + 1
        return match[0] if self.source.startswith(b"#", line_start) else b" " * len(match[0])

    def _scope(self, parent: Node, depth: int) -> None:
        for node, comments in self.commented(parent):
            if node.type.startswith(_WRAPPERS):
                if depth < MAX_DEPTH:
                    self._scope(node, depth + 1)
                continue
            if node.type == "template_declaration":
                node = node.named_children[-1]
            shape = node if node.type in _KINDS else node.child_by_field_name("type")
            body = shape.child_by_field_name("body") if shape and shape.type in _KINDS else None
            if node.type == "type_definition":
                name = self.text(_innermost(node)[0])
                kind = _KINDS.get(shape.type, "type") if shape else "type"
                if not (node.has_error and body is None) and not name.isupper() and not _STANDARD.fullmatch(name):
                    fields = self._fields(body)
                    self.declare(node, name, kind, self.remark(comments), public=self._shared, body=body, fields=fields)
                    if body and self.symbols and self.symbols[-1].name == name:
                        self.symbols[-1] = self.symbols[-1]._replace(
                            signature=f"{self.symbols[-1].signature} {{ … }} {name}"
                        )
            elif shape and body:
                self._type(shape, body, comments)
            elif node.type in ("function_definition", "declaration"):
                self._function(node, comments)

    def _type(self, node: Node, body: Node, comments: list[Node]) -> None:
        members, visible = [], node.type != "class_specifier"
        name = self.field(node, "name")
        for member in body.named_children:
            if member.type == "access_specifier":
                visible = self.text(member) == "public"
            elif visible and (found := _innermost(member))[1]:
                members.append(self.text(found[0]))
        self.declare(
            node,
            name,
            _KINDS[node.type],
            self.remark(comments),
            public=self._shared,
            body=body,
            bases=self.base_names(child(node, "base_class_clause")),
            members=[member for member in members if member.isidentifier() and member != name],
            fields=self._fields(body) if node.type != "class_specifier" else (),
        )

    def _fields(self, body: Node | None) -> list[str]:
        declared = (_innermost(node) for node in (body.named_children if body else ()))
        return self.names(body, "enumerator") or [self.text(name) for name, is_function in declared if not is_function]

    def _function(self, node: Node, comments: list[Node]) -> None:
        declarator, is_function = _innermost(node)
        name = self.text(declarator)
        if name == "main" and is_function:
            self.main = line_of(node)
        elif is_function and not name.isupper() and not _STANDARD.fullmatch(name):
            body = node.child_by_field_name("body")
            self.declare(node, name, "function", self.remark(comments), public=self._shared, body=body)

    @property
    def _shared(self) -> bool:
        return self.path.endswith(HEADERS)


class CppReader(CReader):
    grammar = "tree_sitter_cpp"


def _innermost(node: Node) -> tuple[Node | None, bool]:
    """The name that a declaration declares, and whether it is a function's."""
    found, is_function = node.child_by_field_name("declarator"), False
    while found and found.type.endswith("declarator"):
        is_function = is_function or found.type == "function_declarator"
        found = found.child_by_field_name("declarator") or next(iter(found.named_children), None)
    return found, is_function
