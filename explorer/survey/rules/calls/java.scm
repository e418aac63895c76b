; languages: Java

((method_invocation) @call @match (#set! kind "call"))
((string_literal) @text @match (#match? @text "(?i)(select|insert|update|delete)\\s") (#set! kind "string"))
((formal_parameter type: (_) @type.source name: (_) @name) @match (#set! kind "parameter"))
((local_variable_declaration type: (_) @type.source declarator: (variable_declarator name: (_) @name value: (_)? @value))
  @match (#set! kind "variable"))
((enhanced_for_statement type: (_) @type.source name: (_) @name @match) (#set! kind "variable"))
