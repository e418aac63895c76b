; languages: PHP

([(function_call_expression) (member_call_expression) (nullsafe_member_call_expression) (scoped_call_expression)]
  @call @match (#set! kind "call"))
([(string) (encapsed_string) (heredoc) (nowdoc)] @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
((simple_parameter type: (_)? @type.source name: (_) @name) @match (#set! kind "parameter"))
((assignment_expression left: (variable_name) @name right: (_) @value) @match
  (#set! kind "variable"))
