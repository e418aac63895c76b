; languages: TypeScript
; contains: typeorm

([(class_declaration name: (_) @name (class_heritage (extends_clause value: (_) @bases))?)
  (abstract_class_declaration name: (_) @name (class_heritage (extends_clause value: (_) @bases))?)] @match
  (#set! kind "class"))
((public_field_definition . (decorator) name: (_) @name type: (type_annotation (_) @type.source)?) @match
  (#set! kind "field"))
([(class_declaration (decorator) @value) (public_field_definition (decorator) @value)] @match (#set! kind "annotation"))
((export_statement (decorator) @value declaration: (_) @match) (#set! kind "annotation"))

((arrow_function body: (identifier) @value) @match (#set! kind "arrow"))
((new_expression constructor: (identifier) @_name) @match (#eq? @_name "SnakeNamingStrategy") (#set! kind "snake case"))
