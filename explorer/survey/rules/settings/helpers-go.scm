; languages: Go

([(function_declaration parameters: (_) @parameters.source) (method_declaration parameters: (_) @parameters.source)]
  @match (#set! kind "function"))
((call_expression arguments: (argument_list . (_))) @call @match (#set! kind "call"))
