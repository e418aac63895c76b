import re

from tree_sitter import Node

from explorer.survey.languages.outline import Import
from explorer.survey.languages.reader import C_COMMENT, MAX_DEPTH, Reader, child, line_of

_KINDS = {f"{kind}_declaration": kind for kind in ("class", "interface", "trait", "enum")}
_HEREDOC = rb"<<<[ \t]*['\"]?(\w++)(?s:.*?)(?:\n[ \t]*+\1\b|\Z)"
_STRINGS = rb'"[^"\\]*+(?:\\(?s:.)[^"\\]*+)*+"?|' + rb"'[^'\\]*+(?:\\(?s:.)[^'\\]*+)*+'?"
_HTML = rb"\?>(?s:.*?)(?:<\?|\Z)|\A(?!<\?)(?s:.*?)(?:<\?|\Z)"


class PhpReader(Reader):
    """Namespaces are kept with dots, as those of the other languages are."""

    grammar = "tree_sitter_php:language_php"
    noise = re.compile(b"|".join([_HTML, C_COMMENT, rb"#(?!\[)[^\n]*", _HEREDOC, _STRINGS]))
    mention = re.compile(rb"(?<![\w$\\>])(?<!::)(?<!function )(?:\\?[A-Z][\w\\]*+|[a-z]\w*+(?=\())")
    raised = re.compile(rb"throw new \\?(?:\w++\\)*+(\w+)")
    idioms = {
        "catches with `try … catch`": re.compile(rb"catch ?\("),
        "ends a request with `abort()`": re.compile(rb"(?<![\w>])abort(?:_if|_unless)?\("),
    }

    def declarations(self, root: Node) -> None:
        self._statements(root, 0)

    def _statements(self, parent: Node | None, depth: int) -> None:
        for node, comments in self.commented(parent) if depth < MAX_DEPTH else ():
            body = node.child_by_field_name("body")
            if node.type == "namespace_definition":
                self.namespace = _dotted(self.field(node, "name"))
                self._statements(body, depth + 1)
            elif node.type == "namespace_use_declaration":
                self._use(node, body)
            elif node.type == "if_statement":  # if (!function_exists(…))
                self._statements(body, depth + 1)
            elif node.type == "function_definition":
                self.declare(node, self.field(node, "name"), "function", self.remark(comments), public=True, body=body)
            elif node.type in _KINDS and body:
                self._type(node, body, comments)

    def _use(self, node: Node, group: Node | None) -> None:
        prefix = self.text(child(node, "namespace_name"))
        for clause in (group or node).named_children:
            if clause.type == "namespace_use_clause":
                whole = _dotted(f"{prefix}\\{self.text(child(clause, 'qualified_name', 'name'))}")
                namespace, _, name = whole.rpartition(".")
                self.imports.append(Import(namespace, line_of(clause), [name, self.field(clause, "alias") or name]))

    def _type(self, node: Node, body: Node, comments: list[Node]) -> None:
        public = [one for one in body.named_children if self.text(child(one, "visibility_modifier")) in ("public", "")]
        methods = (self.field(one, "name") for one in public if one.type == "method_declaration")
        properties = (name.lstrip("$") for one in public for name in self.names(one, "property_element"))
        clauses = [child(node, "base_clause"), child(node, "class_interface_clause")]
        clauses += [one for one in body.named_children if one.type == "use_declaration"]
        bases = (name for clause in clauses for name in self.names(clause, "name", "qualified_name"))
        self.declare(
            node,
            self.field(node, "name"),
            _KINDS[node.type],
            self.remark(comments),
            public=not any("@internal" in self.text(comment) for comment in comments),
            body=body,
            start=next(part for part in node.children if part.type not in ("attribute_list", "comment")),
            bases=[name.rpartition("\\")[2] for name in bases],
            members=[name for name in methods if not name.startswith("_")],
            fields=[*self.names(body, "enum_case"), *properties],
        )


def _dotted(name: str) -> str:
    return name.strip("\\").replace("\\", ".")
