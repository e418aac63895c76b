; languages: Kotlin

((call_expression) @call @match (#set! kind "call"))
([(string_literal) (multiline_string_literal)] @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
((function_declaration name: (_) @name (function_value_parameters) . [(user_type) (nullable_type)]? @type.source) @match
  (#set! kind "function"))
((lambda_literal) @match (#set! kind "function"))
((class_declaration name: (_) @name (delegation_specifiers (delegation_specifier) @type.source @match)) (#set! kind "base"))

((parameter (identifier) @name (_) @type.source .) @match (#set! kind "parameter"))
((class_parameter (identifier) @name [(user_type) (nullable_type)] @type.source) @match (#set! kind "field"))
((property_declaration (variable_declaration (identifier) @name (_)? @type.source)) @match (#set! kind "variable"))
((property_declaration (variable_declaration (identifier) @name .) "=" . (_) @value) @match (#set! kind "variable"))
