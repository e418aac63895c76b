; languages: PHP

([(function_definition parameters: (_) @parameters.source) (method_declaration parameters: (_) @parameters.source)]
  @match (#set! kind "function"))
([(function_call_expression) (scoped_call_expression) (member_call_expression)] @call @match (#set! kind "call"))
