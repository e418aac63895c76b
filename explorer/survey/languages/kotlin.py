import re

from tree_sitter import Node

from explorer.survey.languages.java import imported
from explorer.survey.languages.reader import C_COMMENT, CHARACTER, STRING, TEXT_BLOCK, Reader, child, line_of

_HIDDEN = frozenset({"private", "internal", "protected"})
#: The grammar does not know `$$"…"`, nor a comma after the last type argument.
_UNKNOWN = re.compile(rb'\$(?<!\$\$)\$++(?=")|\$(?<=\$\$"\$)(?=\{)|,(?=\s*+>)')
#: It reads `@A(b) class C {` as an expression, unless the class has a constructor.
_BARE_CLASS = re.compile(rb"^((?:open )?class \w++) \{([ \t]*+\n++) ", re.MULTILINE)
_IMPORT = re.compile(r"import\s+([\w.*]+)(?:\s+as\s+(\w+))?")


class KotlinReader(Reader):
    grammar = "tree_sitter_kotlin"
    noise = re.compile(b"|".join([C_COMMENT, TEXT_BLOCK, STRING, CHARACTER]))
    mention = re.compile(rb"(?<![\w.])(?<!fun )(?:[A-Z][A-Z0-9]*+[a-z]\w*+|[a-z]\w*+(?=\())")
    raised = re.compile(rb"throw (?:\w++\.)*+([A-Z]\w+)\(")
    idioms = {
        "checks arguments and state with `require` or `check`": re.compile(rb"(?<![\w.])(?:require|check)\("),
        "catches with `try … catch`": re.compile(rb"catch \("),
        "wraps failures with `runCatching`": re.compile(rb"runCatching\b"),
    }

    def parseable(self) -> bytes:
        return _BARE_CLASS.sub(rb"\1(){\2", _UNKNOWN.sub(lambda found: b" " * len(found[0]), self.source))

    def declarations(self, root: Node) -> None:
        for node, comments in self.commented(root):
            if node.type == "package_header":
                self.namespace = self.text(child(node, "qualified_identifier"))
            elif node.type == "import":
                if found := _IMPORT.match(self.text(node).replace("`", "")):
                    self.imports += imported(found[1], line_of(node), found[2])
            elif node.type == "function_declaration" and self.field(node, "name") == "main":
                self.main = line_of(node)
            elif node.type in ("class_declaration", "object_declaration", "function_declaration", "type_alias"):
                self._declaration(node, comments)

    def _declaration(self, node: Node, comments: list[Node]) -> None:
        body = child(node, "class_body", "enum_class_body", "function_body")
        modifiers = child(node, "modifiers")
        parts = [*(modifiers.children if modifiers else ()), *node.children[bool(modifiers) :]]
        words = {self.text(part) for part in parts if part.end_byte - part.start_byte < 12}
        kinds = ("annotation", "enum", "interface", "class", "object", "typealias")
        companion = child(child(body, "companion_object"), "class_body")
        inside = [one for scope in (body, companion) if scope for one in scope.named_children]
        parameters = child(child(node, "primary_constructor"), "class_parameters")
        held = [one for one in (parameters.named_children if parameters else ()) if _is_property(one)]
        held += [one for one in inside if one.type == "property_declaration"]
        supertypes = child(node, "delegation_specifiers")
        self.declare(
            node,
            self.field(node, "name") or self.field(node, "type"),
            next((kind for kind in kinds if kind in words), "function"),
            self.remark([comment for comment in comments if self.text(comment).startswith("/**")][-1:]),
            public=words.isdisjoint(_HIDDEN),
            body=body,
            start=next((part for part in parts if not part.type.endswith(("annotation", "comment"))), node),
            bases=[
                name for one in (supertypes.named_children if supertypes else ()) for name in self.base_names(one)[:1]
            ],
            members=[
                self.field(one, "name") for one in inside if one.type == "function_declaration" and self._is_public(one)
            ],
            fields=[
                self.text(child(child(one, "variable_declaration") or one, "identifier"))
                for one in [one for one in inside if one.type == "enum_entry"] or filter(self._is_public, held)
            ],
        )

    def _is_public(self, node: Node) -> bool:
        return self.text(child(child(node, "modifiers"), "visibility_modifier")) not in _HIDDEN


def _is_property(parameter: Node) -> bool:
    return any(part.type in ("val", "var") for part in parameter.children)
