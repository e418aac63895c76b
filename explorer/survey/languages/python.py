import re

from tree_sitter import Node

from explorer.survey.languages.outline import EVERYTHING, FOR_TYPES_ONLY, Import, Remark
from explorer.survey.languages.reader import (
    MAX_DEPTH,
    SINGLE_QUOTED,
    STRING,
    Reader,
    child,
    last_line,
    line_of,
    summary,
)

_IMPORT = re.compile(rb"^[ \t]*(?:from +([\w.]+) +)?import +(\([^()]*\)|(?:[^\n\\;]|\\\n)+)", re.MULTILINE)
_ALIAS = re.compile(r"([\w.]+|\*)(?:\s+as\s+(\w+))?")
_ALL = re.compile(rb"\n__all__\b[^=\n]*= *[\[(]([^\])]*)")
_BRANCHES = frozenset({"if_statement", "try_statement", "block", "else_clause", "except_clause", "elif_clause"})


class PythonReader(Reader):
    grammar = "tree_sitter_python"
    noise = re.compile(
        rb'#[^\n]*|"""[^"]*+(?:"(?!"")[^"]*+)*+(?:""")?|' + rb"'''[^']*+(?:'(?!'')[^']*+)*+(?:''')?|"
        + STRING + b"|" + SINGLE_QUOTED
    )  # fmt: skip
    raised = re.compile(rb"raise (?:\w+\.)*([A-Z]\w+)")
    idioms = {
        "chains the cause with `raise … from`": re.compile(rb"raise [^\n]{1,200} from (?!None)\w"),
        "warns through `warnings.warn`": re.compile(rb"warnings\.warn\("),
        "logs a caught error with `.exception()`": re.compile(rb"\.exception\(\""),
    }

    def declarations(self, root: Node) -> None:
        listed = _ALL.search(self.source)
        self._exported = set(re.findall(r"\w+", listed[1].decode(errors="replace"))) if listed else set()
        self.doc = self._docstring(root, 3) or self.header(root)
        self._for_types: list[range] = []
        self._block(root, 0)
        uses = self.qualified_uses()
        line, position = 1, 0
        for match in _IMPORT.finditer(self.code):
            line, position = line + self.code.count(b"\n", position, match.start()), match.start()
            origin = (match[1] or b"").decode()
            at = FOR_TYPES_ONLY if any(line in lines for lines in self._for_types) else line
            for name, alias in _ALIAS.findall(match[2].decode(errors="replace")):
                if not origin:
                    self.imports.append(Import(name, at, uses.get(alias or name, ())))
                    continue
                self.imports.append(Import(origin, at, [name]))
                if name != EVERYTHING and (alias or name) in uses:  # it may be a module rather than a name in one
                    module = origin + name if origin.endswith(".") else f"{origin}.{name}"
                    self.imports.append(Import(module, at, uses[alias or name]))

    def _block(self, block: Node, depth: int) -> None:
        for node in block.named_children:
            node = node.child_by_field_name("definition") or node
            if node.type in ("class_definition", "function_definition"):
                self._definition(node)
            elif node.type == "if_statement" and "__main__" in self.field(node, "condition"):
                self.main = line_of(node)
            elif node.type == "if_statement" and self.field(node, "condition").endswith("TYPE_CHECKING"):
                self._for_types.append(
                    range(line_of(node), last_line(node.child_by_field_name("consequence") or node) + 1)
                )
            elif node.type == "except_clause" and block.named_child_count > 1 and "import" in self.text(block)[:80]:
                continue  # a stand-in for an import that failed
            elif node.type in _BRANCHES and depth < MAX_DEPTH:
                self._block(node, depth + 1)

    def _definition(self, node: Node) -> None:
        name, body = self.field(node, "name"), node.child_by_field_name("body")
        public = name in self._exported if self._exported else not name.startswith("_")
        doc = self._docstring(body, 1)
        if node.type == "function_definition":
            self.declare(node, name, "function", doc, public=public, body=body)
            return
        statements = body.named_children if body else []
        inner = (found.child_by_field_name("definition") or found for found in statements)
        methods = (self.field(found, "name") for found in inner if found.type == "function_definition")
        members = [method for method in methods if not method.startswith("_")]
        bases = self.base_names(node.child_by_field_name("superclasses"))
        assigned = (child(found, "assignment") for found in statements if found.type == "expression_statement")
        fields = [self.field(found, "left") for found in assigned if found]
        self.declare(node, name, "class", doc, public=public, body=body, bases=bases, members=members, fields=fields)

    def _docstring(self, body: Node | None, paragraphs: int) -> Remark | None:
        first = next((node for node in body.named_children if node.type != "comment"), None) if body else None
        if first is None or first.type != "expression_statement" or first.children[0].type != "string":
            return None
        text = summary(self.text(first)[:3000].lstrip("rRuU").strip("\"'").removeprefix("\\"), paragraphs)
        return Remark(text, line_of(first), min(last_line(first), line_of(first) + 20)) if text else None
