; languages: JavaScript, TypeScript
; contains: drizzle-orm

((variable_declarator name: (identifier) @name value: (call_expression function: (_) @_maker) @value) @match
  (#match? @_maker "[tT]able(\\.withRLS)?$") (#set! kind "table"))
((arrow_function body: [(identifier) (member_expression) (call_expression) (template_string) (array) (parenthesized_expression)] @value) @match
  (#set! kind "arrow"))
((arrow_function body: (statement_block . (return_statement [(object) (array)] @value))) @match (#set! kind "arrow"))
((pair key: (property_identifier) @_key value: (string (string_fragment) @_value)) @match
  (#eq? @_key "casing") (#eq? @_value "snake_case") (#set! kind "snake case"))
