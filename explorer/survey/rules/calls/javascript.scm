; languages: JavaScript, TypeScript

((call_expression) @call @match (#set! kind "call"))
([(string) (template_string)] @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
((assignment_expression left: (identifier) @name right: (_) @value) @match (#set! kind "variable"))
((object_pattern (shorthand_property_identifier_pattern) @name @match) (#set! kind "variable"))
((arrow_function parameter: (_) @name @match) (#set! kind "parameter"))
