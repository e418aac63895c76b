; languages: Java
; contains: .persistence.

((class_declaration name: (_) @name superclass: (superclass (_) @bases)?) @match (#set! kind "class"))
((field_declaration (modifiers ["static" "transient"] @unstored.source)? type: (_) @type.source
  declarator: (variable_declarator name: (_) @name)) @match (#set! kind "field"))
((method_declaration type: (_) @type.source name: (_) @name parameters: (_) @_none) @match
  (#match? @name "^(get|is)[A-Z]") (#eq? @_none "()") (#set! kind "getter"))
((_ (modifiers [(annotation) (marker_annotation)] @value)) @match (#set! kind "annotation"))
