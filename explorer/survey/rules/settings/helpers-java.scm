; languages: Java

((method_declaration parameters: (_) @parameters.source) @match (#set! kind "function"))
((method_invocation arguments: (argument_list . [(string_literal) (identifier)])) @call @match (#set! kind "call"))
