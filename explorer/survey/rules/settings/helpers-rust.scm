; languages: Rust

((function_item parameters: (_) @parameters.source) @match (#set! kind "function"))
((call_expression arguments: (arguments . [(string_literal) (identifier)])) @call @match (#set! kind "call"))
