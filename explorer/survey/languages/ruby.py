import re

from tree_sitter import Node

from explorer.survey.languages.outline import Import
from explorer.survey.languages.reader import MAX_DEPTH, SINGLE_QUOTED, STRING, Reader

_REQUIRE = re.compile(rb"""require(_relative)?[ (]+['"]([^'"\n#]{1,300})['"]""")
_HEREDOC = rb"<<[~-]['\"]?(?P<tag>[A-Z_]+)\b(?s:.{0,6000}?)\n[ \t]*(?P=tag)\b"


class RubyReader(Reader):
    grammar = "tree_sitter_ruby"
    noise = re.compile(b"|".join([rb"#[^\n]*", STRING, SINGLE_QUOTED, _HEREDOC]))
    mention = re.compile(rb"[A-Z](?<![\w:].)(?<!module .)(?<!class .)\w*(?:::[A-Z]\w*)*")
    raised = re.compile(rb"raise[ (](?:\w*::)*([A-Z]\w+)")
    idioms = {"recovers with `rescue`": re.compile(rb"rescue\b"), "cleans up in `ensure`": re.compile(rb"ensure\n")}

    def declarations(self, root: Node) -> None:
        self.main = 1 if self.source.startswith(b"#!") else 0
        self._scope(root, "", [], 0)
        for match in list(_REQUIRE.finditer(self.source))[:1000]:
            start = self.source.rfind(b"\n", 0, match.start()) + 1
            if not self.source[start : match.start()].strip():
                target = ("./" if match[1] else "") + match[2].decode(errors="replace")
                self.imports.append(Import(target, self.source.count(b"\n", 0, start) + 1))

    def _scope(self, body: Node | None, namespace: str, leading: list[Node], depth: int) -> None:
        for at, (node, comments) in enumerate(self.commented(body) if depth < MAX_DEPTH else ()):
            comments = comments or (leading if at == 0 else [])
            if node.type in ("class", "module"):
                self._constant(node, namespace, comments, depth)
            elif node.type == "method" and not namespace:
                name, inner = self.field(node, "name"), node.child_by_field_name("body")
                self.declare(node, name, "function", self.remark(comments), public=True, body=inner, namespace="")

    def _constant(self, node: Node, namespace: str, comments: list[Node], depth: int) -> None:
        full = ".".join(filter(None, [namespace, *self.field(node, "name").split("::")]))
        outer, _, name = full.rpartition(".")
        body, parent = node.child_by_field_name("body"), node.child_by_field_name("superclass")
        statements = [found for found in body.named_children if found.type != "comment"] if body else []
        if full.count(".") >= self.namespace.count("."):
            self.namespace = full
        # A module without methods is a namespace, which every file opens again.
        has_methods = any(found.type in ("method", "singleton_method") for found in statements)
        wraps = any(found.type in ("class", "module") for found in statements)
        if parent or has_methods or (node.type == "class" and not wraps):
            head = parent or node.child_by_field_name("name")
            self.declare(
                node,
                name,
                node.type,
                self.remark(comments),
                public=True,
                body=head.next_sibling if head else None,
                bases=[*self.base_names(parent)[:1], *self._mixins(statements)],
                members=self._methods(statements),
                namespace=outer,
            )
        # The grammar puts the comment on a body's first statement before the body.
        self._scope(body, full, [found for found in node.named_children if found.type == "comment"], depth + 1)

    def _mixins(self, statements: list[Node]) -> list[str]:
        calls = (node for node in statements if self.field(node, "method") in ("include", "extend", "prepend"))
        return [name for node in calls for name in self.base_names(node.child_by_field_name("arguments"))]

    def _methods(self, statements: list[Node]) -> list[str]:
        names = []
        for node in statements:
            if node.type == "identifier" and self.text(node) in ("private", "protected"):
                break
            if node.type in ("method", "singleton_method"):
                names.append(self.field(node, "name"))
        return [name for name in names if name[:1].isalpha() and name != "initialize"]
