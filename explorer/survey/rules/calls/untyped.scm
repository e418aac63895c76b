; languages: JavaScript

((formal_parameters (identifier) @name @match) (#set! kind "parameter"))
((variable_declarator name: (identifier) @name value: (_)? @value) @match (#set! kind "variable"))
