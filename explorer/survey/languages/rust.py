import re

from tree_sitter import Node

from explorer.survey.languages.outline import Import
from explorer.survey.languages.reader import C_COMMENT, CHARACTER, MAX_DEPTH, Reader, child, line_of

_KINDS = {
    "struct_item": "struct",
    "enum_item": "enum",
    "union_item": "union",
    "trait_item": "trait",
    "type_item": "type",
    "function_item": "function",
    "macro_definition": "macro",
}
_TESTS = re.compile(rb"\n#\[cfg\((?:all\()?test\b[^\n]*\s*mod \w+ \{")
_TEST = re.compile(rb"\n#\[test\]\n(?:.+\n|\n){1,300}?\}")
_PATH = re.compile(rb"(?<![\w:])(?:(?:use|extern crate)\s+([^;]{1,3000});|([a-z_]\w*+(?:::\w+)+))")
_STANDARD = frozenset({"std", "core", "alloc"})


class RustReader(Reader):
    grammar = "tree_sitter_rust"
    noise = re.compile(
        b"|".join([C_COMMENT, rb'r#"(?s:.*?)(?:"#|\Z)', rb'"(?<!\\")[^"\\]*+(?:\\(?s:.)[^"\\]*+)*+"', CHARACTER])
    )
    idioms = {
        "passes errors up with `?`": re.compile(rb"\)\?"),
        "converts them with `map_err`": re.compile(rb"\.map_err\("),
        "uses `anyhow`": re.compile(rb"anyhow(?:::|!)"),
        "derives error types with `thiserror`": re.compile(rb"#\[error\("),
        "calls `unwrap` or `expect`": re.compile(rb"\.(?:unwrap|expect)\("),
    }
    attributes = frozenset({"attribute_item"})

    def declarations(self, root: Node) -> None:
        if tests := _TESTS.search(self.code):  # by custom, a file's unit tests come last
            self.tests = self.line_at(tests.start() + 1)
            self.code = self.code[: tests.start()]
        self.code = _TEST.sub(lambda match: b"\n" * match[0].count(b"\n"), self.code)
        inner = [node for node in root.named_children[:80] if self.text(node).startswith(("//!", "/*!"))]
        self.doc = self.remark(inner, 2)
        self._methods: dict[str, list[str]] = {}
        self._traits: dict[str, list[str]] = {}
        self._items(root, 0)
        self.attach(self._methods, self._traits)
        paths: dict[tuple[str, ...], int] = {}
        for match in _PATH.finditer(self.code):
            for path in _branches((match[1] or match[2]).decode(errors="replace")):
                # A name that is followed by :: and starts in lower case is a module, whatever else has that name.
                root, *names = re.findall(r"[a-z_]\w*+::|\w+", path) or [""]
                if root and root.rstrip(":") not in _STANDARD:
                    paths.setdefault((root.rstrip(":"), *names), match.start())
        self.imports = [Import(names[0], self.line_at(at), names[1:]) for names, at in list(paths.items())[:400]]

    def _items(self, parent: Node | None, depth: int) -> None:
        for node, comments in self.commented(parent):
            name, body = self.field(node, "name"), node.child_by_field_name("body")
            if node.type == "function_item" and name == "main":
                self.main = line_of(node)
            elif kind := _KINDS.get(node.type):
                doc = self.remark([found for found in comments if self.text(found).startswith(("///", "/**"))])
                public = self.text(child(node, "visibility_modifier")).startswith("pub")
                members = self._functions(body, public=False) if kind == "trait" else []
                body = node.children[2] if kind == "macro" and node.child_count > 2 else body
                self.declare(
                    node,
                    name,
                    kind,
                    doc,
                    public=public,
                    body=body,
                    members=members,
                    fields=self.names(body, "enum_variant"),
                )
            elif node.type == "impl_item":
                for owner in self.base_names(node.child_by_field_name("type"))[-1:]:
                    self._traits.setdefault(owner, []).extend(self.base_names(node.child_by_field_name("trait")))
                    self._methods.setdefault(owner, []).extend(self._functions(body, public=True))
            elif node.type == "mod_item" and name not in ("tests", "test") and depth < MAX_DEPTH:
                self._items(body, depth + 1)

    def _functions(self, body: Node | None, *, public: bool) -> list[str]:
        functions = (node for node in (body.named_children if body else ()) if node.type.startswith("function_"))
        return [self.field(node, "name") for node in functions if not public or child(node, "visibility_modifier")]


def _branches(tree: str) -> list[str]:
    """The paths of `use {a::b, c::{d, e}}` that start at different roots."""
    if not tree.startswith("{"):
        return [tree]
    branches, depth = [""], 0
    for piece in re.split(r"([{},])", tree):
        depth += (piece == "{") - (piece == "}")
        if piece == "," and depth == 1:
            branches.append("")
        else:
            branches[-1] += piece
    return branches
