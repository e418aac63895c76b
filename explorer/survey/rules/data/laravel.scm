; languages: PHP

((expression_statement [(scoped_call_expression) (member_call_expression)] @value) @match (#set! kind "call"))
((arrow_function body: [(scoped_call_expression) (member_call_expression)] @value @match) (#set! kind "call"))
((assignment_expression left: (variable_name) @name right: (_) @value) @match (#set! kind "define"))
((property_element name: (_) @name default_value: (_) @value) @match (#set! kind "define"))
((const_element (name) @name (_) @value .) @match (#set! kind "define"))
((foreach_statement . (_) @value . (variable_name) @name) @match (#set! kind "loop"))
((member_call_expression object: (function_call_expression arguments: (arguments . (argument) @value)) name: (_) @_each
  arguments: (arguments (argument (_ parameters: (formal_parameters . (simple_parameter name: (_) @name) .)) @match)))
  (#eq? @_each "each") (#set! kind "loop"))

; Of the ways for different databases to reach one end, the first is followed.
((if_statement condition: (_) @_condition alternative: (_) @match)
  (#match? @_condition "(?i)driver|sqlite|mysql|pgsql") (#set! kind "unused"))
