; languages: Kotlin
; contains: .persistence.

((class_declaration name: (_) @name) @match (#set! kind "class"))
((class_declaration (delegation_specifiers (delegation_specifier (constructor_invocation (user_type) @value)))) @match
  (#set! kind "base"))
((class_parameter ["val" "var"] (identifier) @name [(user_type) (nullable_type)] @type.source) @match
  (#set! kind "field"))
((class_declaration (class_body
  (property_declaration (variable_declaration (identifier) @name (_)? @type.source)
    [(getter) (property_delegate)]? @unstored.source) @match)) (#set! kind "field"))
((_ (modifiers (annotation) @value)) @match (#set! kind "annotation"))
