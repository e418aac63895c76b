; languages: Kotlin

((property_declaration (variable_declaration (identifier) @name) "=" . (_) @value) @match (#set! kind "define"))
([(function_declaration name: (_) @name) (class_declaration name: (_) @name) (object_declaration name: (_) @name)] @match
  (#set! kind "define"))
