"""Reading a node of any grammar as an `Expression`. Nothing is run, and no name is looked up."""

import re
from collections.abc import Callable, Iterable

from tree_sitter import Node

from explorer.survey.rules.matches import NOTHING, Expression, Kind

#: A call in a chain takes two of these, so a chain may have 300, and a value inside another takes `_NESTED`.
MAX_DEPTH = 600
_NESTED = 8
#: For all the captures of one file. A call chain is read once for each of its links.
MAX_NODES = 200_000
MAX_SOURCE = 300

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_ESCAPE = re.compile(r"""\\([\\'"`$/ntr\n])""")
_SEPARATOR = re.compile(r"::|\??->|[?&]\.|\\")
_FIRST = "function constructor macro name type method"
_ARGUMENT_LISTS = frozenset(
    ["argument_list", "arguments", "annotation_argument_list", "attribute_argument_list", "bracketed_argument_list"]
) | {
    "value_arguments",
    "call_suffix",
    "token_tree",
    "literal_value",
    "field_initializer_list",
    "initializer_expression",
}
_BLOCKS = frozenset({"do_block", "block", "annotated_lambda", "lambda_literal", "template_string"})
_JOINING, _CHOOSING = ("+", "."), ("or", "||", "??", "?:")


class ExpressionReader:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._nodes = 0
        self._depth = 0
        self._ready: dict[int, Expression] = {}

    @property
    def exhausted(self) -> bool:
        return self._nodes > MAX_NODES

    def read(self, node: Node | None) -> Expression:
        if node is None:
            return NOTHING
        if found := self._ready.pop(node.id, None):
            return found
        # A chain of calls is read from its start, in a loop, since it may be longer than Python recurses.
        links, depth = [node], self._depth
        while depth + len(links) <= MAX_DEPTH and (inner := _first_link(links[-1])):
            links.append(inner)
        for below, link in reversed(list(enumerate(links))):
            self._nodes += 1
            self._depth = depth + below + _NESTED
            is_past = self._depth > MAX_DEPTH or self.exhausted
            self._ready[link.id] = (
                self.source(link) if is_past else _READERS.get(link.type, type(self).source)(self, link)
            )
        self._depth = depth
        return self._ready.pop(node.id)

    def source(self, node: Node) -> Expression:
        head = self._source[node.start_byte : min(node.end_byte, node.start_byte + MAX_SOURCE)]
        return _made(node, Kind.OTHER, " ".join(head.decode(errors="replace").split()))

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")

    def _literal(self, node: Node) -> Expression:
        return _made(node, Kind.LITERAL, self._text(node))

    def _symbol(self, node: Node) -> Expression:
        return _made(node, Kind.TEXT, self._text(node).lstrip(":"))

    def _name(self, node: Node) -> Expression:
        text = self._text(node)
        if text in ("true", "false", "null"):  # to Kotlin's grammar these are names
            return self._literal(node)
        return _made(node, Kind.NAME, _SEPARATOR.sub(".", text).lstrip(".$"))

    def _inner(self, node: Node) -> Expression:
        """Brackets, casts and the like, which leave a value as it is."""
        children = _children(node)
        return self.read(children[0]) if children else self.source(node)

    def _last(self, node: Node) -> Expression:
        children = _children(node)
        return self.read(children[-1]) if children else self.source(node)

    def _unary(self, node: Node) -> Expression:
        inner, sign = self._last(node), self._source[node.start_byte : node.start_byte + 1]
        if sign == b"-" and inner.kind == Kind.LITERAL:
            return self._literal(node)
        return inner if sign in (b"&", b"*") else self.source(node)

    def _string(self, node: Node) -> Expression:
        opening = self._source[node.start_byte : node.start_byte + 3]
        is_raw = node.type.startswith(("raw", "verbatim", "nowdoc")) or re.match(rb"(?i)[bf]?r", opening)
        parts: list[Expression] = []
        for child in _children(node):
            if child.type.endswith(("_start", "_end", "_quote", "_brace")):
                continue
            if child.type.endswith(("content", "fragment", "_text", "nowdoc_string", "escape_sequence", "_char")):
                text = self._text(child)
                if parts and parts[-1].string == "$" and (name := re.match(r"[^\W\d]\w*", text)):  # Kotlin's "$name"
                    parts[-1], text = _made(child, Kind.NAME, name[0]), text[name.end() :]
                text = text if is_raw else _ESCAPE.sub(lambda found: _ESCAPES.get(found[1], found[1]), text)
                # PHP gives a heredoc line by line, without the ends of the lines.
                gap = self._source[parts[-1].end : child.start_byte].count(b"\n") if parts else 0
                parts.append(_made(child, Kind.TEXT, "\n" * gap + text))
            else:
                parts.append(self.read(child))
        return _joined(node, parts)

    def _heredoc(self, node: Node) -> Expression:
        """Ruby's text follows the statement that opens it."""
        outer: Node | None = node
        while outer is not None:
            if (body := outer.next_named_sibling) and body.type == "heredoc_body":
                return self._string(body)
            outer = outer.parent
        return self.source(node)

    def _member(self, node: Node) -> Expression:
        children = _children(node)
        if node.child_by_field_name("attribute") is None and node.type == "attribute":  # not Python's, so an annotation
            return self._call(node)
        if len(children) < 2:
            return self._name(node)
        return self._taken(node, Kind.NAME, self.read(children[0]), self.read(children[-1]).text)

    def _taken(
        self, node: Node, kind: Kind, owner: Expression, name: str, items: Iterable[Expression] = ()
    ) -> Expression:
        if owner.kind in (Kind.NAME, Kind.NOTHING):
            return _made(node, kind, ".".join(filter(None, [owner.text, name])), items, owner.on)
        return _made(node, kind, name, items, owner)

    def _call(self, node: Node) -> Expression:
        children = _children(node)
        given = [child for child in children if child.type in _ARGUMENT_LISTS or child.type in _BLOCKS]
        items = [item for child in given for item in self._arguments(child)]
        receiver = _field(node, "receiver object scope")
        callee = self.read(_field(node, _FIRST) or next((one for one in children if one not in given), None))
        if receiver is not None:
            return self._taken(node, Kind.CALL, self.read(receiver), callee.text, items)
        if node.type == "composite_literal" and callee.kind == Kind.OTHER:  # a slice or a map in Go
            return _made(node, Kind.LIST, "", items)
        if callee.kind == Kind.CALL and all(item.kind == Kind.FUNCTION for item in items) and self._is_trailing(given):
            return _made(node, Kind.CALL, callee.text, [*callee.items, *items], callee.on)
        return self._taken(node, Kind.CALL, callee, "", items)

    def _is_trailing(self, given: list[Node]) -> bool:
        return bool(given) and self._source[given[0].start_byte : given[0].start_byte + 1] == b"{"

    def _arguments(self, node: Node) -> list[Expression]:
        if node.type in _BLOCKS:
            return [self.read(node)]
        if node.type == "call_suffix":
            return [item for child in _children(node) for item in self._arguments(child)]
        items: list[Expression] = []
        for child in _children(node):
            item = self.read(child)
            before = child.prev_sibling if node.type == "token_tree" else None
            if before is not None and before.type == "=" and items:  # Rust leaves `name = "value"` unparsed
                item = item._replace(key=items.pop().text)
            items.append(item)
        return items

    def _annotation(self, node: Node) -> Expression:
        """It is a call with and without brackets."""
        found = self._call(node) if node.child_by_field_name("name") else self._last(node)
        return found._replace(kind=Kind.CALL) if found.kind == Kind.NAME else found

    def _index(self, node: Node) -> Expression:
        owner, *rest = _children(node)
        items = [
            item for one in rest for item in (self._arguments(one) if "argument" in one.type else [self.read(one)])
        ]
        return self._taken(node, Kind.INDEX, self.read(owner), "", items)

    def _list(self, node: Node) -> Expression:
        return _made(node, Kind.LIST, "", self._arguments(node))

    def _expressions(self, node: Node) -> Expression:
        return self._inner(node) if node.named_child_count == 1 else self._list(node)

    def _pair(self, node: Node) -> Expression:
        children = _children(node)
        if len(children) < 2:
            return self._inner(node)
        return self.read(children[-1])._replace(key=self.read(children[0]).text or "?", line=node.start_point[0] + 1)

    def _shorthand(self, node: Node) -> Expression:
        return self._name(node)._replace(key=self._text(node))

    def _spread(self, node: Node) -> Expression:
        return _made(node, Kind.SPREAD, "", [self._last(node)])

    def _binary(self, node: Node) -> Expression:
        children = _children(node)
        between = self._source[children[0].end_byte : children[-1].start_byte]
        operator = between.decode(errors="replace").strip("\\ \t\n")
        if operator not in (*_JOINING, *_CHOOSING):
            return self.source(node)
        sides = [self.read(children[0]), self.read(children[-1])]
        return _joined(node, sides) if operator in _JOINING else _made(node, Kind.EITHER, "", sides)

    def _function(self, node: Node) -> Expression:
        listed = _field(node, "parameters parameter")
        names = []
        for parameter in (_children(listed) or [listed]) if listed else ():
            named = _field(parameter, "name pattern") or next(iter(_children(parameter)), parameter)
            if (name := self._name(named)).text.isidentifier():
                names.append(name)
        name_node = node.child_by_field_name("name")
        found = _made(node, Kind.FUNCTION, self._text(name_node) if name_node else "", names)
        return found._replace(key=found.text) if node.type == "method_definition" else found


