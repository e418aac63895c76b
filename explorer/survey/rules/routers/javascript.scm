; languages: JavaScript, TypeScript
; contains: 'express' | "express" | Hono | .Router( | = Router( | outer.get( | outer.post( | outer.use( | app.use( | .route( | .get('/ | .get("/ | .post('/ | .post("/

([(function_declaration name: (_) @name) (method_definition name: (_) @name) (function_expression) (arrow_function)]
  @match (#set! kind "function"))
((arrow_function parameter: (_) @name @match) (#set! kind "parameter"))
((formal_parameters (_) @signature.source @match) (#set! kind "parameter"))

((if_statement) @match (#set! kind "branch"))
((for_in_statement left: [(identifier) @name (array_pattern) @names.source (object_pattern) @names.source]
  right: (_) @value) @match (#set! kind "loop"))

((variable_declarator name: (identifier) @target value: (_) @value) @match (#set! kind "declare"))
((assignment_expression left: (_) @target right: (_) @value) @match (#set! kind "assign"))
((expression_statement [(call_expression) (await_expression) (new_expression)] @value) @match (#set! kind "do"))
((export_statement value: (_) @value) @match (#set! kind "do"))
((return_statement (_) @value) @match (#set! kind "return"))
((arrow_function body: [(call_expression) (new_expression)] @value @match) (#set! kind "return"))
