; languages: JavaScript

([(function_declaration name: (_) @name) (method_definition name: (_) @name) (arrow_function) (function_expression)]
  @match (#set! kind "function"))
((class_declaration name: (_) @name (class_heritage (_) @type.source @match)) (#set! kind "base"))
((formal_parameters (identifier) @name @match) (#set! kind "parameter"))
((variable_declarator name: (identifier) @name value: (_)? @value) @match (#set! kind "variable"))
