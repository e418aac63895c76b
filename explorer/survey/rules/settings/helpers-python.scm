; languages: Python

((function_definition parameters: (_) @parameters.source) @match (#set! kind "function"))
((call arguments: (argument_list . [(string) (identifier)])) @call @match (#set! kind "call"))
