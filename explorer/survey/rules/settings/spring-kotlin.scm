; languages: Kotlin
; contains: @ConfigurationProperties

((class_declaration (modifiers (annotation (constructor_invocation (user_type) @_name (value_arguments) @prefix)))
  name: (_) @name) @match (#eq? @_name "ConfigurationProperties") (#set! kind "properties"))
((class_parameter (identifier) @name . (_) @type ("=" . (_) @default)?) @match (#set! kind "property"))
((property_declaration "var" (variable_declaration . (identifier) @name (_)? @type) ("=" . (_) @default)?) @match
  (#set! kind "property"))
