; languages: PHP

([(function_call_expression) (member_call_expression) (nullsafe_member_call_expression) (scoped_call_expression)]
  @call @match (#set! kind "call"))
([(string) (encapsed_string) (heredoc) (nowdoc)] @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
([(function_definition name: (_) @name return_type: (_)? @type.source) (anonymous_function) (arrow_function)
  (method_declaration name: (_) @name return_type: (_)? @type.source)] @match (#set! kind "function"))
((class_declaration name: (_) @name [(base_clause (_) @type.source @match)
  (declaration_list (use_declaration [(name) (qualified_name)] @type.source @match))]) (#set! kind "base"))

((simple_parameter type: (_)? @type.source name: (_) @name) @match (#set! kind "parameter"))
([(property_promotion_parameter type: (_) @type.source name: (_) @name)
  (property_declaration type: (_) @type.source (property_element name: (_) @name))] @match (#set! kind "field"))
((assignment_expression left: [(variable_name) (member_access_expression)] @name right: (_) @value) @match
  (#set! kind "variable"))
