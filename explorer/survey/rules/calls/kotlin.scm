; languages: Kotlin

((call_expression) @call @match (#set! kind "call"))
([(string_literal) (multiline_string_literal)] @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
((parameter (identifier) @name (_) @type.source .) @match (#set! kind "parameter"))
((property_declaration (variable_declaration (identifier) @name (_)? @type.source)) @match (#set! kind "variable"))
((property_declaration (variable_declaration (identifier) @name .) "=" . (_) @value) @match (#set! kind "variable"))
