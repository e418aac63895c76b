; languages: PHP

((expression_statement [(scoped_call_expression) (member_call_expression)] @call) @match (#set! kind "call"))
