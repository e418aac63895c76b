; languages: JavaScript

((formal_parameters [(identifier) @name (assignment_pattern left: (_) @name) (object_pattern) (array_pattern)] @match)
  (#set! kind "parameter"))
((variable_declarator name: (identifier) @name value: (_)? @value) @match (#set! kind "variable"))
