; languages: PHP

((expression_statement [(scoped_call_expression) (member_call_expression)] @value) @match (#set! kind "call"))
((arrow_function body: [(scoped_call_expression) (member_call_expression)] @value @match) (#set! kind "call"))
((assignment_expression left: (variable_name) @name right: (_) @value) @match (#set! kind "define"))
((property_element name: (_) @name default_value: (_) @value) @match (#set! kind "define"))
((const_element (name) @name (_) @value .) @match (#set! kind "define"))
((foreach_statement . (_) @value . (variable_name) @name) @match (#set! kind "loop"))
