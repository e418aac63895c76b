; languages: JavaScript, TypeScript
; contains: process.env | import.meta.env | Deno.env | Bun.env | ConfigService | $env/

((member_expression object: (member_expression) @_owner property: (_) @property) @match
  (#any-of? @_owner "process.env" "import.meta.env" "Bun.env") (#not-match? @property "^[a-z]+([A-Z]|$)")
  (#set! kind "read"))
((subscript_expression object: (member_expression) @_owner index: (_) @name) @match
  (#any-of? @_owner "process.env" "import.meta.env" "Bun.env") (#set! kind "read"))
((variable_declarator
  name: (object_pattern [(shorthand_property_identifier_pattern) @property
    (object_assignment_pattern left: (_) @property right: (_) @default)
    (pair_pattern key: (_) @property value: (identifier))
    (pair_pattern key: (_) @property value: (assignment_pattern right: (_) @default))] @match)
  value: (_) @_owner) (#match? @_owner "^(process|import\\.meta|Bun)\\.env( as .*)?$") (#set! kind "read"))
((call_expression function: (member_expression) @_callee arguments: (_) @arguments) @match
  (#match? @_callee "(^Deno\\.env|[cC]onfigService|this\\.config)\\s*\\.get(OrThrow)?$")
  (#match? @arguments "^\\(\\s*.[A-Z][A-Z\\d_]+\\W") (#set! kind "read"))
((import_statement (import_clause (named_imports (import_specifier name: (_) @property) @match)) source: (_) @_module)
  (#match? @_module "^.\\$env/static/") (#set! kind "read"))
((assignment_expression left: (_) @match) (#match? @match "^process\\.env") (#set! kind "write"))
((unary_expression "delete" argument: (_) @match) (#set! kind "write"))

((binary_expression left: (_) @value @match ["||" "??"] right: (_) @default) (#match? @match "\\.env|[cC]onfigService")
  (#set! kind "fallback"))
