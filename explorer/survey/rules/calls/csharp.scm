; languages: C#

((invocation_expression) @call @match (#set! kind "call"))
([(string_literal) (verbatim_string_literal) (raw_string_literal)] @text @match
  (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
((parameter type: (_)? @type.source name: (_) @name) @match (#set! kind "parameter"))
((variable_declaration type: (_) @type.source (variable_declarator name: (_) @name (_)? @value .) @match)
  (#set! kind "variable"))
