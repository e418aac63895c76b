"""Declarative rules on the syntax tree: tree-sitter queries, one `.scm` file for each framework. See docs/rules.md."""
