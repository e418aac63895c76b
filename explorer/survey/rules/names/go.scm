; languages: Go

((const_spec name: (_) @name value: (_) @value) @match (#set! kind "define"))
((var_spec name: (_) @name value: (_) @value) @match (#set! kind "define"))
((short_var_declaration left: (expression_list . (_) @name) right: (expression_list . (_) @value)) @match
  (#set! kind "define"))
((function_declaration name: (_) @name) @match (#set! kind "define"))
((type_spec name: (_) @name) @match (#set! kind "define"))
((method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @match
  (#set! kind "define"))

((import_spec name: (package_identifier)? @alias path: (_) @module) @match (#set! kind "package"))
