; languages: Java
; contains: picocli

((_ (modifiers (annotation name: (_) @_name) @call) name: (_) @name) @match (#match? @_name "\\bCommand$")
  (#set! kind "class") (#set! runs "call run"))
((_ (modifiers [(annotation name: (_) @_name) (marker_annotation name: (_) @_name)] @call)
  [declarator: (variable_declarator name: (_) @name value: (_)? @default) name: (_) @name]) @match
  (#match? @_name "\\b(Option|Parameters)$") (#set! kind "member"))
