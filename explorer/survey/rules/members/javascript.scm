; languages: JavaScript

([(function_declaration name: (_) @name) (method_definition name: (_) @name) (arrow_function) (function_expression)]
  @match (#set! kind "function"))
((class_declaration name: (_) @name (class_heritage (_) @type.source @match)) (#set! kind "base"))
((assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @match
  (#set! kind "field"))