def _made(
    node: Node, kind: Kind, text: str, items: Iterable[Expression] = (), on: Expression | None = None
) -> Expression:
    return Expression(kind, text, tuple(items), "", on, node.start_point[0] + 1, node.start_byte, node.end_byte)


def _joined(node: Node, parts: list[Expression]) -> Expression:
    flat = [inner for part in parts for inner in (part.items if part.kind == Kind.JOIN else [part])]
    if all(part.kind == Kind.TEXT for part in flat):
        return _made(node, Kind.TEXT, "".join(part.text for part in flat))
    return _made(node, Kind.JOIN, "", flat)


def _first_link(node: Node) -> Node | None:
    is_link = _READERS.get(node.type) in (ExpressionReader._call, ExpressionReader._member)
    return node.named_child(0) if is_link and node.named_child_count else None


def _children(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra and child.type != "interpolation_brace"]


def _field(node: Node, names: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, names.split())), None)


_TYPES: dict[Callable[[ExpressionReader, Node], Expression], str] = {
    ExpressionReader._string: "string concatenated_string template_string interpreted_string_literal string_literal "
    "raw_string_literal multiline_string_literal verbatim_string_literal interpolated_string_expression bare_symbol "
    "bare_string delimited_symbol chained_string encapsed_string heredoc heredoc_body nowdoc nowdoc_body "
    "line_string_literal multi_line_string_literal",
    ExpressionReader._heredoc: "heredoc_beginning",
    ExpressionReader._symbol: "simple_symbol hash_key_symbol",
    ExpressionReader._literal: "integer float number true false none null nil undefined boolean int_literal "
    "float_literal decimal_integer_literal decimal_floating_point_literal hex_integer_literal null_literal "
    "number_literal integer_literal real_literal boolean_literal character_literal char_literal",
    ExpressionReader._name: "identifier property_identifier private_property_identifier field_identifier "
    "type_identifier package_identifier simple_identifier constant name variable_name qualified_name namespace_name "
    "relative_scope dotted_name relative_import scoped_type_identifier qualified_type this self super self_expression "
    "this_expression crate instance_variable shorthand_property_identifier_pattern value_argument_label",
    ExpressionReader._member: "attribute member_expression selector_expression field_access navigation_expression "
    "member_access_expression nullsafe_member_access_expression scoped_identifier field_expression scope_resolution "
    "class_constant_access_expression scoped_property_access_expression method_reference",
    ExpressionReader._call: "call call_expression new_expression composite_literal method_invocation macro_invocation "
    "object_creation_expression implicit_object_creation_expression constructor_invocation invocation_expression "
    "struct_expression function_call_expression member_call_expression nullsafe_member_call_expression "
    "scoped_call_expression",
    ExpressionReader._annotation: "annotation marker_annotation decorator",
    ExpressionReader._index: "subscript subscript_expression index_expression element_access_expression "
    "element_reference array_access",
    ExpressionReader._list: "list tuple set dictionary array object literal_value element_value_array_initializer "
    "array_initializer collection_literal initializer_expression collection_expression array_expression hash "
    "tuple_expression symbol_array string_array array_creation_expression array_literal " + " ".join(_ARGUMENT_LISTS),
    ExpressionReader._expressions: "expression_list",
    ExpressionReader._pair: "keyword_argument pair keyed_element element_value_pair value_argument argument "
    "attribute_argument field_initializer array_element_initializer assignment_expression",
    ExpressionReader._shorthand: "shorthand_property_identifier",
    ExpressionReader._spread: "list_splat dictionary_splat spread_element splat_argument hash_splat_argument "
    "variadic_argument variadic_unpacking",
    ExpressionReader._binary: "binary_operator boolean_operator binary_expression binary additive_expression "
    "nil_coalescing_expression",
    ExpressionReader._unary: "unary_operator unary_expression unary unary_op_expression prefix_unary_expression",
    ExpressionReader._inner: "parenthesized_expression parenthesized_statements interpolation template_substitution "
    "interpolated_expression await await_expression try_expression as_expression satisfies_expression "
    "non_null_expression literal_element generic_name generic_function generic_type user_type class_literal "
    "navigation_suffix annotated_lambda collection_element expression_element",
    ExpressionReader._last: "reference_expression cast_expression implicit_array_creation_expression pointer_type",
    ExpressionReader._function: "lambda arrow_function function_expression method_definition func_literal block "
    "lambda_expression lambda_literal closure_expression do_block anonymous_function",
}
_READERS = {node_type: reader for reader, types in _TYPES.items() for node_type in types.split()}
