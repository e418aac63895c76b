; languages: Java
; contains: @ConfigurationProperties

((_ (modifiers (annotation name: (_) @_name arguments: (_) @prefix)) name: (_) @name) @match
  (#eq? @_name "ConfigurationProperties") (#set! kind "properties"))
((field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @default)) @match
  (#not-match? @match "\\bstatic\\b") (#set! kind "property"))
((record_declaration parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @name) @match))
  (#set! kind "property"))
