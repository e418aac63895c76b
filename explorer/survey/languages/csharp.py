import re

from tree_sitter import Node

from explorer.survey.languages.outline import EVERYTHING, Import
from explorer.survey.languages.reader import C_COMMENT, CHARACTER, MAX_DEPTH, STRING, TEXT_BLOCK, Reader, child, line_of

_KINDS = {
    f"{kind}_declaration": kind for kind in ("class", "interface", "struct", "enum", "record", "delegate")
}  # fmt: skip
_MAIN = re.compile(rb"static (?:async )?[\w<>]+ Main\(")


class CSharpReader(Reader):
    grammar = "tree_sitter_c_sharp"
    noise = re.compile(b"|".join([C_COMMENT, TEXT_BLOCK, rb'@"[^"]*"', STRING, CHARACTER]))
    mention = re.compile(rb"[A-Z](?<![\w.].)[A-Z0-9]*[a-z]\w*+(?! \{ get| =)")
    raised = re.compile(rb"throw new (?:\w+\.)*(\w+)")
    idioms = {
        "checks arguments with a guard such as `ThrowIfNull`": re.compile(rb"ThrowIf\w+\(|Guard\.\w+"),
        "catches with `try … catch`": re.compile(rb"catch\b"),
    }

    def declarations(self, root: Node) -> None:
        self._members(root, "", 0)
        if main := _MAIN.search(self.code):
            self.main = self.line_at(main.start())

    def _members(self, parent: Node | None, namespace: str, depth: int) -> None:
        for node, comments in self.commented(parent) if depth < MAX_DEPTH else ():
            if node.type == "using_directive":
                statement = self.text(node).rstrip("; ")
                names = [EVERYTHING, "global"] if statement.startswith("global") else [EVERYTHING]
                self.imports.append(Import(statement.split()[-1], line_of(node), names))
            elif node.type == "file_scoped_namespace_declaration":
                self.namespace = namespace = self.field(node, "name")
                self._members(node, namespace, depth + 1)
            elif node.type == "namespace_declaration":
                self.namespace = f"{namespace}.{self.field(node, 'name')}".lstrip(".")
                self._members(node.child_by_field_name("body"), self.namespace, depth + 1)
            elif node.type.startswith("preproc_"):
                self._members(node, namespace, depth + 1)
                namespace = namespace or self.namespace
            elif node.type == "global_statement" and self.path.endswith("Program.cs"):
                self.main = self.main or line_of(node)
            elif kind := _KINDS.get(node.type):
                self._type(node, kind, comments, namespace)

    def _type(self, node: Node, kind: str, comments: list[Node], namespace: str) -> None:
        body = node.child_by_field_name("body")
        methods = (found for found in (body.named_children if body else ()) if found.type == "method_declaration")
        self.declare(
            node,
            self.field(node, "name"),
            kind,
            self.remark(comments),
            public=self._is_public(node),
            body=body,
            start=next(part for part in node.children if not part.type.startswith(("attribute", "comment", "preproc"))),
            bases=self.base_names(child(node, "base_list")),
            members=[self.field(found, "name") for found in methods if kind == "interface" or self._is_public(found)],
            fields=self.names(body, "property_declaration", "enum_member_declaration"),
            namespace=namespace,
        )

    def _is_public(self, node: Node) -> bool:
        return self.text(child(node, "modifier")) == "public"
