import re

from tree_sitter import Node

from explorer.survey.languages.outline import EVERYTHING, EXTENSION, Import
from explorer.survey.languages.reader import C_COMMENT, STRING, TEXT_BLOCK, Reader, child, line_of

_DECLARATIONS = ("class_declaration", "protocol_declaration", "typealias_declaration", "function_declaration")
_MAIN = re.compile(rb"@(?:main|UIApplicationMain|NSApplicationMain)\b")


class SwiftReader(Reader):
    grammar = "tree_sitter_swift"
    noise = re.compile(b"|".join([C_COMMENT, TEXT_BLOCK, STRING]))
    mention = re.compile(rb"(?<![\w.])(?<!func )(?:[A-Z]\w++|[a-z]\w*+(?=\())")
    raised = re.compile(rb"throw ([A-Z]\w+)")
    idioms = {
        "catches with `do … catch`": re.compile(rb"\} catch\b"),
        "returns a `Result`": re.compile(rb"-> Result<"),
        "stops with `fatalError` or `precondition`": re.compile(rb"(?:fatalError|precondition(?:Failure)?)\("),
    }

    def declarations(self, root: Node) -> None:
        for node, comments in self.commented(root):
            if node.type == "import_declaration":
                module = self.text(child(node, "identifier")).partition(".")[0]
                self.imports.append(Import(module, line_of(node), [EVERYTHING]))
            elif node.type in _DECLARATIONS:
                self._declaration(node, [one for one in comments if self.text(one).startswith(("///", "/**"))])
        if main := _MAIN.search(self.code):
            self.main = self.line_at(main.start())
        elif self.path.rpartition("/")[2] == "main.swift":
            self.main = 1

    def _declaration(self, node: Node, comments: list[Node]) -> None:
        body, modifiers = node.child_by_field_name("body"), child(node, "modifiers")
        parts = [*(modifiers.children if modifiers else ()), *node.children[bool(modifiers) :]]
        kind = self.field(node, "declaration_kind") or node.type.removesuffix("_declaration")
        inside = [one for one in (body.named_children if body and kind != "function" else ()) if self._is_visible(one)]
        cases = [name for one in inside if one.type == "enum_entry" for name in self.names(one, "simple_identifier")]
        properties = (child(one, "pattern") for one in inside if one.type.endswith("property_declaration"))
        self.declare(
            node,
            self.field(node, "name"),
            kind,
            self.remark(comments),
            # An app marks nothing as public, so only what a file keeps to itself counts as hidden.
            public=self._is_visible(node) and kind != EXTENSION,
            body=body,
            start=next((part for part in parts if not part.type.endswith(("attribute", "comment"))), node),
            bases=self.base_names(*(one for one in node.named_children if one.type == "inheritance_specifier")),
            members=[self.field(one, "name") for one in inside if one.type.endswith("function_declaration")],
            fields=cases or [self.text(child(pattern, "simple_identifier")) for pattern in properties],
        )

    def _is_visible(self, node: Node) -> bool:
        return self.text(child(child(node, "modifiers"), "visibility_modifier")) not in ("private", "fileprivate")
