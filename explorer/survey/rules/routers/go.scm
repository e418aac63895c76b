; languages: Go
; contains: ServeMux | .HandleFunc( | http.Handle( | chi.New | chi.Router | chi.Mux | gin.New( | gin.Default( | gin.Engine | gin.RouterGroup | gin.IRoute | echo.New( | echo.Echo | echo.Group | mux.NewRouter | mux.Router | fiber.New( | fiber.App | fiber.Router | .GET(" | .POST(" | .Get("/ | .Post("/ | .Group(" | .Mount(

([(function_declaration name: (_) @name) (func_literal)] @match (#set! kind "function"))
((method_declaration receiver: (parameter_list (parameter_declaration name: (_)? @receiver type: (_) @owner))
  name: (_) @name) @match (#set! kind "function"))
((type_spec name: (_) @name type: (struct_type)) @match (#set! kind "class"))
([(function_declaration parameters: (parameter_list (_ name: (_) @name @match type: (_) @type.source)))
  (method_declaration parameters: (parameter_list (_ name: (_) @name @match type: (_) @type.source)))
  (func_literal parameters: (parameter_list (_ name: (_) @name @match type: (_) @type.source)))
  (field_declaration name: (_) @name @match type: (_) @type.source)] (#set! kind "parameter"))

((if_statement) @match (#set! kind "branch"))
((statement_list (block) @match) (#set! kind "scope"))
((for_statement (range_clause left: (expression_list (_) @name .) right: (_) @value)) @match (#set! kind "loop"))

([(short_var_declaration left: (expression_list . (_) @target) right: (expression_list . (_) @value))
  (const_spec name: (_) @target value: (expression_list . (_) @value))
  (var_spec name: (_) @target value: (expression_list . (_) @value))] @match (#set! kind "declare"))
((assignment_statement left: (expression_list . (_) @target) operator: "=" right: (expression_list . (_) @value)) @match
  (#set! kind "assign"))
((expression_statement (call_expression) @value) @match (#set! kind "do"))
((return_statement (expression_list . (_) @value)) @match (#set! kind "return"))
