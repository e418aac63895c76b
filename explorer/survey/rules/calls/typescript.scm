; languages: TypeScript

([(required_parameter pattern: (_) @name type: (_)? @type.source)
  (optional_parameter pattern: (_) @name type: (_)? @type.source)] @match (#set! kind "parameter"))
((variable_declarator name: (identifier) @name type: (_)? @type.source value: (_)? @value) @match (#set! kind "variable"))
