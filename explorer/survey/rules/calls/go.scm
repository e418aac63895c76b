; languages: Go

((call_expression) @call @match (#set! kind "call"))
([(raw_string_literal) (interpreted_string_literal)] @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
((parameter_declaration name: (_) @name type: (_) @type.source) @match (#set! kind "parameter"))
((var_spec name: (_) @name type: (_)? @type.source value: (_)? @value) @match (#set! kind "variable"))
((short_var_declaration left: (expression_list . (_) @name) right: (expression_list . (_) @value)) @match
  (#set! kind "variable"))
((range_clause left: (expression_list (identifier) @name @match)) (#set! kind "variable"))
