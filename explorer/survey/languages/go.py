import re

from tree_sitter import Node

from explorer.survey.languages.outline import Import
from explorer.survey.languages.reader import C_COMMENT, CHARACTER, STRING, Reader, child, line_of

_KINDS = {"struct_type": "struct", "interface_type": "interface"}


class GoReader(Reader):
    grammar = "tree_sitter_go"
    noise = re.compile(b"|".join([C_COMMENT, STRING, CHARACTER, rb"`[^`]*`"]))
    mention = re.compile(rb"(?<![\w.])[A-Za-z]\w{2,}+(?![:,] |\.| :?=| +[\w*\[])")
    idioms = {
        "checks `if err != nil`": re.compile(rb"err != nil"),
        "adds context with `fmt.Errorf`": re.compile(rb"fmt\.Errorf\("),
        "inspects errors with `errors.Is` or `errors.As`": re.compile(rb"errors\.(?:Is|As)\("),
        "calls `panic`": re.compile(rb"panic\("),
    }

    def declarations(self, root: Node) -> None:
        methods: dict[str, list[str]] = {}
        uses = self.qualified_uses()
        for node, comments in self.commented(root):
            name = self.field(node, "name")
            if node.type == "package_clause":
                self.namespace = self.text(child(node, "package_identifier"))
                self.doc = self.remark(comments, 2)
            elif node.type == "import_declaration":
                for spec in (child(node, "import_spec_list") or node).named_children:
                    if target := self.field(spec, "path").strip('"`'):
                        alias = self.field(spec, "name") or re.sub(r"/v\d+$", "", target).rpartition("/")[2]
                        self.imports.append(Import(target, line_of(spec), uses.get(alias, ())))
            elif node.type == "function_declaration" and name == "main":
                self.main = line_of(node)
            elif node.type == "function_declaration" and name != "init":
                body = node.child_by_field_name("body")
                self.declare(node, name, "function", self.remark(comments), public=name[:1].isupper(), body=body)
            elif node.type == "method_declaration" and name[:1].isupper():
                if receiver := re.search(r"(\w+)(?:\[.*\])?\s*\)", self.field(node, "receiver")):
                    methods.setdefault(receiver[1], []).append(name)
            elif node.type == "type_declaration":
                for spec, own in self.commented(node):
                    self._type(node, spec, own or comments)
        self.attach(methods, {name: ["error"] for name, found in methods.items() if "Error" in found})

    def _type(self, declaration: Node, spec: Node, comments: list[Node]) -> None:
        name, shape = self.field(spec, "name"), spec.child_by_field_name("type")
        if shape is None:
            return
        kind = _KINDS.get(shape.type, "type")
        self.declare(
            spec,
            name,
            kind,
            self.remark(comments),
            public=name[:1].isupper(),
            start=declaration if line_of(declaration) == line_of(spec) else spec,
            body=shape.children[1] if kind != "type" and shape.child_count > 1 else None,
            members=[self.field(found, "name") for found in shape.named_children if found.type == "method_elem"],
            fields=[
                name
                for name in self.names(child(shape, "field_declaration_list"), "field_declaration")
                if name.isalnum() and name[0].isupper()
            ],
        )
