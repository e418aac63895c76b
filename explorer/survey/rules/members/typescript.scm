; languages: TypeScript

([(function_declaration name: (_) @name return_type: (_)? @type.source) (arrow_function return_type: (_)? @type.source)
  (method_definition name: (_) @name return_type: (_)? @type.source) (function_expression)] @match (#set! kind "function"))
((_ name: (_) @name (class_heritage (extends_clause) @type.source @match)) (#set! kind "base"))
((required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name type: (_) @type.source) @match
  (#set! kind "field"))
((public_field_definition name: (_) @name type: (_)? @type.source value: (_)? @value) @match (#set! kind "field"))
((assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @match
  (#set! kind "field"))
