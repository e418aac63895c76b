; languages: Kotlin

((function_declaration name: (_) @name (function_value_parameters) . [(user_type) (nullable_type)]? @type.source) @match
  (#set! kind "function"))
((lambda_literal) @match (#set! kind "function"))
((class_declaration name: (_) @name (delegation_specifiers (delegation_specifier) @type.source @match)) (#set! kind "base"))
((class_parameter (identifier) @name [(user_type) (nullable_type)] @type.source) @match (#set! kind "field"))
((class_body (property_declaration (variable_declaration (identifier) @name (_) @type.source)) @match) (#set! kind "field"))
