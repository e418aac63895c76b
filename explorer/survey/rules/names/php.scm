; languages: PHP

((const_element (name) @name (_) @value .) @match (#set! kind "define"))
((assignment_expression left: (variable_name) @name right: (_) @value) @match (#set! kind "define"))
((property_element name: (_) @name default_value: (_) @value) @match (#set! kind "define"))
([(function_definition name: (_) @name) (method_declaration name: (_) @name) (interface_declaration name: (_) @name)
  (trait_declaration name: (_) @name)] @match (#set! kind "define"))
((class_declaration name: (_) @name (base_clause (_) @bases)?) @match (#set! kind "define"))
