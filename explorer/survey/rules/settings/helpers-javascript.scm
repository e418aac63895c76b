; languages: JavaScript, TypeScript

([(function_declaration parameters: (_) @parameters.source) (method_definition parameters: (_) @parameters.source)
  (arrow_function [parameters: (_) parameter: (_)] @parameters.source)] @match (#set! kind "function"))
((call_expression arguments: (arguments . [(string) (identifier)])) @call @match (#set! kind "call"))
