; languages: Kotlin

((function_declaration (function_value_parameters) @parameters.source) @match (#set! kind "function"))
((call_expression (value_arguments . (value_argument (string_literal)))) @call @match (#set! kind "call"))
