; languages: Java

((method_invocation) @call @match (#set! kind "call"))
((string_literal) @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
([(method_declaration type: (_) @type.source name: (_) @name) (constructor_declaration) (lambda_expression)] @match
  (#set! kind "function"))
([(class_declaration name: (_) @name superclass: (superclass (_) @type.source @match))
  (interface_declaration name: (_) @name (extends_interfaces (type_list (_) @type.source @match)))] (#set! kind "base"))

((formal_parameter type: (_) @type.source name: (_) @name) @match (#set! kind "parameter"))
([(field_declaration type: (_) @type.source declarator: (variable_declarator name: (_) @name))
  (local_variable_declaration type: (_) @type.source declarator: (variable_declarator name: (_) @name value: (_)? @value))]
  @match (#set! kind "variable"))
((enhanced_for_statement type: (_) @type.source name: (_) @name @match) (#set! kind "variable"))
