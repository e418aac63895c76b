import re

from tree_sitter import Node

from explorer.survey.languages.outline import Import
from explorer.survey.languages.reader import C_COMMENT, CHARACTER, STRING, TEXT_BLOCK, Reader, child, line_of

_KINDS = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
    "annotation_type_declaration": "annotation",
}
_MAIN = re.compile(rb"static void main\(")


def imported(target: str, line: int, alias: str | None = None) -> list[Import]:
    """The package and the top-level name that an import means. Nothing for the standard library."""
    if target.startswith(("java.", "kotlin.")):
        return []
    package, name, *inner = [*re.split(r"\.(?=[A-Z*]|\w+$)", target), ""]
    return [Import(package, line, [name, alias if alias and not any(inner) else name])]


class JavaReader(Reader):
    grammar = "tree_sitter_java"
    noise = re.compile(b"|".join([C_COMMENT, TEXT_BLOCK, STRING, CHARACTER]))
    mention = re.compile(rb"[A-Z](?<![\w.].)[A-Z0-9]*[a-z]\w*")
    raised = re.compile(rb"throw new (?:\w+\.)*(\w+)")
    idioms = {
        "rejects null with `requireNonNull`": re.compile(rb"requireNonNull\("),
        "closes resources with `try (…)`": re.compile(rb"try \("),
    }

    def declarations(self, root: Node) -> None:
        for node, comments in self.commented(root):
            if node.type == "import_declaration":
                self.imports += imported(self.text(node).rstrip("; ").split()[-1], line_of(node))
            elif node.type == "package_declaration":
                self.namespace = self.text(child(node, "scoped_identifier", "identifier"))
                self.doc = self.remark(comments[-1:], 2)
            elif kind := _KINDS.get(node.type):
                self._type(node, kind, comments)
        if main := _MAIN.search(self.code):
            self.main = self.line_at(main.start())

    def _type(self, node: Node, kind: str, comments: list[Node]) -> None:
        body, modifiers = node.child_by_field_name("body"), child(node, "modifiers")
        parts = [*(modifiers.children if modifiers else ()), *node.children[bool(modifiers) :]]
        methods = (found for found in (body.named_children if body else ()) if found.type == "method_declaration")
        self.declare(
            node,
            self.field(node, "name"),
            kind,
            self.remark([comment for comment in comments if self.text(comment).startswith("/**")][-1:]),
            public=any(part.type == "public" for part in parts),
            body=body,
            start=next(part for part in parts if not part.type.endswith(("annotation", "comment"))),
            bases=self.base_names(child(node, "superclass"), child(node, "super_interfaces", "extends_interfaces")),
            fields=self.names(body, "enum_constant"),
            members=[
                self.field(method, "name")
                for method in methods
                if kind == "interface" or "public" in self.text(method.child(0))
            ],
        )
