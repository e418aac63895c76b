; languages: C#

((invocation_expression) @call @match (#set! kind "call"))
([(string_literal) (verbatim_string_literal) (raw_string_literal)] @text @match
  (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
([(method_declaration returns: (_) @type.source name: (_) @name) (constructor_declaration) (lambda_expression)] @match
  (#set! kind "function"))
([(class_declaration name: (_) @name (base_list (_) @type.source @match))
  (interface_declaration name: (_) @name (base_list (_) @type.source @match))] (#set! kind "base"))

((parameter type: (_)? @type.source name: (_) @name) @match (#set! kind "parameter"))
((property_declaration type: (_) @type.source name: (_) @name) @match (#set! kind "field"))
((variable_declaration type: (_) @type.source (variable_declarator name: (_) @name (_)? @value .) @match)
  (#set! kind "variable"))
