"""JavaScript and TypeScript, as ES modules and as CommonJS."""

import re

from tree_sitter import Node

from explorer.survey.languages.outline import EVERYTHING, Import, Remark
from explorer.survey.languages.reader import C_COMMENT, SINGLE_QUOTED, STRING, Reader, child, line_of

_KINDS = {
    "class_declaration": "class",
    "abstract_class_declaration": "class",
    "class": "class",
    "interface_declaration": "interface",
    "type_alias_declaration": "type",
    "enum_declaration": "enum",
    "function_declaration": "function",
    "generator_function_declaration": "function",
    "function_signature": "function",
}
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_REQUIRE = re.compile(rb"""(?:require|import)\(\s*['"]([^'"\n]{1,300})['"]\s*\)(?:\.(\w+))?""")
_BOUND_TO = re.compile(rb"(\{[^{}]*\}|(?<![\w$])[\w$]++)\s*=\s*(?:await )?$")
_EXPORTS = re.compile(rb"exports(?:\.\w+)? *= *(\{[^{}]*\}|[\w$]+)|export (?:default +([\w$]+)|(\{[^{}]*\}))")
_NAME = re.compile(r"[A-Za-z_$][\w$]*")


class JavaScriptReader(Reader):
    grammar = "tree_sitter_javascript"
    noise = re.compile(b"|".join([C_COMMENT, STRING, SINGLE_QUOTED, rb"`(?<!\\`)[^`\\]*+(?:\\(?s:.)[^`\\]*+)*+`"]))
    raised = re.compile(rb"throw (?:new )?(?:\w+\.)*([A-Z]\w*|\w+Error)\(")
    idioms = {
        "passes errors to a callback, as in `next(err)`": re.compile(rb"(?:next|done|callback|cb)\((?:err|error)\)"),
        "handles rejected promises with `.catch()`": re.compile(rb"\.catch\("),
        "catches with `try … catch`": re.compile(rb"\} catch\b"),
    }

    def declarations(self, root: Node) -> None:
        self.doc = self.header(root)
        self.main = 1 if self.source.startswith(b"#!") else 0
        self._uses = self.qualified_uses()
        self._members: dict[str, list[str]] = {}
        exported = b" ".join(b" ".join(groups) for groups in _EXPORTS.findall(self.code))
        self._exported = set(_NAME.findall(exported.decode(errors="replace")))
        for node, comments in self.commented(root):
            if source := node.child_by_field_name("source"):
                self._import(node, self.text(source).strip("'\""))
            elif node.type == "export_statement":
                if inner := node.child_by_field_name("declaration") or node.child_by_field_name("value"):
                    self._statement(inner, comments, exported=True)
            else:
                self._statement(node, comments, exported=False)
        self._requires()
        self.attach(self._members)
        self.symbols = [
            symbol._replace(kind="class") if symbol.kind == "function" and symbol.members else symbol
            for symbol in self.symbols
            if symbol.kind != "object" or len(symbol.members) > 1
        ]

    def _statement(self, node: Node, comments: list[Node], *, exported: bool) -> None:
        if node.type == "ambient_declaration" and node.named_children:
            node = node.named_children[0]
        if kind := _KINDS.get(node.type):
            name, body = self.field(node, "name"), node.child_by_field_name("body")
            methods = [found for found in body.named_children if found.type in _METHODS] if body else []
            names = (self.field(found, "name") for found in methods if not self.text(found).startswith("private"))
            self.declare(
                node,
                name,
                kind,
                self.remark(comments),
                public=exported or name in self._exported,
                body=body,
                bases=self.base_names(child(node, "class_heritage", "extends_type_clause")),
                members=[name for name in names if name[:1].isalpha() and name != "constructor"],
                fields=self.names(body, "property_signature", "enum_assignment", "property_identifier"),
            )
        elif node.type in ("lexical_declaration", "variable_declaration"):
            if (variable := child(node, "variable_declarator")) and (value := variable.child_by_field_name("value")):
                name = self.field(variable, "name")
                self._value(node, name, value, self.remark(comments), exported or name in self._exported)
        elif assignment := child(node, "assignment_expression") if node.type == "expression_statement" else None:
            owner, _, name = self.field(assignment, "left").removeprefix("module.").rpartition(".")
            value = assignment.child_by_field_name("right")
            if value and value.type in _FUNCTIONS:
                if owner == "exports" or name == "exports":
                    self._value(node, name if owner else self.field(value, "name"), value, self.remark(comments), True)
                elif not name.startswith("_"):
                    self._members.setdefault(owner.removesuffix(".prototype"), []).append(name)

    def _value(self, node: Node, name: str, value: Node, doc: Remark | None, public: bool) -> None:
        if value.type in _FUNCTIONS:
            self.declare(node, name, "function", doc, public=public, body=value.child_by_field_name("body"))
        elif not self.text(value).startswith("require"):
            public = public or "exports" in self.text(value)[:40]
            self.declare(node, name, "object", doc, public=public, body=value if value.type == "object" else None)

    def _import(self, node: Node, target: str) -> None:
        clause = self.text(node).rpartition("from")[0]
        if namespace := re.search(r"\*\s*as\s+([\w$]+)", clause):
            names = self._uses.get(namespace[1], [])
        elif "*" in clause and node.type == "export_statement":
            names = [EVERYTHING]
        else:
            names = _NAME.findall(re.sub(r"\bas\s+[\w$]+|\b(?:import|export|type)\b|//.*", "", clause))
        self.imports.append(Import(target, line_of(node), names))

    def _requires(self) -> None:
        for match in list(_REQUIRE.finditer(self.source))[:500]:
            start = self.source.rfind(b"\n", 0, match.start()) + 1
            if self.source[start : match.start()].lstrip().startswith((b"*", b"//")):
                continue
            bound = _BOUND_TO.search(self.source[max(match.start() - 300, 0) : match.start()])
            names = _NAME.findall((match[2] or (bound[1] if bound else b"")).decode(errors="replace"))
            names += self._uses.get(names[0], []) if len(names) == 1 else []
            line = self.source.count(b"\n", 0, start) + 1
            self.imports.append(Import(match[1].decode(errors="replace"), line, names))


class TypeScriptReader(JavaScriptReader):
    grammar = "tree_sitter_typescript:language_typescript"


class TsxReader(JavaScriptReader):
    grammar = "tree_sitter_typescript:language_tsx"
