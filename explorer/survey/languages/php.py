import re

from tree_sitter import Node

from explorer.survey.languages.reader import C_COMMENT, STRING, Reader


class PhpReader(Reader):
    grammar = "tree_sitter_php:language_php"
    noise = re.compile(b"|".join([C_COMMENT, STRING]))

    def declarations(self, root: Node) -> None:
        self.doc = self.header(root)
