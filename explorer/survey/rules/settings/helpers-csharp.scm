; languages: C#

((method_declaration parameters: (_) @parameters.source) @match (#set! kind "function"))
((invocation_expression arguments: (argument_list . (argument (string_literal)))) @call @match (#set! kind "call"))
