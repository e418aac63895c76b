; languages: TypeScript

((abstract_class_declaration name: (_) @name) @match (#set! kind "define"))
((enum_declaration name: (_) @name) @match (#set! kind "define"))
((enum_assignment name: (_) @name value: (_) @value) @match (#set! kind "define"))
((public_field_definition name: (_) @name value: (_) @value) @match (#set! kind "define"))
