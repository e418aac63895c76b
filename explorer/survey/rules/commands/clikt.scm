; languages: Kotlin
; contains: ajalt.clikt

((class_declaration name: (_) @name (delegation_specifiers (delegation_specifier
  (constructor_invocation (user_type) @_base) @call))) @match
  (#match? @_base "CliktCommand$") (#set! kind "class") (#set! runs "run"))
((property_declaration (variable_declaration . (identifier) @name) (property_delegate (_) @call)) @match
  (#match? @call "^(option|argument)\\(") (#set! kind "member"))
((function_declaration name: (_) @_name (function_body (string_literal) @help)) @match (#eq? @_name "help")
  (#set! kind "member"))
