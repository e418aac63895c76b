; languages: C#
; contains: .MapGet( | .MapPost( | .MapPut( | .MapPatch( | .MapDelete( | .MapMethods( | .MapGroup( | WebApplication | IEndpointRouteBuilder | RouteGroupBuilder

([(method_declaration name: (_) @name) (local_function_statement name: (_) @name) (lambda_expression)] @match
  (#set! kind "function"))
([(method_declaration (attribute_list (attribute) @value)) (lambda_expression (attribute_list (attribute) @value))] @match
  (#set! kind "decorator"))
((parameter type: (_)? @type.source name: (_) @name) @match (#set! kind "parameter"))
((implicit_parameter) @name.source @match (#set! kind "parameter"))

((if_statement) @match (#set! kind "branch"))

((local_declaration_statement (variable_declaration (variable_declarator name: (_) @target "=" . (_) @value) @match))
  (#set! kind "declare"))
((expression_statement [(invocation_expression) (await_expression)] @value) @match (#set! kind "do"))
((return_statement (_) @value) @match (#set! kind "return"))
((arrow_expression_clause (invocation_expression) @value @match) (#set! kind "return"))
((lambda_expression body: (invocation_expression) @value @match) (#set! kind "return"))
